provider "registry.terraform.io/hashicorp/google" {
  version = "4.60.0"
}
