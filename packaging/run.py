"""Installs RoC into .venv, if it is not there yet, and then opens the wizard or runs the tests.

python3 packaging/run.py [FILE]
python3 packaging/run.py test [PYTEST ARGUMENTS]
"""

import hashlib
import os
import subprocess
import sys

from environment import CONSTRAINTS, ROOT, install, python_of

FOLDER = ROOT / ".venv"


def installed(extras: str) -> str:
    wanted = hashlib.sha256(CONSTRAINTS.read_bytes() + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = FOLDER / f"installed{extras}"
    if not python_of(FOLDER).exists() or not stamp.exists() or stamp.read_text() != wanted:
        install(FOLDER, "--editable", f".{extras}")
        stamp.write_text(wanted)
    return str(python_of(FOLDER))


def test(arguments: "list[str]") -> int:
    python = installed("[test]")
    if subprocess.call([python, "-c", "import PySide6.QtWidgets"]) and not os.environ.get("CI"):
        print("Qt's system libraries are absent (docs/installing.md lists them), so the wizard is NOT tested.")
        arguments = ["-p", "no:pytest-qt", "-W", "ignore:Unknown config option", "--ignore", "tests/gui", *arguments]
    return subprocess.call([python, "-m", "pytest", "--numprocesses=auto", "--dist=worksteal", *arguments], cwd=ROOT)


def main(arguments: "list[str]") -> int:
    if arguments[:1] == ["test"]:
        return test(arguments[1:])
    return subprocess.call([installed(""), "-m", "roc_gui", *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
