resource "terraform_data" "alerts" {
  input = "Search alerts"
}

module "search" {
  source     = "./search"
  depends_on = [terraform_data.alerts]
}
