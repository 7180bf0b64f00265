"""What a command prints: its answer, and on standard error progress, notes and the flags for their remedies."""

import errno
import io
import os
import sys
import time
import unicodedata
from contextlib import suppress
from typing import TextIO

from robust_bayes.commands.shell import quoted_word
from robust_bayes.errors import Action, Note, Remedy, RocError
from robust_bayes.messages import Later, numeral, tr, tr_as
from robust_bayes.reports import note_text

_QUIET_SECONDS = 0.5
_MOST_FLAGS = 60


def hint(*remedies: Remedy) -> str:
    remedies = remedies[:1] if Action.MEND_BY_HAND in (each.action for each in remedies) else remedies
    if not remedies:
        return ""
    ways = tr_as("between other ways to do a thing", "; or ").join(map(_flags, remedies))
    return " " + tr("(To change this: {flags})", flags=ways)


def _flags(remedy: Remedy) -> str:
    if remedy.action == Action.DROP_BOOKKEEPING:
        rows = [_flags(Remedy(Action.FILTER_ROWS, values=remedy.values))] if remedy.values else []
        return " ".join([*rows, _flags(Remedy(Action.IGNORE_COLUMN, remedy.columns))])
    if remedy.action == Action.JOIN_TIMES:
        derived = _flags(Remedy(Action.RESCALE, remedy.columns[:1], remedy.values))
        return f"{derived} {_flags(Remedy(Action.IGNORE_COLUMN, remedy.columns[1:]))}"
    if remedy.action == Action.USE_FOLLOW_UP:
        names = zip(("--follow-up", "--since"), remedy.columns or ("COL",), strict=False)
        return " ".join([*(f"{flag} {quoted_word(name)}" for flag, name in names), "--horizon T"])
    if remedy.action in (Action.RECODE, Action.SAME_EVENT):
        pairs = list(zip(remedy.values[::2], remedy.values[1::2], strict=True))
        return " ".join(
            f"{remedy.action.flag} {' '.join(map(quoted_word, (name, *pair)))}"
            for name in remedy.columns
            for pair in pairs
        )
    if isinstance(flag := remedy.action.flag, Later):
        return flag()
    values = [f"{column}={value}" for column in remedy.columns for value in remedy.values]
    values = values or [*remedy.values, *(() if " " in flag or remedy.action == Action.BIN_CLASS else remedy.columns)]
    flags = [f"{flag} {quoted_word(value)}" for value in values] or [flag]
    return " ".join(flags[:_MOST_FLAGS]) + (" …" if len(flags) > _MOST_FLAGS else "")


def _write(stream: TextIO | None, text: str) -> None:
    if stream is None:  # it was closed before the program started
        return
    try:
        stream.write(text)
        stream.flush()
    except OSError:
        # What is left in the buffer would fail again at exit, with a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        raise


class Terminal:
    """A progress callback that keeps to one line, and only on a terminal."""

    def __init__(self) -> None:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                # Redirected, Windows would use a code page, which lacks most letters.
                stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
        self._watched = bool(sys.stderr and sys.stderr.isatty())
        self._shown_at = time.monotonic()
        self._width = 0

    def __call__(self, activity: str, done: float) -> None:
        if self._watched and time.monotonic() - self._shown_at > _QUIET_SECONDS:
            self._show(f"{activity}: {numeral(done, '.0%')}")

    def _show(self, line: str) -> None:
        width = len(line) + sum(unicodedata.east_asian_width(char) in ("W", "F") for char in line)
        with suppress(OSError):
            _write(sys.stderr, f"\r{line}{' ' * (self._width - width)}\r")
        self._width, self._shown_at = width, time.monotonic()

    def clear(self) -> None:
        if self._width:
            self._show("")

    def say(self, text: str) -> None:
        self.clear()
        with suppress(OSError):  # remarks that nobody reads are no reason to stop
            _write(sys.stderr, text + "\n")

    def answer(self, text: str) -> None:
        try:
            _write(sys.stdout, text)
        except OSError as error:
            # A reader such as `head` may leave early. Windows reports that as an invalid argument.
            if error.errno not in (errno.EPIPE, errno.EINVAL):
                raise RocError(tr("Cannot write to standard output: {cause}.", cause=error.strerror)) from None

    def note(self, note: Note) -> None:
        self.say(note_text(note) + hint(*note.remedies))
