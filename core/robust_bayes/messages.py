"""The reader's language. A message is a whole English sentence with named values, looked up in a gettext catalog."""

import gettext
import locale
import string
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple

CATALOGS = Path(__file__).with_name("locale")
DOMAIN = "roc"
ENGLISH = "en"


class Language(NamedTuple):
    name: str  # in the language itself
    decimal_mark: str
    group_mark: str
    is_whole: bool  # otherwise only the calculator and the card speak it


LANGUAGES = {
    ENGLISH: Language("English", ".", ",", is_whole=True),
    "es": Language("Español", ",", ".", is_whole=True),
    "zh": Language("简体中文", ".", ",", is_whole=True),
    "pt": Language("Português", ",", ".", is_whole=False),
    "fr": Language("Français", ",", "\N{NARROW NO-BREAK SPACE}", is_whole=False),
    "de": Language("Deutsch", ",", ".", is_whole=False),
}

_program_language = ENGLISH
_task_language: ContextVar[str | None] = ContextVar("language", default=None)


def language() -> str:
    return _task_language.get() or _program_language


def whole_languages() -> list[str]:
    return [code for code, each in LANGUAGES.items() if each.is_whole]


def use_language(code: str) -> None:
    """From now on, in every thread."""
    global _program_language
    _program_language = code


@contextmanager
def in_language(code: str) -> Iterator[None]:
    """For one task, in this thread alone."""
    token = _task_language.set(code)
    try:
        yield
    finally:
        _task_language.reset(token)


def nearest_language(locale_name: str | None) -> str:
    """The language for a locale such as es_MX: English, unless RoC speaks it."""
    code = locale.normalize(locale_name or "")[:2].lower()
    return code if code in whole_languages() else ENGLISH


@cache
def _catalog(code: str) -> gettext.NullTranslations:
    return gettext.translation(DOMAIN, CATALOGS, [code], fallback=True)


@cache
def _marks(code: str) -> dict[int, str]:
    return {ord("."): LANGUAGES[code].decimal_mark, ord(","): LANGUAGES[code].group_mark}


def with_local_marks(number: str) -> str:
    """A number that was spelled the English way, with the reader's decimal and group marks."""
    return number.translate(_marks(language()))


def numeral(value: float, form: str = ",") -> str:
    """`format`, for the reader."""
    return with_local_marks(format(value, form))


class _Formatter(string.Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        text = format(value, format_spec)
        return with_local_marks(text) if isinstance(value, Real) else text


def _filled(template: str, values: dict[str, object]) -> str:
    return _Formatter().vformat(template, (), values) if values else template


def tr(message: str, /, **values: object) -> str:
    return _filled(_catalog(language()).gettext(message), values)


def tr_n(singular: str, plural: str, count: int, /, **values: object) -> str:
    """The form that suits `count`, which the message may show as {count}."""
    return _filled(_catalog(language()).ngettext(singular, plural, int(count)), {"count": numeral(count), **values})


def tr_as(context: str, message: str, /, **values: object) -> str:
    """For a short message that has several senses. The context tells a translator which."""
    return _filled(_catalog(language()).pgettext(context, message), values)


def translations_of(messages: Iterable[str]) -> dict[str, str]:
    """Those that have one, with their values unfilled, for a page that fills them itself."""
    return {message: text for message in messages if (text := _catalog(language()).gettext(message)) != message}


@dataclass(frozen=True)
class Later:
    """A message in a constant. Calling it translates it, so that it follows a change of language."""

    english: str

    def __call__(self, **values: object) -> str:
        return tr(self.english, **values)

    def __str__(self) -> str:
        return self()
