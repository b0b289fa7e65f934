resource "local_file" "limits" {
  filename = "out/limits.json"
  content  = <<-EOT
    {
      "home": "$${HOME}\\bin %%{x}",
      "cpu": 2
    }
  EOT
}
