"""Controls for one group of options. They take their limits from the declarations and follow the session."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from robust_bayes.declaring import options_of
from robust_bayes.messages import Later

from ..workspace import Workspace
from .controls import Choice, Number, Switch


class OptionControls(dict[str, Choice | Number | Switch]):
    """`group` names a field of `Choices`."""

    def __init__(self, workspace: Workspace, group: str) -> None:
        super().__init__()
        self._workspace, self._group = workspace, group

    @property
    def options(self) -> Any:
        return getattr(self._workspace.current.choices, self._group)

    def number(self, parent: QWidget, name: str, caption: str, decimals: int = 0, automatic: str = "") -> Number:
        limits = options_of(self.options.__class__)[name].limits
        assert limits is not None
        self[name] = control = Number(parent, caption, limits, partial(self.set, name), decimals, automatic)
        return control

    def choice(self, parent: QWidget, name: str, caption: str, words: Mapping[Any, Later]) -> Choice:
        self[name] = control = Choice(parent, caption, words, partial(self.set, name))
        return control

    def switch(self, parent: QWidget, name: str, caption: str) -> Switch:
        self[name] = control = Switch(parent, caption, partial(self.set, name))
        return control

    def set(self, name: str, value: object, **more: object) -> None:
        with self._workspace.complaining():
            self._workspace.choose(**{self._group: replace(self.options, **{name: value}, **more)})

    def draw(self) -> None:
        for name, control in self.items():
            control.show_value(getattr(self.options, name))
