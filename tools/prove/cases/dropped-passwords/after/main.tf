resource "random_password" "user" {
  for_each = toset(["amira"])
  length   = 20
}

module "database" {
  source = "./database"
}
