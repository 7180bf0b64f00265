"""The one callback that long work takes: it reports progress, and raises to cancel."""

from collections.abc import Callable

Progress = Callable[[str, float], None]
"""Called with what is being done and the share of it that is finished, from 0 to 1."""


class Cancelled(Exception):
    """Raised by a progress callback to stop the work."""


def silent(activity: str, done: float) -> None:
    """The callback of a caller that does not watch."""


def substep(progress: Progress, activity: str, done: float) -> Callable[..., None]:
    """A callback for an inner step, which can be cancelled but does not move the bar. It needs no arguments."""
    return lambda *_: progress(activity, done)


class Latest:
    """A callback that can repeat its last report, so that a wait can be cancelled."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._report = ("", 0.0)

    def __call__(self, activity: str, done: float) -> None:
        self._report = (activity, done)
        self.repeat()

    def repeat(self) -> None:
        self._progress(*self._report)
