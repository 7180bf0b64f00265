"""Importing the rest of the program while the user looks for a file, so that no later step stalls on it."""

import gc
import sys
import threading
from collections.abc import Sequence
from importlib import import_module

from PySide6.QtCore import QTimer

from .jobs import JobRunner
from .steps import VIEWS, View
from .workspace import Workspace

_ENGINE = ("session.asking", "session.follow_ups", "session.log", "storage.exports")
_TURN_MILLISECONDS = 5
_PLOTS = "roc_gui.plots.output"


def warm_up(workspace: Workspace) -> None:
    """The engine first, as opening a file waits for it; then the pages; then matplotlib."""
    if _PLOTS not in sys.modules:
        workspace.worker.submit(
            lambda _: [import_module(f"robust_bayes.{name}") for name in _ENGINE],
            lambda _: _import_pages(workspace, VIEWS),
        )


def _import_pages(workspace: Workspace, views: Sequence[View]) -> None:
    """Pages belong to the UI thread, so they are imported there, one in each turn of the event loop."""
    if views:
        views[0].page_class()
        QTimer.singleShot(_TURN_MILLISECONDS, workspace, lambda: _import_pages(workspace, views[1:]))
    else:
        # What is loaded by now stays, and a search of it for garbage would stall the window.
        workspace.viewer.submit(lambda _: _import_giving_way(_PLOTS, workspace.viewer), lambda _: gc.freeze())


def _import_giving_way(name: str, runner: JobRunner) -> None:
    """An import holds the interpreter so long that drawing a page beside it takes several times as long."""
    thread = threading.current_thread()

    class Pause:
        def find_spec(self, *_: object, **__: object) -> None:
            if threading.current_thread() is thread:
                runner.give_way()

    pause = Pause()
    sys.meta_path = [pause, *sys.meta_path]  # a new list, as another thread may be walking the old one
    try:
        import_module(name)
    finally:
        sys.meta_path = [finder for finder in sys.meta_path if finder is not pause]
