resource "terraform_data" "alerts" {
  input = "Search"
}

module "search" {
  source     = "./search"
  depends_on = [terraform_data.alerts]
}
