"""A field for each attribute of one case."""

from collections.abc import Callable, Collection, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QWidget

from robust_bayes.messages import tr
from robust_bayes.tables import as_in_any_language, parse_number
from robust_bayes.variables import Variable
from robust_bayes.variables.new_data.matching import NOT_MEASURED

from ...widgets.controls import Choice, Switch, Text, label
from ...widgets.layouts import caption, form, row, scroll_area

_MOST_FIELDS, _LONGEST_BESIDE = 300, 20


class CaseForm(QScrollArea):
    """`edited` is called at every key, and `settled` when a value is finished."""

    def __init__(self, parent: QWidget, edited: Callable[[], None], settled: Callable[[], None]) -> None:
        super().__init__(parent)
        scroll_area(self)
        self.setAccessibleName(tr("The case"))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._edited, self._settled = edited, settled
        self._attributes: tuple[Variable, ...] = ()
        self._marked: Collection[str] = ()
        self._ticks: dict[str, Switch] = {}
        self.fields: dict[str, Choice | Text] = {}

    def show_attributes(self, attributes: tuple[Variable, ...], marked: Collection[str] = ()) -> None:
        """For the `marked` ones, a value that was not measured is evidence, so the user can say that."""
        if (attributes, marked) == (self._attributes, self._marked):
            return
        self._marked = marked
        self._ticks = {}
        self._attributes, self.fields, body = attributes, {}, QWidget(self)
        layout, widest = form(body), max(self.fontMetrics().horizontalAdvance(_range_of(each)) for each in attributes)
        layout.setContentsMargins(0, 0, 6, 0)
        are_long = max(len(attribute.title) for attribute in attributes) > _LONGEST_BESIDE
        for attribute in attributes[:_MOST_FIELDS]:
            field = self.fields[attribute.name] = self._field(body, attribute)
            name = caption(field, 120)
            name.setWordWrap(are_long)
            entry = row(None, field, grow=field)
            if extent := _range_of(attribute):
                hint = label(body, extent, muted=True, wrap=False)
                hint.setMinimumWidth(max(hint.sizeHint().width(), min(widest, hint.fontMetrics().height() * 5)))
                entry.addWidget(hint)
            if are_long:
                layout.addRow(name)
                layout.addRow(entry)
            else:
                layout.addRow(name, entry)
            if attribute.name in marked and isinstance(field, Text):
                tick = self._ticks[attribute.name] = Switch(body, tr("not measured"), lambda _: self._settled())
                tick.setAccessibleName(tr("{predictor}: not measured", predictor=attribute.title))
                layout.addRow("", tick)
        if len(attributes) > _MOST_FIELDS:
            text = tr("The other predictors are left unknown. To give them all, classify a file.")
            layout.addRow(label(body, text, muted=True))
        self.setWidget(body)
        needed = body.minimumSizeHint().width() + self.verticalScrollBar().sizeHint().width()
        self.setMinimumWidth(min(needed, self.fontMetrics().horizontalAdvance("0" * 48)))

    def _field(self, body: QWidget, attribute: Variable) -> Choice | Text:
        if attribute.is_continuous or _is_measured(attribute):
            text = Text(body, attribute.title, tr("unknown"), lambda _: self._settled())
            if extent := _range_of(attribute):
                text.setAccessibleDescription(tr("Learned from {low_to_high}", low_to_high=extent))
            text.setMinimumWidth(text.fontMetrics().horizontalAdvance(f"{text.placeholderText()}  "))
            text.textEdited.connect(lambda _: self._edited())
            return text
        options = {"": tr("(unknown)")} | {attribute.spelling_of(at): name for at, name in enumerate(attribute.labels)}
        options |= {NOT_MEASURED: tr("(not measured)")} if attribute.name in self._marked else {}
        choice = Choice(body, attribute.title, options, lambda _: self._settled())
        choice.setMinimumContentsLength(8)
        return choice

    def clear(self) -> None:
        for field in self.findChildren(Text):
            field.setText("")

    def show_values(self, values: Mapping[str, str]) -> None:
        for name, field in self.fields.items():
            is_ticked = name in self._ticks and values.get(name) == NOT_MEASURED
            if name in self._ticks:
                self._ticks[name].setChecked(is_ticked)
                field.setEnabled(not is_ticked)
            field.show_value("" if is_ticked else values.get(name, ""))
            if isinstance(field, Choice) and field.value is None:
                field.show_value(_state_named(field, values[name]))

    @property
    def values(self) -> dict[str, str]:
        """The non-empty values."""
        extents = {attribute.name: attribute.extent for attribute in self._attributes}
        texts = {
            name: field.value if isinstance(field, Choice) else as_in_any_language(field.text().strip(), extents[name])
            for name, field in self.fields.items()
        }
        texts |= {name: NOT_MEASURED for name, tick in self._ticks.items() if tick.isChecked()}
        return {name: text for name, text in texts.items() if text}


def _is_measured(attribute: Variable) -> bool:
    """Whether an ordinal holds decimals, so new values may occur. Whole numbers may be codes."""
    numbers = [parse_number(text) for text in attribute.labels] if attribute.kind == "ordinal" else []
    return None not in numbers and any(number % 1 for number in filter(None, numbers))


def _range_of(attribute: Variable) -> str:
    if _is_measured(attribute):
        return tr("{low} to {high}", low=attribute.labels[0], high=attribute.labels[-1])
    return attribute.extent_text


def _state_named(field: Choice, text: str) -> str:
    """Select a state by its label, as typed on the command line."""
    field.setCurrentIndex(max(field.findText(text.strip(), Qt.MatchFlag.MatchFixedString), 0))
    return str(field.value)
