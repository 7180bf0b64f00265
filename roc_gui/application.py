"""Creates the Qt application."""

import os
import sys

from PySide6.QtCore import QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from .preflight import install_advice, refuse

# A busy worker yields the GIL to the UI thread this often; the default slows painting.
_SWITCH_SECONDS = 0.0001


def start_application() -> QApplication:
    messages: list[str] = []

    def before_abort(kind: QtMsgType, _context: object, text: str) -> None:
        messages.append(text)
        if kind == QtMsgType.QtFatalMsg:
            os._exit(refuse(install_advice(f"Qt cannot open a window ({messages[0].strip()}).")))

    qInstallMessageHandler(before_abort)
    running = QApplication.instance()
    # macOS sends each file on the command line, Python's script too, as one to open. Qt drops those it was given.
    # Qt crashes on a name that is not UTF-8, which macOS does not allow.
    files = [word.encode(errors="replace").decode() for word in sys.orig_argv[1:] if not word.startswith("-")]
    application = running if isinstance(running, QApplication) else QApplication(["roc-gui", *files])
    qInstallMessageHandler(None)
    application.setApplicationName("RoC")
    application.setDesktopFileName("roc")
    # Where Qt draws a dialog itself, a search of the system's icon themes would stall the first one.
    QIcon.setThemeSearchPaths([":/icons"])
    sys.setswitchinterval(_SWITCH_SECONDS)
    return application
