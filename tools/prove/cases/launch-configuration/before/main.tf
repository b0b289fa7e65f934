resource "aws_launch_configuration" "node" {
  name_prefix      = "node-"
  image_id         = "ami-260dd0092d5c34e1e"
  instance_type    = "t2.medium"
  user_data_base64 = base64gzip("echo ECS_CLUSTER=staging")
}

resource "aws_autoscaling_group" "node" {
  name                 = "node"
  availability_zones   = ["us-east-1a"]
  min_size             = 0
  max_size             = 2
  launch_configuration = aws_launch_configuration.node.name
}
