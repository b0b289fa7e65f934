"""Writes one input of the benchmark to standard output: `python3 -m bench.inputs KIND SIZE`."""

import json
import subprocess
import sys
from pathlib import Path

from bench import text
from bench.shapes import SHAPES

GENERATOR = Path(__file__).resolve().parent.parent / "scripts/make-large-plan"
RESOURCES = 10_000
FULL_SIZES = {
    **dict.fromkeys(["json", "all-changed", "text"], RESOURCES),
    **{kind: size for kind, (_, size) in SHAPES.items()},
}


def content(kind: str, size: int) -> str:
    if kind in SHAPES:
        return json.dumps(SHAPES[kind][0](size))
    flags = [] if kind == "json" else ["--all-changed"]
    plan = subprocess.check_output([sys.executable, GENERATOR, str(size), *flags], text=True)
    return "\n".join(text.render(json.loads(plan))) + "\n" if kind == "text" else plan


if __name__ == "__main__":
    sys.stdout.write(content(sys.argv[1], int(sys.argv[2])))
