"""Starts and stops the AWS emulator, and acts in it from outside Terraform."""

import os
import re
import subprocess
import sys
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import boto3  # type: ignore[import-untyped]
from botocore.config import Config  # type: ignore[import-untyped]

from toolcache import CannotRun

SERVICES = (
    *("autoscaling", "cloudwatchlogs", "codebuild", "dynamodb", "ec2", "ecr", "ecs", "iam"),
    *("imagebuilder", "kms", "lambda", "s3", "s3control", "sns", "sqs", "ssm", "sts"),
)


class Emulator:
    def __init__(self, url: str) -> None:
        self.url = url
        self._stand_ins: dict[str, str] = {}

    def reset(self) -> None:
        self._stand_ins.clear()
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        direct.open(f"{self.url}/moto-api/reset", b"", timeout=60).close()

    def client(self, service: str) -> Any:
        return boto3.client(
            service,
            endpoint_url=self.url,
            region_name="us-east-1",
            aws_access_key_id="test",
            aws_secret_access_key="test",
            config=Config(proxies={}),
        )

    def new_image(self, name: str) -> str:
        return str(self.client("ec2").register_image(Name=name, RootDeviceName="/dev/sda1")["ImageId"])

    def with_live_ids(self, configuration: str) -> str:
        """Swaps the image and subnet ids that a case was recorded with for ones that exist now."""

        def stand_in(found: re.Match[str]) -> str:
            if found[0] not in self._stand_ins:
                self._stand_ins[found[0]] = self.new_image(found[0]) if found[1] == "ami" else self._subnet()
            return self._stand_ins[found[0]]

        return re.sub(r"\b(ami|subnet)-[0-9a-f]{17}\b", stand_in, configuration)

    def _subnet(self) -> str:
        return str(self.client("ec2").describe_subnets()["Subnets"][0]["SubnetId"])

    def provider_block(self, release: str) -> str:
        path_style = "s3_force_path_style" if release.startswith("3.") else "s3_use_path_style"
        flags = ["skip_credentials_validation", "skip_metadata_api_check", "skip_requesting_account_id"]
        lines = [f"{flag} = true" for flag in [*flags, path_style]]
        endpoints = [f'{service} = "{self.url}"' for service in SERVICES]
        return "\n".join(['provider "aws" {', *lines, "max_retries = 1", "endpoints {", *endpoints, "}", "}"])


@contextmanager
def running() -> Iterator[Emulator]:
    # The server gets none of the caller's AWS settings.
    environment = {
        "PYTHONPATH": os.environ.get("PYTHONPATH", ""),
        "AWS_EC2_METADATA_DISABLED": "true",
        "MOTO_EC2_LOAD_DEFAULT_AMIS": "false",
    }
    command = [sys.executable, "-P", "-m", "prove.server"]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            port = server.stdout.readline().strip() if server.stdout else ""
            if not port.isdigit():
                raise CannotRun("the AWS emulator did not start")
            yield Emulator(f"http://127.0.0.1:{port}")
        finally:
            server.terminate()
