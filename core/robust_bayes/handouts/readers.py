"""A hand-out speaks its readers' language, which need not be its author's."""

from collections.abc import Callable
from typing import TypeVar

from ..errors import RocError
from ..messages import LANGUAGES, in_language, language, tr
from ..phrases import listed, quoted

_Made = TypeVar("_Made")


def for_readers(code: str | None, make: Callable[[], _Made]) -> _Made:
    """What `make` gives in the language with this code, by default the program's. It must have no side effects."""
    if code is None or code == language():
        return make()
    if not isinstance(code, str) or code not in LANGUAGES:
        codes = listed(LANGUAGES, conjunction="or")
        raise RocError(tr("The language must be {codes}, and not {given}.", codes=codes, given=quoted(str(code))))
    try:
        with in_language(code):
            return make()
    except RocError:
        make()  # fails again, in the author's language
        raise
