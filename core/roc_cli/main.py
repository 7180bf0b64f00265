"""The entry point. What the user can mend ends in one message and exit code 2."""

import gc
import io
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from robust_bayes.errors import RocError, out_of_memory
from robust_bayes.phrases import one_line

from .parser import build_parser
from .terminal import Terminal, hint


@contextmanager
def _lean_start() -> Iterator[None]:
    """Importing the engine is most of a short run. It makes no garbage, so none is looked for."""
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")  # or idle threads spin, on a core that reading needs
    is_first = "numpy" not in sys.modules
    gc.disable()
    try:
        yield
    finally:
        if is_first:
            gc.freeze()
        gc.enable()


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    terminal = Terminal()
    try:
        words = sys.argv[1:] if arguments is None else arguments
        parsed = build_parser(words[0] if words else None).parse_args(words)
        if parsed.command is None:
            from roc_gui.launch import main as open_wizard

            return open_wizard(["--self-test"] if parsed.self_test else [])
        with _lean_start():
            from .commands import run

        run(parsed, terminal)
        sys.stdout.flush()
    except (RocError, MemoryError) as failure:
        error = failure if isinstance(failure, RocError) else out_of_memory()
        terminal.say(f"roc: {one_line(str(error) + hint(error.remedy))}")
        return 2
    except KeyboardInterrupt:
        terminal.say("roc: cancelled.")
        return 130
    except BrokenPipeError:
        # The reader, such as `head`, has gone; keep the interpreter from complaining at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0
