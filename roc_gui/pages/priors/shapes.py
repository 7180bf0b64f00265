"""What the user knows of each ordered predictor: whether the risk rises with it, falls, or is a straight line."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QScrollArea, QWidget

from robust_bayes.classifier_kinds import Trend
from robust_bayes.messages import Later, tr
from robust_bayes.phrases import abridged
from robust_bayes.session import Session

from ...widgets.controls import Choice, label
from ...widgets.layouts import column, scroll_area
from ...workspace import Workspace

_SHAPES: dict[Trend | None, str | Later] = {
    None: "?",
    "rising": Later("only rises"),
    "falling": Later("only falls"),
    "straight": Later("is a straight line"),
}
_ACROSS = 2
_MOST_LISTED = 100


class ShapesView(QWidget):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._titles: dict[str, str] = {}
        self._choices: dict[str, Choice] = {}
        self._heading = label(self, heading=1)
        self._list = scroll_area(QScrollArea(self))
        self._list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        column(self, self._heading, self._list, grow=self._list)

    def draw(self, session: Session) -> None:
        assert session.training is not None
        schema = session.training.schema
        shapes = session.choices.classifier.shape
        listed = [each for each in schema.attributes if each.kind != "nominal"][:_MOST_LISTED]
        titles = {each.name: each.title for each in schema.attributes if each in listed or each.name in shapes}
        if titles != self._titles:
            self._titles = titles
            self._fill()
        outcome = schema.class_in_words(schema.classes[session.class_of_interest])
        self._heading.setText(tr("As each grows, the chance of {outcome}…", outcome=outcome) if titles else "")
        for name, choice in self._choices.items():
            choice.show_value(shapes.get(name))

    def _fill(self) -> None:
        body = QWidget(self)
        grid = QGridLayout(body)
        grid.setContentsMargins(0, 0, 6, 0)
        self._choices = {}
        for at, (name, title) in enumerate(self._titles.items()):
            line, side = divmod(at, _ACROSS)
            choice = self._choices[name] = Choice(
                body, tr("Shape of {predictor}", predictor=title), _SHAPES, partial(self._set, name)
            )
            grid.addWidget(label(body, abridged(title, 24), wrap=False), line, 3 * side)
            grid.addWidget(choice, line, 3 * side + 1)
            grid.setColumnStretch(3 * side + 2, 1)
        self._list.setWidget(body)
        self.setMaximumHeight(body.sizeHint().height() + 3 * self.fontMetrics().height())

    def _set(self, name: str, shape: Trend | None) -> None:
        """A shape is for the class of interest that is on show."""
        session = self._workspace.current
        options = session.choices.classifier
        shapes = {each: trend for each, trend in {**options.shape, name: shape}.items() if trend}
        self._workspace.choose(classifier=replace(options, shape=shapes), deciding=session.applicable_rule())
