"""The entry point. A user's error ends in one message and exit code 2."""

import ctypes
import locale
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from robust_bayes.errors import RocError, out_of_memory
from robust_bayes.messages import ENGLISH, language, nearest_language, tr, use_language, whole_languages
from robust_bayes.phrases import one_line
from robust_bayes.tables import arrow

from .arguments import Arguments
from .commands import run
from .parser import parse
from .terminal import Terminal, hint


@contextmanager
def _ending_tidily() -> Iterator[None]:
    """Make SIGTERM unwind as Ctrl+C does, so that no temporary file or worker is left."""

    def end(number: int, _frame: object) -> None:
        raise SystemExit(128 + number)

    is_main = threading.current_thread() is threading.main_thread()
    before = signal.signal(signal.SIGTERM, end) if is_main else None
    try:
        yield
    finally:
        if before is not None:
            signal.signal(signal.SIGTERM, before)


def _system_language() -> str:
    """The `locale` module gives Windows' names in words, such as Spanish_Mexico, and ignores LANGUAGE."""
    name = next(filter(None, map(os.getenv, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))), None)
    if sys.platform == "win32" and name is None:
        name = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage())
    return nearest_language(name)


def _choose_language(given: dict[str, Any]) -> None:
    code = given.get("language")
    use_language(code if code in whole_languages() else ENGLISH if given.get("json") else _system_language())
    if code not in (None, language()) and not (given.get("calculator") or given.get("score_card")):
        raise RocError(tr("--language {code} needs --calculator or --score-card.", code=code))


def main(arguments: Sequence[str] | None = None) -> int:
    arrow.use_system_memory()
    terminal, language_before = Terminal(), language()
    try:
        words = sys.argv[1:] if arguments is None else arguments
        files = [*words] if len(words) == 1 and Path(words[0]).suffix and not words[0].startswith("-") else []
        given = parse([] if files else words)
        _choose_language(given)
        with _ending_tidily():
            if given["command"] is None:  # the wizard is a program of its own, so that no command needs Qt
                flags = ["--self-test"] if given["self_test"] else files
                return subprocess.call([sys.executable, "-P", "-m", "roc_gui", *flags])
            run(Arguments(given), terminal)
    except (RocError, MemoryError) as failure:
        error = failure if isinstance(failure, RocError) else out_of_memory()
        terminal.say(f"roc: {one_line(str(error) + hint(*error.note.remedies))}")
        return 2
    except KeyboardInterrupt:
        terminal.say(tr("roc: cancelled."))
        return 130
    except BrokenPipeError:
        pass  # the reader of the only output has left
    finally:
        use_language(language_before)
    return 0
