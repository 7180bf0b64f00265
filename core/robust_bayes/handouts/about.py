"""What a hand-out says of its classifier: whom it is for, what it was learned from, and how it did."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from ..cautions import be_wary
from ..errors import Action, Note, Remedy, RocError
from ..evaluation import Usage, target_of
from ..messages import Later, tr, tr_n
from ..options import DecisionOptions, Wording
from ..phrases import capitalized, listed, named, percent, quoted
from ..scorecards import Scorecard, used_attributes, without_rare_states
from ..scorecards.disclosure import as_read_by_formulas
from ..variables import KeepRows, Variable, Where, meaning_of
from ..version import __version__

_MEASURES = {"auc": Later("AUC {figure}"), "observed_over_expected": Later("observed over expected {figure}")}
_UNDER_THE_RULE = {
    "overall_sensitivity": Later("sensitivity {figure}"),
    "overall_specificity": Later("specificity {figure}"),
}


class About(NamedTuple):
    """`adaptations` say what was done to the classifier after learning, and `trials` how it did on other files."""

    card: Scorecard
    usage: Usage
    adaptations: Sequence[str] = ()
    trials: Sequence[str] = ()

    @property
    def deciding(self) -> DecisionOptions:
        return self.usage.deciding

    @property
    def target(self) -> int:
        return target_of(self.card, self.deciding.positive)

    @property
    def wording(self) -> Wording:
        return self.usage.wording

    @property
    def is_about_one_class(self) -> bool:
        """Otherwise the answer is the likeliest of several."""
        return len(self.card.schema.classes) == 2 or self.deciding.threshold is not None

    def worded(self, variable: Variable) -> Variable:
        """The variable in the author's words, for showing."""
        codes = self.wording.codes.get(variable.name, {})
        return replace(
            variable,
            label=self.wording.fields.get(variable.name, variable.label),
            unit=self.wording.units.get(variable.name, variable.unit),
            labels=tuple(codes.get(label, label) for label in variable.labels),
        )

    def name_of(self, label: int) -> str:
        """A class as a stranger would call it."""
        schema = self.card.schema
        name = schema.classes[label]
        variable = schema.variables[-1]
        if label == self.target and self.wording.outcome and self.is_about_one_class:
            return self.wording.outcome
        if meaning := self.wording.codes.get(variable.name, {}).get(name):
            return meaning
        if schema.horizon and label == 1:
            return schema.horizon.words
        title = self.worded(variable).title
        if len(schema.classes) == 2 and list(map(meaning_of, sorted(schema.classes, key=name.__ne__))) == ["yes", "no"]:
            return title
        return f"{title} {name}" if schema.is_bare(name) else name

    @property
    def outcome(self) -> str:
        return self.name_of(self.target)

    @property
    def title(self) -> str:
        if self.is_about_one_class:
            return tr("{outcome}: how likely?", outcome=capitalized(self.outcome))
        name = self.wording.outcome or self.worded(self.card.schema.variables[-1]).title
        return tr("{name}: which is likeliest?", name=capitalized(name))

    def side_text(self, is_above: bool) -> str:
        """Where a decided case stands, and the author's advice."""
        if threshold := 100 * (self.deciding.threshold or 0):
            above = tr("Above the threshold of {threshold:g}%.", threshold=threshold)
            side = above if is_above else tr("Below the threshold of {threshold:g}%.", threshold=threshold)
        elif not self.is_about_one_class:
            side = ""
        elif self.deciding.costs:
            side = tr("Given the costs, take it as a yes.") if is_above else tr("Given the costs, take it as a no.")
        else:
            side = tr("More likely than not.") if is_above else tr("Less likely than not.")
        return f"{side} {self.wording.above if is_above else self.wording.below}".strip()

    @property
    def fields(self) -> list[Variable]:
        """What a hand-out asks for, with only the categories that may be named."""
        card = self.card
        attributes = card.schema.attributes
        named_ones = {each.name: without_rare_states(card, attributes.index(each)) for each in used_attributes(card)}
        return [
            named_ones[field.name] if field in attributes else as_read_by_formulas(field, set())
            for field in card.schema.fields_for(used_attributes(card))
        ]

    def check_wording(self) -> None:
        schema = self.card.schema
        known = {each.name: each for each in (*schema.fields, *schema.variables)}
        wording = self.wording
        if unknown := [name for name in (*wording.fields, *wording.units, *wording.codes) if name not in known]:
            raise RocError(
                tr("There is no field {unknown}, only {known}.", unknown=named(unknown), known=named(known, 20))
            )
        for name, codes in wording.codes.items():
            if unknown := [code for code in codes if code not in known[name].states]:
                text = tr(
                    "{name} has no value {unknown}, only {known}.",
                    name=quoted(name),
                    unknown=named(unknown),
                    known=named(known[name].states, 20),
                )
                raise RocError(text)

    def raw_codes(self) -> list[Note]:
        """A warning of the categories that a stranger would see as bare numbers."""
        outcome = [] if self.is_about_one_class else [self.card.schema.variables[-1]]
        coded = [each.name for each in (*self.fields, *outcome) if has_codes(self.worded(each))]
        text = tr(
            "The calculator shows bare numbers for {fields}. If those are codes, say what they mean.",
            fields=named(coded),
        )
        return [Note(text, Remedy(Action.NAME_CODES), warning=True)] if coded else []

    def whom_it_is_for(self) -> list[str]:
        steps = self.card.schema.filters
        conditions = [step.formula.text for step in steps if isinstance(step, Where)]
        conditions += [
            tr("{column} is {values}", column=step.column, values=listed(step.values, 9, "or"))
            for step in steps
            if isinstance(step, KeepRows) and any(step.values)
        ]
        limit = (
            tr("It is only for cases in which {conditions}.", conditions=listed(conditions, 20)) if conditions else ""
        )
        return list(filter(None, (self.usage.note, limit)))

    def origin(self) -> str:
        counts = self.card.census
        share = percent(counts.classes[self.target] / counts.classes[:-1].sum(), 0)
        learned = tr_n(
            "It was learned from {count} case, of which {share} had that outcome.",
            "It was learned from {count} cases, of which {share} had that outcome.",
            counts.cases,
            share=share,
        )
        if not self.is_about_one_class:
            learned = tr_n("It was learned from {count} case.", "It was learned from {count} cases.", counts.cases)
        if left_out := self.card.schema.without_outcome:
            learned += " " + tr_n(
                "Another {count} had no outcome, and was left out.",
                "Another {count} had no outcome, and were left out.",
                left_out,
            )
        return " ".join([learned, *self.adaptations])

    def validation(self) -> list[str]:
        if (known := self.usage.validated) is None:
            return [*self.trials] or [tr("It has not been validated.")]
        is_of_the_target = self.deciding.positive == self.card.schema.classes[self.target]

        def figures(titles: dict[str, Later]) -> str:
            shown = (key for key in titles if key in known.measures and (key == "auc" or is_of_the_target))
            return listed(titles[key](figure=known.text(key)) for key in shown)

        measures = figures(_MEASURES) or tr("no AUC")
        sentences = [
            tr_n(
                "In a cross-validation on {count} case, with 95% intervals: {measures}.",
                "In a cross-validation on {count} cases, with 95% intervals: {measures}.",
                known.cases,
                measures=measures,
            )
        ]
        if under_the_rule := figures(_UNDER_THE_RULE):
            sentences.append(self._under_the_rule(under_the_rule))
        return list(filter(None, [*sentences, be_wary(known.cautions), *self.trials]))

    def _under_the_rule(self, measures: str) -> str:
        if threshold := self.deciding.threshold:
            return tr(
                "At a threshold of {threshold:g}%, on all of them: {measures}.",
                threshold=100 * threshold,
                measures=measures,
            )
        if self.deciding.costs:
            return tr("By the costs, on all of them: {measures}.", measures=measures)
        return tr("Answering the likeliest outcome, on all of them: {measures}.", measures=measures)

    def closing(self) -> str:
        no_device = tr("This is no approved medical device. It supports a judgement, and does not replace one.")
        return f"{no_device} " + tr("Made by RoC {version} on {date}.", version=__version__, date=date.today())


def has_codes(variable: Variable) -> bool:
    return bool(variable.labels) and all(label.lstrip("-").isdigit() for label in variable.labels)
