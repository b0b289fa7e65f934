"""Plans of the shapes that would make a naive analysis quadratic, at any size."""

import hashlib
from collections.abc import Callable
from typing import Any

Json = dict[str, Any]


def token(*seed: object) -> str:
    return hashlib.sha256(repr(seed).encode()).hexdigest()[:17]


def entry(address: str, actions: list[str], before: Json | None, after: Json | None, **more: object) -> Json:
    return {"address": address, "change": {"actions": actions, "before": before, "after": after, **more}}


def plan(changes: list[Json], **more: object) -> Json:
    return {"format_version": "1.2", "resource_changes": changes, **more}


def look_alikes(size: int) -> Json:
    """Each delete has one true twin among creates that differ from it in a single value."""

    def values(number: int) -> Json:
        return {"name": f"jobs-{token(number)}", "delay_seconds": 0, "tags": {"team": "orders"}}

    deletes = [
        entry(f"aws_sqs_queue.old[{n}]", ["delete"], {**values(n), "id": token("id", n)}, None)
        for n in range(size)
    ]
    creates = [
        entry(f'aws_sqs_queue.new["{token(n)}"]', ["create"], None, values(n), after_unknown={"id": True})
        for n in reversed(range(size))
    ]
    return plan(deletes + creates)


def chain(size: int) -> Json:
    """Each replacement forces the next."""
    changes, blocks = [], []
    for n in range(size):
        changes.append(
            entry(
                f"aws_subnet.step{n}",
                ["delete", "create"],
                {"id": f"subnet-{token(n)}", "vpc_id": f"subnet-{token(n - 1)}"},
                {} if n else {"vpc_id": "vpc-0123456789abcdef0"},
                after_unknown={"id": True, "vpc_id": n > 0},
                replace_paths=[["vpc_id"]],
            )
        )
        source = {"references": [f"aws_subnet.step{n - 1}.id"]} if n else {"constant_value": "vpc"}
        blocks.append(
            {"mode": "managed", "type": "aws_subnet", "name": f"step{n}", "expressions": {"vpc_id": source}}
        )
    return plan(changes, configuration={"root_module": {"resources": blocks}})


def long_list(size: int) -> Json:
    """A list of blocks, of which one in ten is edited and one in ten removed, in reverse order."""
    old = [{"cidr": f"10.{n >> 8 & 255}.{n & 255}.0/24", "description": token(n)} for n in range(size)]
    new = [row if n % 10 else {**row, "description": "edited"} for n, row in enumerate(old) if n % 10 != 5]
    address = "aws_ec2_managed_prefix_list.offices"
    return plan([entry(address, ["update"], {"entry": old}, {"entry": new[::-1]})])


def long_string(size: int) -> Json:
    """A script of `size` bytes, with one line in a hundred edited."""
    lines = [f"echo {token(n)} >> /var/log/{n % 10000:04}.log\n" for n in range(size // 44)]
    edited = [line if n % 100 else f"rm {token(-n)}\n" for n, line in enumerate(lines)]
    return plan(
        [entry("local_file.script", ["update"], {"content": "".join(lines)}, {"content": "".join(edited)})]
    )


def secrets(size: int) -> Json:
    """Each secret changes, and has a copy inside an unmarked string."""

    def side(age: str, number: int) -> Json:
        secret = f"CANARY{token(age, number)}"
        return {"value": secret, "description": f"run --with {secret} now"}

    marks = {"value": True}
    return plan(
        [
            entry(
                f"aws_ssm_parameter.secret{n}",
                ["update"],
                side("old", n),
                side("new", n),
                before_sensitive=marks,
                after_sensitive=marks,
            )
            for n in range(size)
        ]
    )


# Each with the size at which it must still be fast.
SHAPES: dict[str, tuple[Callable[[int], Json], int]] = {
    "look-alikes": (look_alikes, 5_000),
    "chain": (chain, 5_000),
    "long-list": (long_list, 10_000),
    "long-string": (long_string, 5_000_000),
    "secrets": (secrets, 10_000),
}
