resource "random_password" "user" {
  for_each = toset(["amira", "o'neil $x"])
  length   = 20
}

module "database" {
  source = "./database"
}
