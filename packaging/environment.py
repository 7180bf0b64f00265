"""A virtual environment with RoC installed from the pinned versions."""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).absolute().parents[1]
CONSTRAINTS = ROOT / "packaging" / "constraints.txt"


def python_of(folder: Path) -> Path:
    return folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(folder: Path, *requirements: str, fresh: bool = False) -> Path:
    """Returns the environment's Python."""
    if fresh or not python_of(folder).exists():
        venv.create(folder, with_pip=True, clear=True, symlinks=os.name != "nt")
    command = [str(python_of(folder)), "-m", "pip", "install", "--quiet", "--constraint", str(CONSTRAINTS)]
    print(f"Installing into {folder}. The first time, this takes a minute or two.", flush=True)
    if subprocess.call([*command, *requirements], cwd=ROOT):
        sys.exit("The installation failed; pip's message is above.")
    return python_of(folder)
