"""Prints plan JSON in the layout of `terraform plan`, to get text of any size."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from bench.shapes import Json

HEADERS = {
    ("create",): ("will be created", "  +"),
    ("update",): ("will be updated in-place", "  ~"),
    ("delete",): ("will be destroyed", "  -"),
    ("delete", "create"): ("must be replaced", "-/+"),
    ("create", "delete"): ("must be replaced", "+/-"),
}


def render(plan: Json) -> Iterator[str]:
    yield "Terraform will perform the following actions:\n"
    counts: Counter[str] = Counter()
    for entry in plan["resource_changes"]:
        actions = tuple(entry["change"]["actions"])
        if actions in HEADERS:
            counts.update(actions)
            fate, sign = HEADERS[actions]
            yield f"  # {entry['address']} {fate}"
            yield f'{sign} resource "{entry["type"]}" "{entry["name"]}" {{'
            yield from attributes(entry["change"])
            yield "    }\n"
    yield f"Plan: {counts['create']} to add, {counts['update']} to change, {counts['delete']} to destroy."


def attributes(change: Json) -> Iterator[str]:
    before, after = change["before"] or {}, change["after"] or {}
    unknown = {name for name, mark in change["after_unknown"].items() if mark is True}
    marks = {**(change["before_sensitive"] or {}), **(change["after_sensitive"] or {})}
    for name in sorted({*before, *after, *unknown}):
        old, new = before.get(name), after.get(name)
        note = " # forces replacement" if [name] in change.get("replace_paths", []) else ""
        if "true" in json.dumps(marks.get(name)):
            yield f"      {' ' if old == new else '~'} {name} = (sensitive value){note}"
        elif name in unknown:
            was = "" if old is None or isinstance(old, list | dict) else f"{json.dumps(old)} -> "
            yield f"      {'~' if was else '+'} {name} = {was}(known after apply){note}"
        else:
            yield from lines(f"{name} = ", old, new, 6, note)


def lines(label: str, old: Any, new: Any, indent: int, note: str = "") -> Iterator[str]:
    if old is None and new is None:
        return
    sign = " " if old == new else "+" if old is None else "-" if new is None else "~"
    start, end = f"{' ' * indent}{sign} {label}", "" if label else ","
    shown = old if new is None else new
    if isinstance(shown, dict):
        yield f"{start}{{{note}"
        for key in sorted({*(old or {}), *(new or {})}):
            yield from lines(f"{json.dumps(key)} = ", (old or {}).get(key), (new or {}).get(key), indent + 4)
        yield f"{' ' * indent}  }}{end}"
    elif isinstance(shown, list):
        yield f"{start}[{note}"
        for item in old or []:
            yield from lines("", item, item if item in (new or []) else None, indent + 4)
        for item in new or []:
            if item not in (old or []):
                yield from lines("", None, item, indent + 4)
        yield f"{' ' * indent}  ]{end}"
    else:
        was = f"{json.dumps(old)} -> " if sign == "~" else ""
        yield f"{start}{was}{json.dumps(shown)}{end}{note}"
