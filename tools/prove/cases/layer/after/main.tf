resource "aws_lambda_layer_version" "imaging" {
  layer_name  = "imaging"
  description = "Release 2"
  filename    = "layer.zip"
}
