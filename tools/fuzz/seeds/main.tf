locals { edited = 2 }
variable "all" {
  type    = map(object({ size = optional(string, "large") }))
  default = { x = {} }
}
locals {
  sizes = merge({ for key, item in var.all : key => item.size if key != "" }, { y = try(local.edited, 1) })
  text  = "%{for size in values(local.sizes)}${size}%{endfor}${file("${path.module}/a.txt")}"
}
module "m" {
  source   = "./"
  for_each = toset(keys(local.sizes))
}
resource "a_b" "c" {
  size = length(local.sizes) > 1 ? lookup(local.sizes, "y", local.text) : element(flatten([a_b.d[*].size]), 0)
  dynamic "part" {
    for_each = local.sizes
    content { name = part.value }
  }
}
resource "a_b" "d" {
  count = local.edited - 1
}
