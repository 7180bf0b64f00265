"""Background jobs. A worker touches no Qt object: the UI thread polls its progress."""

import gc
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from robust_bayes.messages import Later
from robust_bayes.progress import Cancelled, Progress

T = TypeVar("T")

_FIRST_POLL, _SLOWEST_POLL = 2, 15  # milliseconds: most jobs end within the first few


@dataclass(eq=False)
class Job:
    activity: str = field(default_factory=Later("Working"))
    done: float = 0
    cancelled: bool = False
    outlives_page: bool = False

    def report(self, activity: str, done: float) -> None:
        if self.cancelled:
            raise Cancelled
        self.activity, self.done = activity, done

    def cancel(self) -> None:
        self.cancelled = True


class JobRunner(QObject):
    """Runs jobs one after another on one thread. A cancelled job's result is discarded."""

    ticked = Signal()

    def __init__(self, name: str, parent: QObject) -> None:
        super().__init__(parent)
        self._pool = ThreadPoolExecutor(1, name)
        self._waiting: list[tuple[Job, Future[Any], Callable[[Any], object]]] = []
        self._closed = False
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._poll)

    @property
    def is_idle(self) -> bool:
        return not self._waiting

    def submit(self, work: Callable[[Progress], T], on_done: Callable[[Future[T]], object]) -> Job:
        """`on_done` is called on the UI thread with the finished future."""
        job = Job(cancelled=self._closed)

        def run() -> T:
            job.report(job.activity, 0)
            return work(job.report)

        if not self._closed:
            self._waiting.append((job, self._pool.submit(run), on_done))
            self._timer.start(_FIRST_POLL)
        return job

    def _poll(self) -> None:
        gc.collect(0)  # small, frequent collections avoid stalls, and Qt objects must be freed on this thread
        self._timer.setInterval(min(2 * self._timer.interval(), _SLOWEST_POLL))
        while self._waiting and self._waiting[0][1].done():
            job, future, on_done = self._waiting.pop(0)
            if not job.cancelled:
                on_done(future)
        if not self._waiting:
            self._timer.stop()
        self.ticked.emit()

    def close(self) -> None:
        """Cancel everything, and wait for the thread to end."""
        self._closed = True
        for job, _, _ in self._waiting:
            job.cancel()
        self._waiting.clear()
        self._timer.stop()
        self._pool.shutdown()


class LatestJob:
    """A widget's background job. Starting another, or destroying the widget, cancels it."""

    def __init__(self, runner: JobRunner, owner: QObject) -> None:
        self._runner, self._job = runner, Job()
        owner.destroyed.connect(lambda: self.cancel())

    def start(self, work: Callable[[Progress], T], on_done: Callable[[T], object]) -> None:
        self.cancel()
        self._job = self._runner.submit(work, lambda future: on_done(future.result()))

    def cancel(self) -> None:
        self._job.cancel()
