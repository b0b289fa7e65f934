"""Merges a snippet into a configuration, as a reader does by hand.

Terraform's override files are no stand-in for that: they replace a nested block whole, cannot
take `depends_on` away, and keep `count` beside `for_each`.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path

OPENER = re.compile(r'([\w-]+(?:[ \t]+"[^"]*")*)[ \t]*\{')
NAME = re.compile(r'([\w-]+|"[^"]*")[ \t]*=')
# An object of which a snippet shows only the entries to change.
PARTIAL = re.compile(r"\{\s*# \.\.\.")
BLANK = re.compile(r"(?:\s+|(?:#|//).*)*")
HEREDOC = re.compile(r"<<-?(\w+)\n.*?^[ \t]*\1$", re.DOTALL | re.MULTILINE)
COMMENT = re.compile(r"(?:#|//).*")
CLOSERS = {"{": "}", "[": "]", "(": ")", '"': '"'}
# Blocks that add to a configuration. Any other block of a snippet must be there already.
STANDALONE = ("moved", "removed", "import")


class CannotMerge(Exception):
    pass


@dataclass
class Block:
    """A block, or with no header a file. Arguments keep their source text; comments are dropped."""

    header: str = ""
    arguments: dict[str, str] = field(default_factory=dict)
    blocks: list["Block"] = field(default_factory=list)

    def named(self, header: str) -> list["Block"]:
        return [block for block in self.blocks if block.header == header]

    def absorb(self, other: "Block") -> None:
        for name, value in other.arguments.items():
            if PARTIAL.match(value):
                if not self.arguments.get(name, "").startswith("{"):
                    raise CannotMerge(f"`{name}` is no object")
                entries = parse(self.arguments[name][1:-1])
                entries.absorb(parse(value[1:-1]))
                value = f"{{\n{entries}}}"
            self.arguments[name] = value
        for block in other.blocks:
            match self.named(block.header):
                case []:
                    self.blocks.append(block)
                case [only]:
                    only.absorb(block)
                case _:
                    raise CannotMerge(f"the snippet does not say which `{block.header}` block it means")

    def __str__(self) -> str:
        lines = [f"{name} = {value}" for name, value in self.arguments.items()]
        body = "".join(f"{line}\n" for line in [*lines, *map(str, self.blocks)])
        return f"{self.header} {{\n{body}}}" if self.header else body


def merge(module: Path, snippet: str) -> None:
    """Puts each block of `snippet` into the block of the same name in the folder `module`.

    Arguments outside any block are the values of variables.
    """
    if variables := parse(snippet).arguments:
        path = module / "terraform.tfvars"
        values = parse(path.read_text() if path.exists() else "")
        values.absorb(Block(arguments=variables))
        path.write_text(str(values))
    for block in parse(snippet).blocks:
        if block.header in STANDALONE:
            with (module / "refactoring.tf").open("a") as file:
                file.write(f"{block}\n")
            continue
        for path in sorted(module.glob("*.tf")):
            source = parse(path.read_text())
            if source.named(block.header) and not path.name.endswith("_override.tf"):
                source.absorb(Block(blocks=[block]))
                path.write_text(str(source))
                break
        else:
            raise CannotMerge(f"the configuration has no block `{block.header}`")


def parse(text: str) -> Block:
    open_blocks, at = [Block()], 0
    while (at := skip(BLANK, text, at)) < len(text):
        if text[at] == "}" and len(open_blocks) > 1:
            open_blocks.pop()
            at += 1
        elif name := NAME.match(text, at):
            at = end_of_expression(text, name.end())
            open_blocks[-1].arguments[name[1]] = text[name.end() : at].strip()
        elif opener := OPENER.match(text, at):
            block = Block(" ".join(opener[1].split()))
            open_blocks[-1].blocks.append(block)
            open_blocks.append(block)
            at = opener.end()
        else:
            raise CannotMerge(f"not HCL: {text[at:].splitlines()[0]}")
    if len(open_blocks) > 1:
        raise CannotMerge(f"`{open_blocks[-1].header}` is not closed")
    return open_blocks[0]


def end_of_expression(text: str, at: int) -> int:
    awaited: list[str] = []
    while at < len(text) and (awaited or text[at] not in "\n}"):
        if awaited and text[at] == awaited[-1]:
            awaited.pop()
        elif awaited[-1:] == ['"']:
            if text.startswith(("\\", "$${"), at):
                at += 1
            elif text.startswith("${", at):
                awaited.append("}")
                at += 1
        elif opaque := HEREDOC.match(text, at) or COMMENT.match(text, at):
            at = opaque.end() - 1
        elif text[at] in CLOSERS:
            awaited.append(CLOSERS[text[at]])
        at += 1
    return at


def skip(pattern: re.Pattern[str], text: str, at: int) -> int:
    found = pattern.match(text, at)
    return found.end() if found else at
