resource "aws_security_group" "web" {
  name = "web"

  ingress {
    description = "Office"
    protocol    = "tcp"
    from_port   = 443
    to_port     = 443
    cidr_blocks = ["192.0.2.0/24"]
  }
}
