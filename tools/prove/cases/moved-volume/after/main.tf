resource "aws_ebs_volume" "archive" {
  availability_zone = "us-east-1b"
  size              = 500
}
