"""What a hand-out says of its classifier: whom it is for, what it was learned from, and how it did."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from ..cautions import be_wary
from ..evaluation import Usage, rule_in_a_phrase, target_of
from ..options import DecisionOptions
from ..phrases import counted, listed, percent
from ..scorecards import Scorecard, outcome_text
from ..variables import KeepRows, Where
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
    def outcome(self) -> str:
        return outcome_text(self.card, self.target)

    @property
    def title(self) -> str:
        return f"Risk of {self.outcome}"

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
        learned = f"It was learned from {counted(counts.cases, 'case')}, in which that risk was {share}."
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
