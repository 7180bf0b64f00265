"""Opens a file, a project, the clipboard, an example, or work rescued from a crash."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QApplication, QWidget

from robust_bayes.choices import Choices
from robust_bayes.errors import Note, RocError
from robust_bayes.messages import tr
from robust_bayes.progress import Progress
from robust_bayes.session import Project, Session, check_links, held_to_outline, open_project, with_data
from robust_bayes.storage import looks_like_model, looks_like_project, read_unfinished_run, write_bytes
from roc_resources import Example

from .branches import recommended
from .saved import Saved, work_in
from .saving import confirm_loss
from .widgets import dialogs
from .workspace import Step, Workspace, run_steps

FORM_STEP = 5
DEFINING: list[Step] = [Session.read, held_to_outline, Session.without_lost_columns, Session.defined]


class Opener:
    def __init__(self, workspace: Workspace, window: QWidget) -> None:
        self._workspace, self._window = workspace, window

    def browse(self) -> None:
        dialogs.choose_file(
            self._window, self._workspace.settings, tr("Open a database"), dialogs.DATA_FILES, self.open
        )

    def browse_saved(self) -> None:
        title = tr("Open a project or a saved classifier")
        dialogs.choose_file(self._window, self._workspace.settings, title, dialogs.SAVED_FILES, self.open)

    def browse_other_data(self) -> None:
        """Apply the current choices to another file."""
        workspace = self._workspace

        def use(path: Path) -> None:
            workspace.notes, workspace.saved.work = (), None
            with QSignalBlocker(workspace):
                workspace.show(with_data(workspace.current, [str(path.absolute())]))
            workspace.step_wanted.emit(0)

        dialogs.choose_file(self._window, workspace.settings, tr("Choose the data"), dialogs.DATA_FILES, use)

    def open(self, path: Path, notes: tuple[Note, ...] = ()) -> None:
        path = path.absolute()
        remember = partial(self._workspace.settings.add_recent, path)
        if looks_like_project(path):
            self._start(partial(open_project, path), remember, is_resumed=True, project=path)
        else:
            self._start(lambda _: replace(_new_project(path), notes=notes), remember)

    def open_example(self, example: Example) -> None:
        self._start(lambda _: _new_project(example.path, **example.choices))

    def paste(self) -> None:
        """Save the pasted table as a file, so that it can be reread, restored and logged."""
        text = QApplication.clipboard().text()
        if not text.strip():
            problem = tr("The clipboard holds no table. Copy the cells, with their header, first.")
            self._workspace.complain(RocError(problem))
            return
        path = self._workspace.settings.folder / f"pasted-{datetime.now():%Y-%m-%d-%H%M%S}.txt"

        def pasted(_: Progress) -> Project:
            write_bytes(path, text.encode(errors="replace"))
            return _new_project(path)

        self._start(pasted, lambda: self._workspace.settings.add_recent(path))

    def restore(self, path: Path) -> None:
        def read(progress: Progress) -> Project:
            if looks_like_project(path):
                return open_project(path, progress)
            return Project(Session(read_unfinished_run(path), logged=True))

        self._start(read, lambda: self.discard(path), is_resumed=True)

    def discard(self, path: Path) -> None:
        with suppress(OSError):
            path.unlink()
        self._workspace.changed.emit()

    def start_again(self) -> None:
        confirm_loss(self._window, self._workspace, lambda: self._workspace.begin(None))

    def _start(
        self,
        read: Callable[[Progress], Project],
        then: Callable[[], None] = lambda: None,
        is_resumed: bool = False,
        project: Path | None = None,
    ) -> None:
        workspace = self._workspace

        def work(progress: Progress) -> tuple[Project, Session, RocError | None]:
            opened = read(progress)
            return opened, *run_steps(opened.session, _first_steps(opened.session, is_resumed), progress)

        def on_done(outcome: tuple[Project, Session, RocError | None]) -> None:
            opened, session, error = outcome
            if error and not (session.table or error.remedy or (workspace.session is None and _has_data_file(session))):
                workspace.complain(error)  # the current session stays open
                return
            if error is None:
                then()
            saved = Saved(project, opened.holds_data, work_in(session), has_log=not session.asked, stamp=opened.stamp)
            with QSignalBlocker(workspace):
                workspace.begin(session, saved, opened.notes, is_resumed)
            workspace.step_wanted.emit(FORM_STEP if session.model else 0)
            if error:
                workspace.show(session, error)

        confirm_loss(self._window, workspace, lambda: workspace.start(work, on_done))


def _has_data_file(session: Session) -> bool:
    return any(Path(path).is_file() for path in session.choices.paths)


def _new_project(path: Path, branch: str = Choices.branch, **changes: Any) -> Project:
    if looks_like_model(path):
        return Project(Session(Choices(model_path=str(path)), logged=True))
    choices = recommended(Choices(paths=(str(path),), branch=branch))
    return Project(Session(replace(choices, **changes), logged=True))


def _first_steps(session: Session, is_resumed: bool) -> list[Step]:
    if session.is_loaded:
        return [Session.learned] if is_resumed else [Session.learned, Session.with_saved_rule]
    return [check_links, *DEFINING] if is_resumed else DEFINING
