resource "local_file" "limits" {
  filename = "out/limits.json"
  content  = jsonencode({ cpu = 2, home = "$${HOME}\\bin %%{x}" })
}
