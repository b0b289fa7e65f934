data "local_file" "zone" {
  filename = "${path.module}/zone.txt"
}

resource "random_pet" "index" {
  prefix = data.local_file.zone.content
}
