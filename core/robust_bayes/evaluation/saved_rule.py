"""The rule, cross-validation results and note that are saved with a classifier for daily use."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any, NamedTuple

from ..answers import Json
from ..cautions import OF_THE_RULE, Caution, be_wary
from ..decisions import rule_text
from ..messages import Later, tr, tr_n
from ..options import DecisionOptions, Wording
from ..phrases import one_line, quoted, with_commas, with_interval
from ..reports import Block, Facts, Paragraph
from ..variables import usual_positive
from .metrics.confidence_intervals import Interval
from .validation.cross_validation import Validation
from .wording.measure_tables import MEASURES, rule_facts

_WITHOUT_A_RULE = ("auc", "overall_accuracy", "brier", "log_loss")
_IN_BRIEF = {
    "auc": Later("AUC {figure}"),
    "overall_sensitivity": Later("sensitivity {figure}"),
    "overall_specificity": Later("specificity {figure}"),
    "coverage": Later("decided {figure}"),
}


class Validated(NamedTuple):
    """Saved cross-validation results, by JSON key."""

    cases: int
    folds: int
    repeats: int
    measures: Mapping[str, float]
    intervals: Mapping[str, Interval]
    cautions: tuple[Caution, ...] = ()

    @classmethod
    def of(cls, validation: Validation) -> "Validated":
        performance = validation.performance
        folds = validation.folds
        measures = {name: float(value) for name, value in performance.values.items() if value is not None}
        intervals = {name: (float(low), float(high)) for name, (low, high) in performance.intervals.items()}
        cautions = tuple(validation.cautions or validation.verdict().cautions)
        return cls(round(validation.scores[0].cases), folds.folds, folds.repeats, measures, intervals, cautions)

    def only(self, *names: str) -> "Validated":
        """With these measures, and the cautions that hold under any rule."""
        return self._replace(
            measures={name: value for name, value in self.measures.items() if name in names},
            intervals={name: ends for name, ends in self.intervals.items() if name in names},
            cautions=tuple(caution for caution in self.cautions if caution.kind not in OF_THE_RULE),
        )

    def text(self, name: str) -> str:
        return with_interval(self.measures[name], self.intervals.get(name), MEASURES[name][1])


class Usage(NamedTuple):
    deciding: DecisionOptions
    note: str = ""
    validated: Validated | None = None
    wording: Wording = Wording()

    @classmethod
    def of(cls, deciding: DecisionOptions, classes: tuple[str, ...], note: str, validated: Validated | None) -> "Usage":
        positive = deciding.positive or (classes[usual_positive(classes)] if len(classes) == 2 else None)
        return cls(replace(deciding.rule_alone, positive=positive), note.strip(), validated)

    def validated_under(self, deciding: DecisionOptions) -> Validated | None:
        """Returns the saved results that hold under this rule; another rule keeps only the rule-free measures."""
        if (known := self.validated) is None or deciding == self.deciding:
            return known
        return known.only(*_WITHOUT_A_RULE)

    def overridden(self, class_count: int, /, **given: Any) -> DecisionOptions:
        """The saved way to decide, but for these options. A rule, costs and a threshold replace one another."""
        deciding = self.deciding
        if given.keys() & {"rule", "costs", "threshold"}:
            deciding = deciding.with_rule("stochastic")
        if deciding.threshold and given.get("positive", deciding.positive) != deciding.positive:
            # Of two classes, the same decisions are seen from the other. Of more, the threshold was for another.
            deciding = replace(deciding, threshold=1 - deciding.threshold if class_count == 2 else None)
        return replace(deciding, **given)

    def in_a_line(self) -> str:
        positive = self.deciding.positive
        rule = one_line(rule_text(self.deciding))
        line = tr("Saved rule: {rule}.", rule=rule)
        if positive and not self.deciding.threshold:
            line = tr("Saved rule: {rule}; class of interest {outcome}.", rule=rule, outcome=quoted(positive))
        if (known := self.validated) is None:
            return f"{line} {tr('It was saved without a cross-validation.')}"
        shown = (name for name in _IN_BRIEF if name in known.measures and (positive or name in ("auc", "coverage")))
        measures = with_commas(_IN_BRIEF[name](figure=known.text(name)) for name in shown)
        text = tr_n(
            "Cross-validated on {count} case: {measures}.",
            "Cross-validated on {count} cases: {measures}.",
            known.cases,
            measures=measures,
        )
        return f"{line} {text} {be_wary(known.cautions)}".strip()

    def report(self) -> list[Block]:
        facts = [(tr("About it"), self.note)] if self.note else []
        facts += rule_facts(self.deciding)
        facts += [(tr("Class of interest"), self.deciding.positive)] if self.deciding.positive else []
        if known := self.validated:
            design = tr_n(
                "{repeats} × {folds} folds of {count} case; 95% CIs in brackets",
                "{repeats} × {folds} folds of {count} cases; 95% CIs in brackets",
                known.cases,
                repeats=known.repeats,
                folds=known.folds,
            )
            facts.append((tr("Cross-validation"), design))
            facts += [(title(), known.text(name)) for name, (title, _) in MEASURES.items() if name in known.measures]
        wary = [Paragraph(be_wary(known.cautions))] if known and known.cautions else []
        return [Facts(facts, title=tr("Saved with the classifier")), *wary]

    def figures(self) -> Json:
        deciding = asdict(self.deciding)
        del deciding["estimates"], deciding["pending"], deciding["reasons"]
        known = self.validated
        validated = known and known._asdict() | {"cautions": [caution.clause for caution in known.cautions]}
        return {"usage": {"deciding": deciding, "note": self.note, "validated": validated}}
