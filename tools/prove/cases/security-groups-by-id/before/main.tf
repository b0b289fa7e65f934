resource "aws_vpc" "web" {
  cidr_block = "10.12.0.0/16"
}

resource "aws_subnet" "web" {
  vpc_id     = aws_vpc.web.id
  cidr_block = "10.12.1.0/24"
}

resource "aws_security_group" "web" {
  name   = "web"
  vpc_id = aws_vpc.web.id
}

resource "aws_instance" "web" {
  ami             = "ami-34b09bf84e3a03bf3"
  instance_type   = "t3.small"
  subnet_id       = aws_subnet.web.id
  security_groups = [aws_security_group.web.id]
}
