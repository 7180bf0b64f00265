"""Reports an unexpected error to the user and the diagnostic log, and keeps the session usable."""

import platform
import sys
import traceback
from contextlib import suppress
from datetime import datetime
from types import TracebackType

from PySide6.QtCore import qVersion
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from robust_bayes import __version__
from robust_bayes.messages import tr

from .settings import data_folder
from .widgets.controls import button
from .widgets.dialogs import message_box

_LONGEST_LOG_BYTES = 2**20


def install_error_hook(window: QWidget) -> None:
    def hook(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        report(window, "".join(traceback.format_exception(kind, error, trace)))

    sys.excepthook = hook


def report(window: QWidget, trace: str) -> None:
    system = f"RoC {__version__}, Python {platform.python_version()}, Qt {qVersion()}, {platform.platform()}"
    details = f"{datetime.now():%Y-%m-%d %H:%M:%S} {system}\n{trace}"
    log = data_folder() / "diagnostic.log"
    with suppress(OSError):
        if log.exists() and log.stat().st_size > _LONGEST_LOG_BYTES:
            log.replace(log.with_suffix(".old.log"))
        with log.open("a", encoding="utf-8", errors="replace") as file:
            file.write(details + "\n")
    # An error in painting would otherwise open dialogs without end.
    if any(box.isVisible() for box in window.findChildren(QMessageBox, "unexpected error")):
        return
    text = tr(
        "Something went wrong inside RoC. Your work is still here, and you can go on.\n\nThe details are in {log}.",
        log=log,
    )
    box = message_box(window, tr("Unexpected error"), text)
    box.setObjectName("unexpected error")
    box.setIcon(QMessageBox.Icon.Critical)
    box.setDetailedText(details)
    box.addButton(QMessageBox.StandardButton.Ok)
    copy = button(box, tr("Copy details and close"), lambda: QApplication.clipboard().setText(details))
    box.addButton(copy, QMessageBox.ButtonRole.ActionRole)
    box.open()
