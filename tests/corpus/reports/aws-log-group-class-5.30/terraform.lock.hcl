provider "registry.terraform.io/hashicorp/aws" {
  version = "5.30.0"
}
