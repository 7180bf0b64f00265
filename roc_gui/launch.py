"""The entry point of `roc-gui [FILE]`."""

import argparse
import os
from collections.abc import Sequence
from pathlib import Path

from robust_bayes import __version__

from .preflight import install_advice, obstacle, refuse

try:
    from .application import run_wizard, start_application
    from .self_test import run_self_test
except ImportError as error:  # Qt lacks a system library
    raise SystemExit(refuse(install_advice(f"{error}."))) from None


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="roc-gui", description="The RoC wizard.")
    parser.add_argument(
        "file", nargs="?", type=Path, metavar="FILE", help="a database, a project or a saved classifier"
    )
    parser.add_argument("--version", action="version", version=f"RoC {__version__}")
    parser.add_argument("--self-test", action="store_true", help="check that this installation works")
    parsed = parser.parse_args(arguments)
    if parsed.self_test and not os.environ.get("QT_QPA_PLATFORM"):
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    if problem := obstacle():
        return refuse(problem)
    if not parsed.self_test:
        return run_wizard(parsed.file)
    start_application()
    return run_self_test()
