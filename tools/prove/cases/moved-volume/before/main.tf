resource "aws_ebs_volume" "archive" {
  availability_zone = "us-east-1a"
  size              = 500
}
