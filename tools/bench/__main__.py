"""Runs the benchmark and prints its two tables: `python3 -m bench COMMAND`."""

import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from bench.inputs import FULL_SIZES

RUNS = 15
MOST_GROWTH = 12
NODE_PARSE = "JSON.parse(require('fs').readFileSync(process.argv[1], 'utf8'))"


@dataclass
class Cost:
    cpu_ms: float
    peak_bytes: float


def write_input(folder: Path, kind: str, size: int) -> Path:
    """Another process makes it, because a child's peak memory starts from its parent's."""
    path = folder / f"{kind}-{size}"
    if not path.exists():
        with path.open("w") as file:
            subprocess.run([sys.executable, "-m", "bench.inputs", kind, str(size)], stdout=file, check=True)
    return path


def run_once(command: list[str]) -> Cost:
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"bench: {' '.join(command)} exited with {process.returncode}")
    unit = 1 if sys.platform == "darwin" else 1024
    return Cost(1000 * (usage.ru_utime + usage.ru_stime), usage.ru_maxrss * unit)


def side_by_side(*commands: list[str]) -> list[Cost]:
    """The mean cost of each. They take turns, so that a busy moment slows all alike."""
    rounds = [[run_once(command) for command in commands] for _ in range(RUNS)]
    return [
        Cost(mean(it.cpu_ms for it in costs), mean(it.peak_bytes for it in costs))
        for costs in zip(*rounds, strict=True)
    ]


def print_row(name: str, shown: str, value: float, limit: float | None) -> None:
    verdict = "" if limit is None else f"{limit:g}" if value <= limit else f"{limit:g}, missed"
    print(f"| {name} | {shown} | {verdict} |", flush=True)


def print_ratio(name: str, ours: float, base: float, unit: str, limit: float | None = None) -> None:
    print_row(name, f"{ours / base:.2f} ({ours:.0f} ÷ {base:.0f} {unit})", ours / base, limit)


def print_page_times(runs: list[dict[str, float]]) -> None:
    times = {name: mean(run[name] for run in runs) for name in runs[0]}
    for name, key, limit in [
        ("verdict painted", "verdictMs", 2),
        ("stories painted", "storiesMs", None),
        ("verdict of a second plan", "secondMs", None),
        ("verdict with no worker prepared", "unpreparedMs", None),
    ]:
        print_ratio(f"Page: {name} ÷ `JSON.parse`", times[key], times["parseMs"], "ms", limit)
    name = "Page: verdict painted ÷ `file.text()` and `JSON.parse`"
    print_ratio(name, times["verdictMs"], times["readAndParseMs"], "ms")
    longest = max(run["longestTaskMs"] for run in runs)
    print_row("Page: longest main-thread task, ms", f"{longest:.0f}" if longest else "under 50", longest, 100)


def print_large_plan(whyplan: str, plan: Path) -> None:
    page = json.loads(subprocess.check_output(["node", Path(__file__).parent / "page.js", whyplan, plan]))
    print("| At 10,000 resources | Measured | Limit |\n|---|---|---|")
    print_page_times(page["runs"])
    ours, node = side_by_side([whyplan, "--format=json", str(plan)], ["node", "-e", NODE_PARSE, str(plan)])
    print_ratio("Command: CPU time ÷ Node reading and parsing", ours.cpu_ms, node.cpu_ms, "ms", 0.5)
    print_ratio(
        "Command: peak memory ÷ file size", ours.peak_bytes / 1e6, plan.stat().st_size / 1e6, "MB", 2.5
    )
    for name, key, limit in [("to open a link", "linkBytes", 300), ("with the worker", "allBytes", 900)]:
        print_row(f"Gzipped download {name}, KB", f"{page[key] / 1000:.0f}", page[key] / 1000, limit)


def print_growth(whyplan: str, folder: Path) -> None:
    print("\n| Input | CPU time at full size ÷ at a tenth | Limit |\n|---|---|---|")
    for kind, size in FULL_SIZES.items():
        files = [write_input(folder, kind, it) for it in (size, size // 10)]
        full, tenth = side_by_side(*([whyplan, "--format=json", str(file)] for file in files))
        print_ratio(f"{kind}, {size:,}", full.cpu_ms, tenth.cpu_ms, "ms", MOST_GROWTH)


def main() -> None:
    whyplan = sys.argv[1]
    with tempfile.TemporaryDirectory() as folder:
        print_large_plan(whyplan, write_input(Path(folder), "json", FULL_SIZES["json"]))
        print_growth(whyplan, Path(folder))


if __name__ == "__main__":
    main()
