"""A form that shows, and can override, each guess about a file's layout."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from robust_bayes.messages import Later, tr, tr_as
from robust_bayes.options import ReadOptions
from robust_bayes.tables import Table

from .controls import Choice, Number, Switch
from .layouts import form, row

_ENCODINGS: dict[str, str | Later] = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": Later("Western (1252)"),
    "cp1250": Later("Central European (1250)"),
    "cp1251": Later("Cyrillic (1251)"),
    "cp1253": Later("Greek (1253)"),
    "cp1254": Later("Turkish (1254)"),
    "cp1255": Later("Hebrew (1255)"),
    "cp1256": Later("Arabic (1256)"),
    "cp1257": Later("Baltic (1257)"),
    "cp874": Later("Thai (874)"),
    "cp932": Later("Japanese (932)"),
    "cp936": Later("Simplified Chinese (936)"),
    "cp949": Later("Korean (949)"),
    "cp950": Later("Traditional Chinese (950)"),
    "mac-roman": "Mac Roman",
    "cp850": Later("DOS Western (850)"),
}
_LISTS = {
    "sheet": Later("Sheet"),
    "encoding": Later("Encoding"),
    "separator": Later("Separator"),
    "decimal": Later("Decimal mark"),
    "header": Later("First row"),
}
_COUNTS = {
    "title_rows": (Later("Title rows"), -1, 1000),
    "header_rows": (Later("Header rows"), 0, 20),
    "footer_rows": (Later("Footer rows"), -1, 100),
}


def _words_by_list(table: Table | None) -> dict[str, dict[Any, Any]]:
    comma = tr_as("character", "comma")
    separators = {
        "\t": tr_as("character", "tab"),
        ";": tr_as("character", "semicolon"),
        "|": tr_as("character", "bar"),
        ",": comma,
        " ": tr_as("character", "space"),
        ":": tr_as("character", "colon"),
    }
    return {
        "sheet": {sheet: sheet for sheet in table.sheets} if table else {},
        "encoding": _ENCODINGS,
        "separator": separators,
        "decimal": {".": tr_as("character", "point"), ",": comma},
        "header": {True: tr_as("the first row holds", "names"), False: tr_as("the first row holds", "a case")},
    }


def _guess_text(used: object = None) -> str:
    return tr_as("let RoC guess it", "guess") if used is None else tr("guessed: {value}", value=used)


class ReadingForm(QWidget):
    def __init__(self, parent: QWidget, changed: Callable[[ReadOptions], None]) -> None:
        super().__init__(parent)
        self.options = ReadOptions()

        def change(name: str, value: Any) -> None:
            self.options = replace(self.options, **{name: value})
            changed(self.options)

        self._lists = {name: Choice(self, title(), {}, partial(change, name)) for name, title in _LISTS.items()}
        self._counts = {
            name: Number(self, title(), (guess, most), partial(change, name), automatic=_guess_text())
            for name, (title, guess, most) in _COUNTS.items()
        }
        self._skip = Switch(self, tr("Skip bad rows"), partial(change, "skip_bad_rows"))
        self._visible = Switch(self, tr("Visible rows only"), partial(change, "visible_rows"))
        left = form(None, *self._lists.values())
        right = form(None, *self._counts.values(), self._skip, self._visible)
        row(self, left, right, spacing=24)

    def show_options(self, options: ReadOptions, table: Table | None) -> None:
        """`table` is None if reading failed; every option then stays enabled."""
        self.options = options
        for name, words in _words_by_list(table).items():
            choice = self._lists[name]
            given, used = getattr(options, name), getattr(table.reading, name) if table else None
            guess = _guess_text(words.get(used, used) if given is None else None)
            applies = table is None or used is not None or given is not None
            current = {} if given is None else {given: str(given)}
            choice.offer({None: guess if applies else tr("does not apply")} | current | words)
            choice.show_value(given)
            choice.setEnabled(applies)
        for name, number in self._counts.items():
            used = getattr(table.reading, name) if table else None
            number.name_automatic(_guess_text(used))
            number.show_value(getattr(options, name))
            number.setEnabled(table is None or used is not None)
        self._skip.setChecked(options.skip_bad_rows)
        self._visible.setChecked(options.visible_rows)
        self._visible.setEnabled(table is None or bool(table.sheets))
