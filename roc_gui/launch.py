"""Parses the arguments of `roc-gui`, and opens the window."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from robust_bayes import __version__
from robust_bayes.passing_process import stay_light
from robust_bayes.tables import arrow

from .application import start_application
from .conductor import Conductor
from .crash import install_error_hook
from .preflight import obstacle, refuse
from .self_test import run_self_test
from .wizard import Wizard


def launch(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="roc-gui", description="The RoC wizard.")
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="a database, project or saved classifier")
    parser.add_argument("--version", action="version", version=f"RoC {__version__}")
    parser.add_argument("--self-test", action="store_true", help="check that this installation works")
    parsed = parser.parse_args(arguments)
    if parsed.self_test and not os.environ.get("QT_QPA_PLATFORM"):
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    if problem := obstacle():
        return refuse(problem)
    arrow.use_system_memory()
    stay_light()
    application = start_application()
    application.setApplicationVersion(__version__)
    if parsed.self_test:
        return run_self_test()
    conductor = Conductor(Wizard())
    install_error_hook(conductor.wizard)
    if sys.platform == "darwin":
        application.installEventFilter(conductor)
    conductor.wizard.show()
    if parsed.file:
        conductor.opener.open(parsed.file)
    return application.exec()
