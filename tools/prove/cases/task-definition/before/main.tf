resource "aws_ecs_task_definition" "checkout" {
  family = "checkout"
  container_definitions = jsonencode([{
    name      = "checkout"
    image     = "example/checkout:1.8.0"
    memory    = 512
    essential = true
  }])
}
