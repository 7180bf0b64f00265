"""The language of a calculator or a card, which may be any that they speak."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from robust_bayes.messages import LANGUAGES, language

from .controls import Choice


def language_choice(parent: QWidget, name: str, changed: Callable[[], None] = lambda: None) -> Choice:
    choice = Choice(parent, name, {code: each.name for code, each in LANGUAGES.items()}, lambda _: changed())
    choice.show_value(language())
    return choice
