"""Checks the facts about harmful updates against provider schemas, and lists the attributes that they leave out."""

import re
import tomllib
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, TypeAlias

Table: TypeAlias = dict[str, Any]

COVERED = ("aws", "azurerm", "google")
# Names that suggest a guard, an amount, a range or a grant.
SUGGESTIVE = re.compile(
    r"protect|public|versioning|encrypt|tls|ssl|https|auth(?!or)|anonymous|audit|logging|retention|retain|backup"
    r"|soft_delete|recovery|_lock|locked|immutab|mfa|rotation|cidr|_ranges?$|ip_rule|firewall|policy$|members$"
    r"|principals?$|permissions$|(^|_)(replicas|capacity)$|expir|privileged"
    r"|^(enabled|disabled|state|status|paused|suspended)$"
)
# Such a name only points at something else, or says when.
POINTER = re.compile(r"_(ids?|arns?|names?|url|uri|endpoint|secret|key|time|window)$")
DEEPEST = 4
SHAPE_KEYS = (
    "ranges",
    "span",
    "peers",
    "services",
    "protocol",
    "port_span",
    "ports",
    "who",
    "what",
    "except",
    "on",
)


def read(folder: Path) -> tuple[dict[str, Table], dict[str, Table]]:
    """The `harm` table of each provider, with the common one under "", and the traits of each listed type."""
    harm: dict[str, Table] = {}
    traits: dict[str, Table] = {}
    for path in sorted(folder.rglob("*.toml")):
        document = tomllib.loads(path.read_text(encoding="utf-8"))
        traits.update(document.get("resource", {}))
        if "harm" in document:
            harm["" if path.parent == folder else path.parent.name] = document["harm"]
    return harm, traits


def arguments(block: Table, within: tuple[str, ...] = ()) -> Iterator[str]:
    """The dotted path of each attribute that a configuration can set."""
    for name, attribute in block.get("attributes", {}).items():
        if attribute.get("optional") or attribute.get("required"):
            yield ".".join((*within, name))
    if len(within) + 1 < DEEPEST:
        for name, child in block.get("block_types", {}).items():
            yield from arguments(child["block"], (*within, name))


def names(pattern: str, path: str) -> bool:
    return fnmatchcase(path, pattern) or (pattern.startswith("*.") and fnmatchcase(path, pattern[2:]))


def covers(pattern: str, path: str) -> bool:
    steps = path.split(".")
    return any(names(pattern, ".".join(steps[:length])) for length in range(1, len(steps) + 1))


def is_for(entry: Table, resource_type: str) -> bool:
    return any(fnmatchcase(resource_type, pattern) for pattern in entry.get("types", ["*"]))


def shape_paths(shape: Table) -> list[str]:
    if "block" in shape:
        return [shape["block"]]
    values = (shape.get(key, []) for key in SHAPE_KEYS)
    paths = [path for value in values for path in ([value] if isinstance(value, str) else value)]
    return paths + [path for key in ("only_if", "outbound_if", "denies_if") for path in shape.get(key, {})]


def is_recorded(path: str, resource_type: str, facts: list[Table], traits: Table) -> bool:
    for table in facts:
        for setting in table.get("setting", []):
            test = names if setting.get("harm", "unset") != "unset" else covers
            if is_for(setting, resource_type) and any(test(own, path) for own in setting.get("paths", [])):
                return True
        for shape in table.get("firewall", []) + table.get("grant", []):
            if is_for(shape, resource_type) and any(covers(own, path) for own in shape_paths(shape)):
                return True
    return any(
        covers(own, path) for key in ("restarts", "one_way", "grant_lists") for own in traits.get(key, [])
    )


def left_out(folder: Path, schemas: dict[str, Table]) -> tuple[int, list[str]]:
    """How many suggestive attributes the listed types have, and those that are neither judged nor harmless."""
    harm, traits = read(folder)
    count, left = 0, []
    for resource_type, own in traits.items():
        provider = resource_type.partition("_")[0]
        if provider not in COVERED or resource_type not in schemas:
            continue
        for path in arguments(schemas[resource_type]["block"]):
            leaf = path.rpartition(".")[2]
            if SUGGESTIVE.search(leaf) and not POINTER.search(leaf):
                count += 1
                if not is_recorded(path, resource_type, [harm[provider], harm[""]], own):
                    left.append(f"{resource_type}: {path}")
    return count, left


def without_type(folder: Path, types: set[str], checked: set[str]) -> Iterator[str]:
    """Each pattern of types that fits none in the schemas."""
    harm, _ = read(folder)
    for provider in sorted(harm.keys() & checked):
        patterns = {
            name for entries in harm[provider].values() for entry in entries for name in entry["types"]
        }
        for pattern in sorted(patterns):
            if not any(fnmatchcase(name, pattern) for name in types):
                yield f"{provider}/harm.toml: {pattern}: no such type"
