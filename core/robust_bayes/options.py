"""The options, in their groups. Programs depend on the names, flags and defaults: add to them, and change none."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

from .classifier_kinds import KINDS, Binning, ClassifierKind, KindName, Trend
from .declaring import Options, changed, check_range, option
from .errors import RocError
from .limits import MAX_BINS, MAX_STATES
from .messages import Later, tr
from .phrases import listed, quoted

Kind = Literal["nominal", "ordinal", "continuous", "ignored"]
Copies = Literal["keep", "drop", "together"]
Gaps = Literal["unknown", "random", "state"]
DecimalMark = Literal[".", ","]
Rule = Literal["stochastic", "weak", "pairwise"]
Propagation = Literal["joint", "iterative"]
Imputation = Literal["mean", "em", "averaged", "ensemble"]
DetectorKind = Literal["svm", "neighbours"]

SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}
RULE_NAMES = {
    "stochastic": Later("stochastic dominance"),
    "weak": Later("weak dominance"),
    "pairwise": Later("pairwise dominance"),
}
FIRST_COPY = "first copy"  # the column that numbers the distinct rows, where copies are kept together
_SEEDS = (0, 2**32 - 1)
_COST_LIMITS = (-(10**12), 10**12)


@dataclass(frozen=True, kw_only=True)
class ReadOptions(Options):
    """How a file is laid out. What is None is guessed."""

    encoding: str | None = option(None, Later("encoding"), "such as utf-8 or cp1250", metavar="NAME")
    separator: str | None = option(None, Later("separator"), "a character, or a word such as tab", words=SEPARATORS)
    decimal: DecimalMark | None = option(None, Later("decimal mark"))
    header: bool | None = option(None, Later("header"), "whether the first row holds names")
    sheet: str | None = option(None, Later("sheet"), "its name or number")
    title_rows: int | None = option(None, Later("number of title rows"), "not counting empty ones", limits=(0, 1000))
    header_rows: int | None = option(
        None, Later("number of header rows"), "later ones give labels or units", limits=(1, 20)
    )
    visible_rows: bool = option(
        False, Later("visible rows only"), "leave out those that a workbook hides or strikes through"
    )
    footer_rows: int | None = option(None, Later("number of footer rows"), "not counting empty ones", limits=(0, 100))
    skip_bad_rows: bool = option(False, Later("skip bad rows"), "those with too few or too many fields")

    def _check(self) -> None:
        if self.separator is not None:
            mark = {**SEPARATORS, "\\t": "\t"}.get(self.separator, self.separator)
            if len(mark) != 1 or not mark.isascii() or mark in '"\r\n\0':
                names = listed(SEPARATORS)
                raise RocError(tr("The separator must be one plain character, or one of {names}.", names=names))
            object.__setattr__(self, "separator", mark)
        if self.encoding is not None:
            try:
                "a".encode(self.encoding)
            except (LookupError, ValueError):
                text = tr("There is no encoding {name}; try utf-8 or cp1252.", name=quoted(self.encoding))
                raise RocError(text) from None


@dataclass(frozen=True, kw_only=True)
class ColumnOptions(Options):
    """The choices for one column. What is None is guessed, or follows the file's default."""

    kind: Kind | None = option(None, Later("kind"), switches={"ignored": "ignore"})
    bins: int | None = option(None, Later("number of bins"), limits=(1, MAX_BINS), flag="column-bins")
    binning: Binning | None = option(None, Later("binning"), flag="column-binning")
    cut_points: tuple[float, ...] | None = option(None, Later("cut points"), "your own", metavar="A,B")
    missing: tuple[str, ...] = option((), Later("code for a gap"), "without COL=, for every column", metavar="CODE")
    not_missing: tuple[str, ...] = option((), Later("marker that is a real value"), "such as NA", metavar="CODE")
    exact: bool = option(False, Later("exact spellings"), "tell apart those that differ in case or padding")
    renames: Mapping[str, str] = option(
        {}, Later("new name"), "states renamed alike merge", flag="rename", metavar="OLD NEW"
    )
    gaps: Gaps = option(
        "unknown", Later("gaps"), flag=None, switches={"random": "missing-at-random", "state": "gap-as-state"}
    )
    name: str = option("", Later("new name"), flag="column-name", metavar="NAME")
    label: str = option("", Later("label"), "shown in tables, plots and reports")
    unit: str = option("", Later("unit"), "cells that name another are converted to it")
    order: tuple[str, ...] = option((), Later("order of the states"), "name each in turn", metavar="STATE")
    merge_synonyms: bool = option(False, Later("merge synonyms"), "such as yes, y, 1 and TRUE")
    blank_means_no: bool = option(False, Later("blank means no"), "as for a tick box")
    split: str = option("", Later("separator of options"), "make a column for each option", metavar="MARK")
    answer_to: str = option("", Later("question"), "the tick boxes of one question become one variable", metavar="NAME")
    years_until: str = option("", Later("years until"), "make a column of the years up to another column, or to a date")
    keep_rows: tuple[str, ...] = option(
        (), Later("rows to keep"), "those with this value; COL= for blank", metavar="VALUE"
    )
    two_numbers: bool = option(False, Later("two numbers"), "make a column for each number of a cell such as 120/80")
    duration: bool = option(False, Later("length of time"), "make a column of the seconds in a cell such as 9:45")
    unopened_form: bool = option(
        False, Later("status of a form"), "if the form was never opened, its tick boxes are gaps"
    )
    not_a_leak: bool = option(False, Later("not a leak"), "it is known before the outcome")

    def _check(self) -> None:
        if self.cut_points is not None:
            check_range(tr("number of cut points"), len(self.cut_points), 1, MAX_BINS - 1)
            if not all(map(math.isfinite, self.cut_points)):
                raise RocError(tr("Cut points must be finite numbers."))
        if not all(name.strip() for name in self.renames.values()):
            raise RocError(tr("A state cannot be given an empty name."))


