resource "aws_ecr_repository" "api" {
  name         = "api"
  force_delete = true

  encryption_configuration {
    encryption_type = "KMS"
  }

  lifecycle {
    create_before_destroy = true
  }
}
