"""What a hand-out says of its classifier: whom it is for, what it was learned from, and how it did."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from ..cautions import be_wary
from ..errors import Action, Note, Remedy, RocError
from ..evaluation import Usage, rule_in_a_phrase, target_of
from ..options import DecisionOptions, Wording
from ..phrases import capitalized, counted, listed, named, percent, quoted
from ..scorecards import Scorecard, used_attributes, without_rare_states
from ..scorecards.disclosure import as_read_by_formulas
from ..variables import KeepRows, Variable, Where
from ..variables.columns.vocabulary import meaning_of
from ..version import __version__

NO_DEVICE = "This is no approved medical device. It supports a judgement, and does not replace one."
_MEASURES = {"auc": "AUC", "observed_over_expected": "observed over expected"}
_UNDER_THE_RULE = {"overall_sensitivity": "sensitivity", "overall_specificity": "specificity"}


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
            return f"{capitalized(self.outcome)}: how likely?"
        name = self.wording.outcome or self.worded(self.card.schema.variables[-1]).title
        return f"{capitalized(name)}: which is likeliest?"

    def side_text(self, is_above: bool) -> str:
        """Where a decided case stands, and the author's advice."""
        threshold = f"{100 * (self.deciding.threshold or 0):g}%"
        if self.deciding.threshold:
            side = f"Above the threshold of {threshold}." if is_above else f"Below the threshold of {threshold}."
        elif not self.is_about_one_class:
            side = ""
        elif self.deciding.costs:
            side = "Given the costs, take it as a yes." if is_above else "Given the costs, take it as a no."
        else:
            side = "More likely than not." if is_above else "Less likely than not."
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
            raise RocError(f"There is no field {named(unknown)}, only {named(known, 20)}.")
        for name, codes in wording.codes.items():
            if unknown := [code for code in codes if code not in known[name].states]:
                raise RocError(f"{quoted(name)} has no value {named(unknown)}, only {named(known[name].states, 20)}.")

    def raw_codes(self) -> list[Note]:
        """A warning of the categories that a stranger would see as bare numbers."""
        outcome = [] if self.is_about_one_class else [self.card.schema.variables[-1]]
        coded = [each.name for each in (*self.fields, *outcome) if has_codes(self.worded(each))]
        text = f"The calculator shows bare numbers for {named(coded)}. If those are codes, say what they mean."
        return [Note(text, Remedy(Action.NAME_CODES), warning=True)] if coded else []

    def whom_it_is_for(self) -> list[str]:
        steps = self.card.schema.filters
        conditions = [step.formula.text for step in steps if isinstance(step, Where)]
        conditions += [
            f"{step.column} is {listed(step.values, 9, 'or')}"
            for step in steps
            if isinstance(step, KeepRows) and any(step.values)
        ]
        limit = f"It is only for cases in which {listed(conditions, 20)}." if conditions else ""
        return list(filter(None, (self.usage.note, limit)))

    def origin(self) -> str:
        counts = self.card.census
        share = percent(counts.classes[self.target] / counts.classes[:-1].sum(), 0)
        learned = f"It was learned from {counted(counts.cases, 'case')}, of which {share} had that outcome."
        if not self.is_about_one_class:
            learned = f"It was learned from {counted(counts.cases, 'case')}."
        if left_out := self.card.schema.without_outcome:
            learned += f" Another {left_out:,} had no outcome, and were left out."
        return " ".join([learned, *self.adaptations])

    def validation(self) -> list[str]:
        if (known := self.usage.validated) is None:
            return [*self.trials] or ["It has not been validated."]
        is_of_the_target = self.deciding.positive == self.card.schema.classes[self.target]

        def figures(titles: dict[str, str]) -> str:
            shown = (key for key in titles if key in known.measures and (key == "auc" or is_of_the_target))
            return listed(f"{titles[key]} {known.text(key)}" for key in shown)

        measures = figures(_MEASURES) or "no AUC"
        sentences = [f"In a cross-validation on {counted(known.cases, 'case')}, with 95% intervals: {measures}."]
        if under_the_rule := figures(_UNDER_THE_RULE):
            sentences.append(f"{rule_in_a_phrase(self.deciding)}, on all of them: {under_the_rule}.")
        return list(filter(None, [*sentences, be_wary(known.cautions), *self.trials]))

    def closing(self) -> str:
        return f"{NO_DEVICE} Made by RoC {__version__} on {date.today()}."


def has_codes(variable: Variable) -> bool:
    return bool(variable.labels) and all(label.lstrip("-").isdigit() for label in variable.labels)