@dataclass(frozen=True, kw_only=True)
class VariableOptions(Options):
    """How columns become variables."""

    ordinal_max: int = option(
        10, Later("ordinal threshold"), "most distinct numbers of an ordinal", limits=(0, MAX_STATES)
    )
    bins: int = option(10, Later("number of bins"), limits=(1, MAX_BINS))
    binning: Binning | None = option(None, Later("binning"), "by default the classifier's own")
    missing: tuple[str, ...] = option((), Later("code for a gap"), flag=None)
    count: str | None = option(None, Later("count"), "the number of cases that each row stands for", metavar="COL")
    weight: str | None = option(None, Later("weight"), "each case's sampling weight, at any scale", metavar="COL")
    follow_up: str | None = option(
        None, Later("follow-up"), "the time, or date, at which the class was seen", metavar="COL"
    )
    since: str | None = option(
        None, Later("start of follow-up"), "if the follow-up is a date, the first date", metavar="COL"
    )
    horizon: float | None = option(
        None, Later("horizon"), "predict the event by this time; days for dates", limits=(1e-9, 10**15), metavar="T"
    )
    censored: tuple[str, ...] = option((), Later("censored"), "a class that means no event so far", metavar="VALUE")
    event: str | None = option(None, Later("event"), "by default the positive class", metavar="VALUE")
    competing: tuple[str, ...] = option(
        (), Later("competing"), "a class that means another event first", metavar="VALUE"
    )
    columns: Mapping[str, ColumnOptions] = option({}, Later("columns"), flag=None)
    derive: Mapping[str, str] = option({}, Later("new variables"), 'such as "bmi = kg / m^2"', metavar="NAME FORMULA")
    where: tuple[str, ...] = option((), Later("rows to use"), 'a condition, such as "age >= 18"', metavar="FORMULA")
    hold_out: str | None = option(
        None, Later("held-out rows"), "a condition; they are kept for testing", metavar="FORMULA"
    )
    copies: Copies = option("keep", Later("copies of a row"), "drop them, or keep them together in one fold")

    def _check(self) -> None:
        derive = {" ".join(name.split()): formula.strip() for name, formula in self.derive.items()}
        if any(not name or "=" in name for name in derive):
            raise RocError(tr('A new variable needs a name without "=", as in "years = days / 365.25".'))
        object.__setattr__(self, "derive", derive)

    def for_classifier(self, kind: ClassifierKind) -> "VariableOptions":
        """With the classifier's own binning, unless another was asked for. Its own bins do not go by a number."""
        if self.binning:
            return self
        has_a_number = kind.is_fitted and self.bins != VariableOptions.bins
        return replace(self, binning="equal-frequency" if has_a_number else kind.binning)

    @property
    def usual_binning(self) -> Binning:
        return self.binning or "equal-width"

    def without_horizon(self) -> "VariableOptions":
        return replace(self, follow_up=None, since=None, horizon=None, censored=(), event=None, competing=())

    @property
    def smooth_columns(self) -> list[str]:
        return [name for name, column in self.columns.items() if column.binning == "smooth"]

    @cached_property
    def _keys(self) -> dict[str, str]:
        """Map each renamed column to its original name, which keys its options."""
        return {column.name: key for key, column in self.columns.items() if column.name}

    def name_of(self, key: str) -> str:
        return self.columns.get(key, _PLAIN_COLUMN).name or key

    def column(self, name: str) -> ColumnOptions:
        return self.columns.get(self._keys.get(name, name), _PLAIN_COLUMN)

    def with_column(self, name: str, /, **changes: Any) -> "VariableOptions":
        column = replace(self.column(name), **changes)
        name = self._keys.get(name, name)
        columns = {**self.columns, name: replace(column, name="") if column.name == name else column}
        if columns[name] == _PLAIN_COLUMN:
            del columns[name]
        return replace(self, columns=columns)

    def with_codes(self, name: str, which: str, codes: tuple[str, ...]) -> "VariableOptions":
        """Add `codes` to a column's `missing` or `not_missing`."""
        known = getattr(self.column(name), which)
        return self.with_column(name, **{which: tuple(dict.fromkeys((*known, *codes)))})


