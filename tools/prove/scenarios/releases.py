"""The AWS provider release for scenarios that need no particular one."""

AWS = "6.46.0"
