resource "aws_lambda_layer_version" "imaging" {
  layer_name  = "imaging"
  description = "Release 1"
  filename    = "layer.zip"
}
