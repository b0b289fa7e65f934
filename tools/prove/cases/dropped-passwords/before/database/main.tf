resource "random_password" "admin" {
  length = 28
}
