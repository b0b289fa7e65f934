provider "registry.terraform.io/cloudflare/cloudflare" {
  version = "3.1.0"
}