_PLAIN_COLUMN = ColumnOptions()


@dataclass(frozen=True, kw_only=True)
class ClassifierOptions(Options):
    """Which classifier is learned, and how."""

    classifier: KindName = option(
        "paper", Later("classifier"), "all but the paper's bring their own bins and precision"
    )
    caution: float = option(
        0.05, Later("caution"), "how much an attribute's gaps count against it", limits=(0, 1), metavar="L"
    )
    gaps_as_evidence: bool = option(False, Later("gaps as evidence"), "also learn from whether each value is missing")
    pairs: int = option(
        12, Later("most pairs"), "that the flexible classifier may use; 0 for curves alone", limits=(0, 40)
    )
    most_attributes: int | None = option(
        None, Later("most attributes"), "select forward; by default all, or 6 for points", limits=(1, 100), metavar="K"
    )
    always_use: tuple[str, ...] = option(
        (), Later("always used"), "an attribute to keep, whatever selection or its gaps say", metavar="COL"
    )
    shape: Mapping[str, Trend] = option(
        {}, Later("shape"), "of the risk of the positive class", metavar="COL rising|falling|straight"
    )
    updatable: bool = option(
        False, Later("updatable"), "save the totals that 'roc update' needs; they tell of participants"
    )

    def _check(self) -> None:
        for declared, _ in changed(self):
            if declared.name not in {"classifier", *self.kind.options}:
                owners = listed(kind.title() for kind in KINDS.values() if declared.name in kind.options)
                text = Later("The option {name} belongs to {classifiers}, not to {classifier}.")
                raise RocError(text(name=quoted(declared.title()), classifiers=owners, classifier=self.kind.title()))

    @property
    def kind(self) -> ClassifierKind:
        return KINDS[self.classifier]

    def of_kind(self, name: KindName) -> "ClassifierOptions":
        """Those of these options that another kind takes."""
        return ClassifierOptions(classifier=name, **{each: getattr(self, each) for each in KINDS[name].options})

    @property
    def selects(self) -> int | None:
        """The most attributes to select, if there is a selection."""
        return self.most_attributes or self.kind.selects


@dataclass(frozen=True, kw_only=True)
class Priors(Options):
    """What is believed before the data. Whatever is not given is uniform."""

    precision: float | None = option(None, Later("precision"), "imaginary cases behind the prior", metavar="ALPHA")
    classes: Mapping[str, float] = option(
        {}, Later("class prior"), "for every class", flag="class-prior", metavar="CLASS P"
    )
    conditionals: Mapping[str, Mapping[str, Mapping[str, float]]] = option(
        {},
        Later("prior p(state | class)"),
        "give all states",
        flag="conditional-prior",
        metavar="ATTRIBUTE CLASS STATE P",
    )

    def _check(self) -> None:
        if self.precision is not None and not 1e-9 <= self.precision <= 1e12:
            raise RocError(
                tr("The precision is {precision}, but must be positive, from 1e-9 to 1e12.", precision=self.precision)
            )


