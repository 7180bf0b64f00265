"""The wizard's state: the current session, and the job that computes the next one."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QSignalBlocker, Signal

from robust_bayes.choices import Choices
from robust_bayes.errors import Note, RocError, out_of_memory
from robust_bayes.messages import tr
from robust_bayes.progress import Progress
from robust_bayes.session import Project, Session, keeping_history

from .history import History
from .jobs import Job, JobRunner
from .rescue import Rescue
from .saved import Saved
from .settings import Settings

T = TypeVar("T")
_RECENT_ERROR_SECONDS = 1.0
Step = Callable[[Session, Progress], Session]


class Workspace(QObject):
    """`changed` asks the page on show to redraw. `stopped` means that the last job failed or was cancelled."""

    changed = Signal()
    step_wanted = Signal(int)

    def __init__(self, parent: QObject, settings: Settings) -> None:
        super().__init__(parent)
        self.settings, self.rescue = settings, Rescue(self, settings.folder)
        self.worker = JobRunner("roc-worker", self)
        # Plots and sorting have their own thread, so that they never wait for a long job.
        self.viewer = JobRunner("roc-viewer", self)
        self.session: Session | None = None
        self.job: Job | None = None
        self.is_saving = False
        self.stopped = False
        self.error: RocError | None = None
        self.message = ""
        self.notes: Sequence[Note] = ()  # on the project's files, and on choices that had to change
        self.starts = self.step = 0
        self.is_resumed = False
        self.saved, self.history = Saved(), History()
        self._complained_at = -math.inf

    @property
    def current(self) -> Session:
        assert self.session is not None
        return self.session

    @property
    def unsaved(self) -> list[str]:
        """What closing now would lose."""
        return self.saved.lacks(self.session) if self.session else []

    def begin(
        self, session: Session | None, saved: Saved | None = None, notes: Sequence[Note] = (), is_resumed: bool = False
    ) -> None:
        """Switch to new work, resetting the history."""
        self.starts += 1
        self.session, self.saved, self.history = None, saved or Saved(), History()
        self.notes, self.is_resumed = notes, is_resumed
        self.show(session)

    def show(
        self, session: Session | None, error: RocError | None = None, message: str = "", can_undo: bool = True
    ) -> None:
        self._drop_job()
        if session and self.session and session is not self.session:
            self.saved.has_log &= all(result in self.session.results for result in session.results)
            session = keeping_history(self.session, session)
            if can_undo and session.choices != self.session.choices:
                self.history.leave(self.session, self.step)
                self.notes = self.notes if self.error else ()  # they have been seen, unless an error hid them
        if session and session.adjustments:
            self.notes, session = (*self.notes, *session.adjustments), replace(session, adjustments=())
        self.session, self.error, self.message, self.stopped = session, error, message, error is not None
        self.rescue.keep(Project(session, self.saved.holds_data) if session else None)
        self.changed.emit()

    def travel(self, is_back: bool) -> None:
        """Undo or redo, on the page where the change was made."""
        if (self.history.past if is_back else self.history.future) and not self.is_saving:
            session, step = self.history.travel(self.current, is_back)
            self.notes = ()
            with QSignalBlocker(self):  # this page may not suit the other choices
                self.show(session, can_undo=False)
            self.step_wanted.emit(step)

    def say_anew(self) -> None:
        """Notes and results are worded as they are made, so another language works them out again."""
        session = self.session
        self.notes = ()

        def on_done(fresh: Session | None) -> None:
            self.session = fresh  # not through `show`, which would log the same results as superseded
            self.show(fresh)

        self.start(lambda progress: session and session.afresh(progress), on_done, is_saving=True)

    def resume(self) -> None:
        """Redraw, without the last error; a running job goes on."""
        if self.job:
            self.changed.emit()
        else:
            self.show(self.session)

    def choose(self, **changes: Any) -> None:
        self.choosing(replace(self.current.choices, **changes))

    def choosing(self, choices: Choices) -> None:
        if choices != self.current.choices:
            self.show(self.current.choosing(choices))

    def complain(self, error: RocError) -> None:
        self.error, self.message, self._complained_at = error, "", time.monotonic()
        self.changed.emit()

    @contextmanager
    def complaining(self) -> Iterator[None]:
        """Shows a user's error that ends the block."""
        try:
            yield
        except RocError as error:
            self.complain(error)

    def announce(self, message: str) -> None:
        self.show(self.session, message=message)

    def consume_recent_error(self) -> bool:
        """Whether input was just refused, as when clicking Next ended the edit. True only once."""
        is_fresh = self.error is not None and time.monotonic() - self._complained_at < _RECENT_ERROR_SECONDS
        self._complained_at = -math.inf
        return is_fresh

    def start(self, work: Callable[[Progress], T], on_done: Callable[[T], None], is_saving: bool = False) -> None:
        """Start a job, cancelling any other. User errors are shown; the rest go to the error hook."""

        def finish(future: Future[T]) -> None:
            self._drop_job()
            try:
                result = future.result()
            except RocError as error:
                self._stop(error.detached())
            except MemoryError:
                self._stop(out_of_memory())
            except BaseException:
                self._stop(None, tr("Stopped by an unexpected error."))
                raise
            else:
                on_done(result)

        self._drop_job()
        self.job, self.is_saving = self.worker.submit(work, finish), is_saving
        self.error, self.message, self.stopped = None, "", False
        self.changed.emit()

    def advance(self, steps: Sequence[Step], then: Callable[[], None] | None = None, can_undo: bool = True) -> None:
        """Run the steps. If one fails, the earlier steps' results are kept."""
        session = self.current

        def on_done(outcome: tuple[Session, RocError | None]) -> None:
            self.show(*outcome, can_undo=can_undo)
            if then and outcome[1] is None:
                then()

        self.start(lambda progress: run_steps(session, steps, progress), on_done)

    def cancel(self) -> None:
        if self.job:
            self._drop_job()
            self._stop(None, tr("Cancelled."))

    def _stop(self, error: RocError | None, message: str = "") -> None:
        self.error, self.message, self.stopped = error, message, True
        self.changed.emit()

    def _drop_job(self) -> None:
        if self.job:
            self.job.cancel()
        self.job, self.is_saving = None, False

    def close(self) -> None:
        self._drop_job()
        self.worker.close()
        self.viewer.close()
        self.rescue.close()


def run_steps(session: Session, steps: Sequence[Step], progress: Progress) -> tuple[Session, RocError | None]:
    for step in steps:
        try:
            session = step(session, progress)
        except RocError as error:
            return session, error.detached()
    return session, None
