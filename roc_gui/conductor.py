"""Connects the window to its seven pages and the workspace, and handles keys and dropped files."""

import gc
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QFileOpenEvent, QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QAbstractButton, QApplication, QLineEdit, QPushButton

from robust_bayes.errors import checked
from robust_bayes.messages import language, tr
from robust_bayes.plots.library import load_matplotlib

from .language import LanguageMenu, speak
from .opening import Opener
from .project_menu import ProjectMenu
from .saving import confirm_loss
from .step_page import StepPage
from .steps import STEPS, skipped_steps, view_of
from .wizard import LANGUAGE, PROJECT, THEME, Button, Wizard
from .workspace import Workspace

_WARM_AFTER_MILLISECONDS = 100
_DELETED_AFTER_MILLISECONDS = 100


class Conductor(QObject):
    def __init__(self, wizard: Wizard) -> None:
        super().__init__(wizard)
        self.wizard = wizard
        self.workspace = workspace = Workspace(self, wizard.settings)
        self.opener = Opener(workspace, wizard)
        self._seen_starts = workspace.starts
        self._is_closed = False
        self._build()
        wizard.closing = lambda: confirm_loss(wizard, workspace, self.shut, is_quitting=True)
        wizard.installEventFilter(self)
        wizard.step_list.clicked.connect(self._jump)
        wizard.currentIdChanged.connect(self._enter)
        wizard.helpRequested.connect(self._toggle_help)
        QShortcut(QKeySequence("F1"), wizard).activated.connect(self._toggle_help)
        checked(QPushButton, wizard.button(LANGUAGE)).setMenu(LanguageMenu(wizard, self._change_language))
        wizard.button(THEME).clicked.connect(self._refresh)
        QApplication.styleHints().colorSchemeChanged.connect(self._refresh)
        workspace.changed.connect(self._refresh)
        workspace.step_wanted.connect(self._go_to)
        self._collect_timer = self._timer(_DELETED_AFTER_MILLISECONDS, self._collect_old_pages)
        self._enter(0)
        self._timer(_WARM_AFTER_MILLISECONDS, self._warm_up).start()

    def _build(self) -> None:
        """Makes all that has words, in the present language."""
        self._menu = ProjectMenu(self.wizard, self.workspace, self.opener)
        checked(QPushButton, self.wizard.button(PROJECT)).setMenu(self._menu)
        self._pages = [StepPage(step, self.workspace, self.opener, self.wizard) for step in range(STEPS)]
        for step, page in enumerate(self._pages):
            self.wizard.setPage(step, page)
        self.wizard.restart()

    def _change_language(self, code: str) -> None:
        wizard = self.wizard
        workspace = self.workspace
        if code == language() or workspace.is_saving:
            return
        workspace.cancel()
        wizard.settings.remember("language", code)
        speak(code)
        wizard.label_buttons()
        step = wizard.currentId()
        with QSignalBlocker(wizard):
            self._menu.deleteLater()
            for at, page in reversed(list(enumerate(self._pages))):
                page.forget_run()
                wizard.removePage(at)
                page.deleteLater()
            self._build()
        wizard.jump_to(step)
        self.step_page.enter()
        workspace.say_anew()

    def _timer(self, milliseconds: int, then: Callable[[], None]) -> QTimer:
        """`QTimer.singleShot` with a delay can crash on Windows while other threads are busy."""
        timer = QTimer(self, singleShot=True, interval=milliseconds)
        timer.timeout.connect(then)
        return timer

    def _warm_up(self) -> None:
        """Load matplotlib while the user looks for a file."""
        self.workspace.viewer.submit(lambda _: load_matplotlib(), lambda _: None)

    @property
    def step_page(self) -> StepPage:
        return self._pages[max(self.wizard.currentId(), 0)]

    @property
    def is_idle(self) -> bool:
        """Whether no job is running and no plot is about to be drawn."""
        runners = (self.workspace.worker, self.workspace.viewer, self.workspace.rescue.keeper)
        if not all(runner.is_idle for runner in runners):
            return False
        return not any(timer.isActive() for timer in self.wizard.findChildren(QTimer, "plot delay"))

    def _enter(self, step: int) -> None:
        if step >= 0 and not self._is_closed:
            self.workspace.step = step
            self.step_page.enter()
            if self.workspace.job and not self.workspace.job.outlives_page:
                self.workspace.cancel()
            self.workspace.resume()

    def _refresh(self) -> None:
        wizard, workspace, session = self.wizard, self.workspace, self.workspace.session
        if self._seen_starts != workspace.starts:
            self._go_to(0)
            return
        names = [view_of(step, session).name() for step in range(STEPS)]
        wizard.step_list.show_steps(names, wizard.currentId(), skipped_steps(session))
        source = (workspace.saved.project or session.choices.source).name if session else ""
        if workspace.saved.project and workspace.unsaved:
            source = tr("{file} (changed)", file=source)
        wizard.setWindowTitle(f"{source} – RoC" if source else "RoC")
        self._menu.refresh()
        wizard.button(Button.HelpButton).setChecked(wizard.with_help)
        self.step_page.refresh(wizard.with_help)
        wizard.step_list.leads_on = bool(
            session and (session.training or session.model) and self.step_page.isComplete()
        )
        wizard.button(Button.BackButton).setEnabled(wizard.currentId() > 0 and not workspace.is_saving)

    def _jump(self, step: int) -> None:
        if not self.workspace.is_saving:
            self._go_to(step)

    def _go_to(self, step: int) -> None:
        if self._seen_starts != self.workspace.starts:
            self._seen_starts = self.workspace.starts
            for page in self._pages:
                page.forget_run()
            self._collect_timer.start()
            self.wizard.jump_to(0)
        self.wizard.jump_to(step)
        self._enter(self.wizard.currentId())

    def _collect_old_pages(self) -> None:
        """Discarded pages hold their data in old reference cycles, which only a full collection frees."""
        gc.collect()

    def _toggle_help(self) -> None:
        self.wizard.with_help = not self.wizard.with_help
        self.wizard.make_room()
        self._refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):  # a file double-clicked on macOS
            self.opener.open(Path(event.file()))
        elif watched is not self.wizard:
            return False
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            return self._handle_key(event)
        elif isinstance(event, QDropEvent) and not self.workspace.is_saving:
            self._handle_drop(event)
        return False

    def _handle_key(self, event: QKeyEvent) -> bool:
        focused = self.wizard.focusWidget()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            # Enter presses the button in focus; from a table or a field it must not turn the page.
            if isinstance(focused, QAbstractButton):
                focused.click()
        elif event.key() == Qt.Key.Key_Escape and self.workspace.job:
            self.workspace.cancel()
        elif event.matches(QKeySequence.StandardKey.Cancel) or event.key() == Qt.Key.Key_Escape:
            if isinstance(focused, QLineEdit):
                focused.setModified(False)
            self._refresh()  # restores the current value
        elif event.matches(QKeySequence.StandardKey.Paste) and self.wizard.currentId() == 0:
            self.opener.paste()
        else:
            return False
        event.accept()
        return True

    def _handle_drop(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if paths and isinstance(event, QDragEnterEvent):
            event.acceptProposedAction()
        elif paths and event.type() == QEvent.Type.Drop and self.step_page.page:
            self.step_page.page.take_file(paths[0])

    def shut(self) -> None:
        """Close without asking."""
        if not self._is_closed:
            self._is_closed = True
            self.workspace.close()
            self.wizard.closing = self.wizard.shut
            self.wizard.shut()