@dataclass(frozen=True, kw_only=True)
class DecisionOptions(Options):
    """How intervals become a decision. Costs replace the rule, as does a threshold for one class against the rest."""

    rule: Rule = option("stochastic", Later("rule"))
    propagation: Propagation = option("joint", Later("propagation"), "iterative has no guarantee beyond two classes")
    costs: Mapping[str, Mapping[str, float]] = option(
        {},
        Later("cost"),
        "by default 0 if right, else 1",
        limits=_COST_LIMITS,
        flag="cost",
        metavar="DECIDED TRUE COST",
    )
    threshold: float | None = option(None, Later("threshold"), "decide the positive class above it", metavar="P")
    positive: str | None = option(
        None, Later("positive class"), "the class of interest; by default the second", metavar="CLASS"
    )
    gap_bias: float | None = option(
        None, Later("gap bias"), "assume gaps at most G times as biased as chance", limits=(1, math.inf), metavar="G"
    )
    estimates: bool = option(
        False, Later("estimates"), "add the likeliest class, probabilities and tipping points, or a detector's p-values"
    )
    pending: bool = option(False, Later("pending"), "add whether each case's unknown values could change its answer")
    reasons: int = option(0, Later("number of reasons"), "add each case's strongest evidence, in words", limits=(0, 10))

    @property
    def rule_alone(self) -> "DecisionOptions":
        """Without the requests for further columns."""
        return replace(self, estimates=False, pending=False, reasons=0)

    @property
    def sets_a_rule(self) -> bool:
        return self.rule_alone != DecisionOptions()

    def _check(self) -> None:
        if self.gap_bias == math.inf:
            object.__setattr__(self, "gap_bias", None)
        if self.threshold is not None and not 0 < self.threshold < 1:
            raise RocError(tr("The threshold is {threshold}, but must lie between 0 and 1.", threshold=self.threshold))
        if self.threshold is not None and self.costs:
            raise RocError(tr("Give either a threshold or costs, not both."))
        if self.by_costs and self.rule != "stochastic":
            rule = RULE_NAMES[self.rule]()
            raise RocError(tr("Costs are a rule of their own, and cannot be joined to {rule}.", rule=rule))

    def with_rule(self, rule: Rule) -> "DecisionOptions":
        return replace(self, rule=rule, costs={}, threshold=None)

    def with_positive(self, name: str) -> "DecisionOptions":
        """Set the positive class, dropping a threshold that was set for another."""
        return self if name == self.positive else replace(self, positive=name, threshold=None)

    @property
    def classes_in_costs(self) -> set[str]:
        return {*self.costs, *(true for row in self.costs.values() for true in row)}

    @property
    def by_costs(self) -> bool:
        return bool(self.costs) or self.threshold is not None


@dataclass(frozen=True, kw_only=True)
class Wording(Options):
    """The author's words in a calculator, a card or a workbook. They change no answer."""

    outcome: str = option("", Later("name of the outcome"), flag="outcome-name")
    above: str = option("", Later("advice above the threshold"), flag="advice-above")
    below: str = option("", Later("advice below the threshold"), flag="advice-below")
    fields: Mapping[str, str] = option({}, Later("name of a field"), flag="field-name", metavar="COL TEXT")
    units: Mapping[str, str] = option({}, Later("unit of a field"), flag="field-unit", metavar="COL TEXT")
    codes: Mapping[str, Mapping[str, str]] = option(
        {}, Later("meaning of a code"), flag="code", metavar="COL VALUE TEXT"
    )


@dataclass(frozen=True, kw_only=True)
class FoldOptions(Options):
    """Repeated, stratified, seeded cross-validation."""

    folds: int = option(5, Later("number of folds"), limits=(2, 10**9))
    repeats: int = option(1, Later("number of repeats"), limits=(1, 1000))
    seed: int = option(0, Later("seed"), limits=_SEEDS)


@dataclass(frozen=True, kw_only=True)
class DetectorOptions(Options):
    """How a one-class detector is learned."""

    imputation: Imputation = option("ensemble", Later("imputation"), "'compare' runs all four unless one is named")
    imputations: int = option(5, Later("number of imputations"), limits=(1, 100))
    detector: DetectorKind = option("neighbours", Later("detector"), "--nu or --gamma alone selects the SVM")
    neighbours: int = option(10, Later("number of neighbours"), limits=(1, 1000))
    nu: float = option(0.05, Later("value of nu"), limits=(1e-6, 0.999))
    gamma: float | None = option(None, Later("value of gamma"), "by default 1 / columns", limits=(1e-12, 10**6))
    acceptance: float | None = option(
        0.95, Later("acceptance rate"), "none for the SVM's own boundary", limits=(0.01, 0.9999)
    )
    standardize: bool = option(True, Later("standardize"), "on unless --paper")
    seed: int = option(0, Later("seed"), limits=_SEEDS)

    def _check(self) -> None:
        if self.acceptance is None and self.detector != "svm":
            raise RocError(tr("The neighbour detector has no boundary of its own: give it an acceptance rate."))

    @classmethod
    def paper(cls, **changes: Any) -> "DetectorOptions":
        """The settings of Khan, Hoey and Lizotte: an SVM on unscaled values, uncalibrated."""
        return replace(cls(detector="svm", acceptance=None, standardize=False), **changes)


@dataclass(frozen=True, kw_only=True)
class ExperimentOptions(FoldOptions):
    """The comparison of imputation methods: folds, and the shares of entries to delete."""

    folds: int = option(10, Later("number of folds"), limits=(2, 10**9))
    repeats: int = option(10, Later("number of repeats"), limits=(1, 1000))
    missingness: tuple[float, ...] = option((0.0, 0.1, 0.2, 0.3, 0.4, 0.5), Later("deletion rate"), limits=(0, 0.95))

    def _check(self) -> None:
        check_range(tr("number of deletion rates"), len(self.missingness), 1, 100)
