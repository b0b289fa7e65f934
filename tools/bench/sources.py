"""Writes a stack with many source files, its plan, and a diff that reaches every module."""

from pathlib import Path

FILES = 2_000
FILES_PER_MODULE = 10
RESOURCES_PER_FILE = 3


def write(folder: Path) -> tuple[Path, Path, Path]:
    """Returns the plan, the folder of the sources, and the diff."""
    root, modules = folder / "sources", range(FILES // FILES_PER_MODULE)
    for module in modules:
        write_module(root / f"modules/m{module}")
    calls = (
        f'module "m{module}" {{\n  source = "./modules/m{module}"\n  size = var.size\n}}\n'
        for module in modules
    )
    (root / "main.tf").write_text('variable "size" {}\n' + "".join(calls))
    (root / "terraform.tfvars").write_text("size = 2\n")
    plan, diff = folder / "sources.txt", folder / "sources.diff"
    diff.write_text("--- a/terraform.tfvars\n+++ b/terraform.tfvars\n@@ -1 +1 @@\n-size = 1\n+size = 2\n")
    updates = "".join(update(module) for module in modules)
    plan.write_text(f"{updates}Plan: 0 to add, {len(modules)} to change, 0 to destroy.\n")
    return plan, root, diff


def write_module(folder: Path) -> None:
    folder.mkdir(parents=True)
    (folder / "variables.tf").write_text('variable "size" {}\nlocals {\n  delay = var.size * 10\n}\n')
    for file in range(FILES_PER_MODULE - 1):
        blocks = (resource(f"q{file}_{number}") for number in range(RESOURCES_PER_FILE))
        (folder / f"part{file}.tf").write_text("".join(blocks))


def resource(name: str) -> str:
    return f"""resource "aws_sqs_queue" "{name}" {{
  name          = "${{terraform.workspace}}-{name}"
  delay_seconds = {"local.delay" if name == "q0_0" else 0}
  redrive_policy = jsonencode({{
    deadLetterTargetArn = aws_sqs_queue.q0_0.arn
    maxReceiveCount     = 4
  }})
  tags = merge({{ Team = "orders" }}, {{ Name = "{name}" }})
}}

"""


def update(module: int) -> str:
    return f"""  # module.m{module}.aws_sqs_queue.q0_0 will be updated in-place
  ~ resource "aws_sqs_queue" "q0_0" {{
      ~ delay_seconds = 10 -> 20
    }}

"""
