"""The tool cache, and the programs that the Python scripts install into it from conda-forge."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

TERRAFORM = "1.15.5"


class CannotRun(Exception):
    """A tool or an input is missing or broken, so nothing was checked."""


def cache(name: str) -> Path:
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    folder = Path(os.environ.get("WHYPLAN_CACHE") or home / "whyplan").resolve() / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def install(package: str, version: str, prefix: Path | None = None) -> Path:
    """The program that a conda-forge package holds. It stays in the cache unless `prefix` is given."""
    folder = prefix or cache("packages") / f"{package}-{version}"

    def programs() -> list[Path]:
        return [path for path in folder.rglob(f"{package}*") if path.is_file() and os.access(path, os.X_OK)]

    if not programs():
        if shutil.which("micromamba") is None:
            raise CannotRun(f"micromamba is needed to install {package} {version}. Put it on the PATH.")
        print(f"installing {package} {version} from conda-forge", file=sys.stderr)
        shutil.rmtree(folder, ignore_errors=True)
        options = ["-q", "-y", "--no-deps", "--override-channels", "-c", "conda-forge"]
        run(["micromamba", "create", *options, "-p", str(folder), f"{package}=={version}"])
    if not programs():
        raise CannotRun(f"the package {package} {version} holds no program of that name")
    return max(programs(), key=lambda path: path.stat().st_size).resolve()


def run(command: list[str], environment: dict[str, str] | None = None) -> str:
    done = subprocess.run(
        command,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=900,
        check=False,
    )
    if done.returncode:
        raise CannotRun(f"`{' '.join(command)}` failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return done.stdout
