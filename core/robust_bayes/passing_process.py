"""Work whose libraries are heavy. A program that stays open does it in a process that ends, and so frees them."""

import multiprocessing
import signal
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any

from .errors import out_of_memory

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Call = Callable[[Callable[[Any], Any], Any], Any]
"""Applies a module's function to one argument."""

_POLL_SECONDS = 0.05
_is_staying_open = False


def stay_light() -> None:
    """For the wizard. A script must not start processes unasked, as each would run the script again."""
    global _is_staying_open
    _is_staying_open = True


def call_here(function: Callable[[Any], Any], argument: Any) -> Any:
    return function(argument)


@contextmanager
def passing_process(watch: Callable[[], None]) -> Iterator[Call]:
    """The process starts at the first call. `watch` is called while it works, and may raise to end it."""
    with ExitStack() as ending:

        @cache
        def started() -> "Connection":
            context = multiprocessing.get_context("spawn")
            ours, theirs = context.Pipe()
            process = context.Process(target=_serve, args=(theirs,), daemon=True)
            process.start()
            theirs.close()
            for step in (ours.close, process.join, process.kill):  # the last goes first
                ending.callback(step)
            return ours

        def answer() -> Any:
            while not started().poll(_POLL_SECONDS):
                watch()
            return started().recv()

        def call(function: Callable[[Any], Any], argument: Any) -> Any:
            try:
                answer()  # that it is ready, since sending would block until then
                started().send((function, argument))
                result, error = answer()
            except (EOFError, OSError):
                raise out_of_memory() from None
            if error:
                raise error
            return result

        yield call if _is_staying_open else call_here


def _serve(connection: "Connection") -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends it
    while True:
        connection.send(None)
        function, argument = connection.recv()
        try:
            connection.send((function(argument), None))
        except Exception as error:
            connection.send((None, error))
