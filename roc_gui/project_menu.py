"""The menu on every page: open, save, undo and redo."""

import sys
from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit, QMenu, QWidget

from robust_bayes.messages import tr

from .association import associate
from .opening import Opener
from .saving import save_project
from .widgets import dialogs
from .workspace import Workspace


class ProjectMenu(QMenu):
    def __init__(self, window: QWidget, workspace: Workspace, opener: Opener) -> None:
        super().__init__(window)
        self._window, self._workspace = window, workspace
        self.setAccessibleName(tr("Project"))
        self._add(tr("&Open…"), opener.browse, "Ctrl+O")
        self._saving = [
            self._add(tr("&Save the project"), partial(self._save, False), "Ctrl+S"),
            self._add(tr("Save the project &as…"), partial(self._save, True), "Ctrl+Shift+S"),
        ]
        self._other_data = self._add(tr("Use other &data with these choices…"), opener.browse_other_data)
        self.addSeparator()
        self._undo = self._add(tr("&Undo"), partial(workspace.travel, True), "Ctrl+Z")
        self._redo = self._add(tr("&Redo"), partial(workspace.travel, False), "Ctrl+Y", "Ctrl+Shift+Z")
        if sys.platform == "win32":
            self.addSeparator()
            self._add(tr("Open .rocp and .roc files by double-&click"), self._associate)
        self.addSeparator()
        self._add(tr("A&bout RoC"), partial(dialogs.about, window))

    def _add(self, text: str, act: Callable[[], object], *keys: str) -> QAction:
        action = self.addAction(text)
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.triggered.connect(lambda: act())
        self._window.addAction(action)
        return action

    def _save(self, is_anew: bool) -> None:
        """Commit any edit in progress first, and save once it has been applied."""
        workspace, field = self._workspace, QApplication.focusWidget()
        if field and (isinstance(field, QLineEdit) or field.findChild(QLineEdit)):
            field.clearFocus()
            field.setFocus()
        if workspace.job and workspace.job.outlives_page:
            workspace.worker.submit(lambda _: None, lambda _: save_project(self._window, workspace, is_anew))
        else:
            save_project(self._window, workspace, is_anew)

    def _associate(self) -> None:
        with self._workspace.complaining():
            associate()
            self._workspace.announce(tr("A double-click now opens .rocp and .roc files in RoC."))

    def refresh(self) -> None:
        workspace = self._workspace
        session, is_free = workspace.session, not workspace.is_saving
        for action in self._saving:
            action.setEnabled(is_free and session is not None)
        self._other_data.setEnabled(is_free and session is not None and not session.is_loaded)
        self._undo.setEnabled(is_free and bool(workspace.history.past))
        self._redo.setEnabled(is_free and bool(workspace.history.future))
