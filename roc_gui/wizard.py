"""The window: seven steps over one workspace."""

import gc
from pathlib import Path
from typing import cast

from PySide6.QtCore import QByteArray, QEvent, QObject, QSignalBlocker, Qt, QTimer
from PySide6.QtGui import (
    QDragEnterEvent,
    QDropEvent,
    QFileOpenEvent,
    QIcon,
    QKeyEvent,
    QKeySequence,
    QResizeEvent,
    QShortcut,
)
from PySide6.QtWidgets import QAbstractButton, QApplication, QLineEdit, QPushButton, QWizard

from roc_resources import icon_path

from . import theme
from .opening import Opener
from .plots.library import load_matplotlib
from .project_menu import ProjectMenu
from .saving import confirm_loss
from .step_page import StepPage
from .steps import SKIPPED_WHEN_LOADED, STEPS, view_of
from .widgets import dialogs
from .widgets.step_list import StepList
from .workspace import Workspace

Button = QWizard.WizardButton
Option = QWizard.WizardOption

_SIZE = (1120, 780)
_SMALLEST = (760, 480)
_ROOMY_WIDTH, _HELP_WIDTH = 880, 240
_WINDOW_FRAME = (16, 48)
_WARM_AFTER_MILLISECONDS = 100


class Wizard(QWizard):
    def __init__(self) -> None:
        super().__init__()
        self.workspace = Workspace(self)
        self.opener = Opener(self.workspace, self)
        self._with_help = self._is_closed = self._is_jumping = False
        self._start = self.workspace.starts
        self._step_list = StepList(self)  # first: on Windows, setting the style sends a resize event at once
        theme.apply_theme(self.workspace.memory.recall("dark", bool, theme.system_is_dark()))
        self.setWindowIcon(QIcon(str(icon_path())))
        self.setWindowFlags(Qt.WindowType.Window)
        self.setWizardStyle(QWizard.WizardStyle.ModernStyle)
        for relic in self.findChildren(QAbstractButton, options=Qt.FindChildOption.FindDirectChildrenOnly):
            relic.hide()  # on Windows, the back button of the Aero style outlives that style
        self.setAcceptDrops(True)
        self._step_list.clicked.connect(self._go_back_to)
        self.menu = ProjectMenu(self, self.workspace, self.opener)
        self.setSideWidget(self._step_list)
        self._set_buttons()
        self._pages = [StepPage(step, self.workspace, self.opener, self) for step in range(STEPS)]
        for page in self._pages:
            self.addPage(page)
        self._place()
        self.workspace.changed.connect(self._refresh)
        self.workspace.step_wanted.connect(self._go_to)
        self.currentIdChanged.connect(self._enter)
        QTimer.singleShot(_WARM_AFTER_MILLISECONDS, self, self._warm_up)

    def _warm_up(self) -> None:
        """Load matplotlib while the user looks for a file."""
        # What is loaded by then stays, and a search of it for garbage would stall the window.
        self.workspace.viewer.submit(lambda _: load_matplotlib(), lambda _: gc.freeze())

    def _set_buttons(self) -> None:
        self.setOptions(
            Option.HaveHelpButton | Option.HaveCustomButton1 | Option.HaveCustomButton2 | Option.HaveCustomButton3
        )
        left = [Button.CustomButton3, Button.HelpButton, Button.CustomButton1, Button.CustomButton2]
        self.setButtonLayout(
            [*left, Button.Stretch, Button.BackButton, Button.NextButton, Button.FinishButton, Button.CancelButton]
        )
        self.setButtonText(Button.CustomButton3, "&Project")
        cast(QPushButton, self.button(Button.CustomButton3)).setMenu(self.menu)
        self.setButtonText(Button.CustomButton1, "About")
        self.setButtonText(Button.CancelButton, "&Quit")
        self.button(Button.HelpButton).setCheckable(True)
        self.helpRequested.connect(self._toggle_help)
        self.button(Button.CustomButton1).clicked.connect(lambda: dialogs.about(self))
        self.button(Button.CustomButton2).clicked.connect(self._toggle_theme)
        QShortcut(QKeySequence("F1"), self).activated.connect(self._toggle_help)

    def _place(self) -> None:
        room = self.screen().availableGeometry().size()
        width, height = room.width() - _WINDOW_FRAME[0], room.height() - _WINDOW_FRAME[1]
        self.setMinimumSize(min(_SMALLEST[0], width), min(_SMALLEST[1], height))
        self.resize(min(_SIZE[0], width), min(_SIZE[1], height))
        if geometry := self.workspace.memory.recall("window", str):
            self.restoreGeometry(QByteArray.fromHex(geometry.encode()))

    @property
    def step_page(self) -> StepPage:
        return self._pages[max(self.currentId(), 0)]

    @property
    def is_idle(self) -> bool:
        """Whether no job is running and no plot is about to be drawn."""
        waiting = any(timer.isActive() for timer in self.findChildren(QTimer, "plot delay"))
        runners = (self.workspace.worker, self.workspace.viewer, self.workspace.memory.keeper)
        return all(each.is_idle for each in runners) and not waiting

    def _enter(self, step: int) -> None:
        if step >= 0 and not self._is_closed:
            self.workspace.step = step
            self.step_page.enter()
            if self.workspace.job and not self.workspace.job.outlives_page:
                self.workspace.cancel()
            self.workspace.resume()

    def _refresh(self) -> None:
        session = self.workspace.session
        if self._start != self.workspace.starts:
            self._go_to(0)
            return
        skipped = SKIPPED_WHEN_LOADED if session and session.is_loaded else ()
        self._step_list.show_steps([view_of(step, session).name for step in range(STEPS)], self.currentId(), skipped)
        source = session and (self.workspace.saved.project or session.choices.source).name
        is_changed = bool(self.workspace.saved.project and self.workspace.unsaved)
        self.setWindowTitle(f"{source}{' (changed)' * is_changed} – RoC" if source else "RoC")
        self.menu.refresh()
        self.setButtonText(Button.CustomButton2, "Light" if theme.is_dark(QApplication.palette()) else "Dark")
        self.button(Button.HelpButton).setChecked(self._with_help)
        self.step_page.refresh(self._with_help)
        self.button(Button.BackButton).setEnabled(self.currentId() > 0 and not self.workspace.is_saving)

    def _go_back_to(self, step: int) -> None:
        if step in self.visitedIds() and not self.workspace.is_saving:
            self._go_to(step)

    def _go_to(self, step: int) -> None:
        """The pages on the way are not entered."""
        if self._start != self.workspace.starts:
            self._start = self.workspace.starts
            for page in self._pages:
                page.forget_run()
            with QSignalBlocker(self):
                self.restart()
        self._is_jumping = True
        with QSignalBlocker(self):
            while self.currentId() > step:  # only back() unwinds the history that Next relies on
                self.back()
            while 0 <= self.currentId() < step:
                self.next()
        self._is_jumping = False
        self._enter(self.currentId())

    def validateCurrentPage(self) -> bool:
        return self._is_jumping or super().validateCurrentPage()

    def _make_room(self) -> None:
        self._step_list.set_compact(self.width() < _ROOMY_WIDTH + (_HELP_WIDTH if self._with_help else 0))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._make_room()

    def _toggle_help(self) -> None:
        self._with_help = not self._with_help
        self._make_room()
        self._refresh()

    def _toggle_theme(self) -> None:
        dark = not theme.is_dark(QApplication.palette())
        self.workspace.memory.remember("dark", dark)
        theme.apply_theme(dark)
        self._refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        focused = self.focusWidget()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            # Enter presses the button in focus; from a table or a field it must not turn the page.
            if isinstance(focused, QAbstractButton):
                focused.click()
        elif event.key() == Qt.Key.Key_Escape and self.workspace.job:
            self.workspace.cancel()
        elif event.matches(QKeySequence.StandardKey.Cancel) or event.key() == Qt.Key.Key_Escape:
            if isinstance(focused, QLineEdit):
                focused.setModified(False)
            self._refresh()  # which puts the value in force back
        elif event.matches(QKeySequence.StandardKey.Paste) and self.currentId() == 0:
            self.opener.paste()
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()) and not self.workspace.is_saving:
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        path = next(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())
        if page := self.step_page.page:
            page.take_file(path)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """macOS hands the application a double-clicked file as an event."""
        if isinstance(event, QFileOpenEvent):
            self.opener.open(Path(event.file()))
        return False

    def done(self, result: int) -> None:
        """Every way of closing comes here: Finish, Quit and the window's own button."""
        confirm_loss(self, self.workspace, self.shut, "Quit")

    def shut(self) -> None:
        """Close without asking."""
        if not self._is_closed:
            self._is_closed = True
            self.workspace.memory.remember("window", bytes(self.saveGeometry().toHex().data()).decode())
            self.workspace.close()
        super().done(0)
