"""Every choice that the user can make, as frozen plain data with its defaults."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, get_args

from .errors import RocError
from .limits import MAX_BINS, MAX_STATES
from .option_types import as_type
from .phrases import listed, quoted

Kind = Literal["nominal", "ordinal", "continuous", "ignored"]
Binning = Literal["equal-width", "equal-frequency", "mdl"]
Gaps = Literal["unknown", "random", "state"]
DecimalMark = Literal[".", ","]
Rule = Literal["stochastic", "weak", "pairwise"]
Propagation = Literal["joint", "iterative"]
Imputation = Literal["mean", "em", "averaged", "ensemble"]
DetectorKind = Literal["svm", "neighbours"]

SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}


def _check_choice(name: str, value: object, choices: object) -> None:
    if value is not None and value not in get_args(choices):
        raise RocError(f"The {name} is {value!r}, but must be one of {listed(get_args(choices))}.")


def _check_range(name: str, value: float | None, least: float, most: float) -> None:
    if value is not None and not least <= value <= most:
        raise RocError(f"The {name} is {value}, but must be from {least:,} to {most:,}.")


class _Options:
    def __post_init__(self) -> None:
        for item in fields(self):  # type: ignore[arg-type]
            object.__setattr__(self, item.name, as_type(item.type, getattr(self, item.name), item.name))
        self._check()

    def _check(self) -> None:
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True)
class ReadOptions(_Options):
    """How a file is laid out. What is None is guessed."""

    encoding: str | None = None
    separator: str | None = None
    decimal: DecimalMark | None = None
    header: bool | None = None
    sheet: str | None = None
    title_rows: int | None = None
    footer_rows: int | None = None
    skip_bad_rows: bool = False

    def _check(self) -> None:
        _check_choice("decimal mark", self.decimal, DecimalMark)
        _check_range("number of title rows", self.title_rows, 0, 1000)
        _check_range("number of footer rows", self.footer_rows, 0, 100)
        if self.separator is not None:
            mark = {**SEPARATORS, "\\t": "\t"}.get(self.separator, self.separator)
            if len(mark) != 1 or not mark.isascii() or mark in '"\r\n\0':
                raise RocError(f"The separator must be one plain character, or one of {listed(SEPARATORS)}.")
            object.__setattr__(self, "separator", mark)
        if self.encoding is not None:
            try:
                "a".encode(self.encoding)
            except (LookupError, ValueError):
                raise RocError(f"There is no encoding {quoted(self.encoding)}; try utf-8 or cp1252.") from None


@dataclass(frozen=True, kw_only=True)
class ColumnOptions(_Options):
    """The choices for one column. What is None is guessed, or follows the file's default."""

    kind: Kind | None = None
    bins: int | None = None
    binning: Binning | None = None
    cut_points: tuple[float, ...] | None = None
    missing: tuple[str, ...] = ()
    not_missing: tuple[str, ...] = ()
    exact: bool = False
    renames: Mapping[str, str] = field(default_factory=dict)
    gaps: Gaps = "unknown"

    def _check(self) -> None:
        _check_choice("kind", self.kind, Kind)
        _check_choice("binning", self.binning, Binning)
        _check_choice("treatment of gaps", self.gaps, Gaps)
        _check_range("number of bins", self.bins, 1, MAX_BINS)
        if self.cut_points is not None:
            _check_range("number of cut points", len(self.cut_points), 1, MAX_BINS - 1)
            if not all(map(math.isfinite, self.cut_points)):
                raise RocError("Cut points must be finite numbers.")
        if not all(name.strip() for name in self.renames.values()):
            raise RocError("A state cannot be given an empty name.")


@dataclass(frozen=True, kw_only=True)
class VariableOptions(_Options):
    """How columns become variables."""

    ordinal_max: int = 10
    bins: int = 10
    binning: Binning = "equal-width"
    missing: tuple[str, ...] = ()
    columns: Mapping[str, ColumnOptions] = field(default_factory=dict)

    def _check(self) -> None:
        _check_range("ordinal threshold", self.ordinal_max, 0, MAX_STATES)
        _check_range("number of bins", self.bins, 1, MAX_BINS)
        _check_choice("binning", self.binning, Binning)

    def column(self, name: str) -> ColumnOptions:
        return self.columns.get(name, _PLAIN_COLUMN)

    def with_column(self, name: str, **changes: Any) -> "VariableOptions":
        columns = {**self.columns, name: replace(self.column(name), **changes)}
        if columns[name] == _PLAIN_COLUMN:
            del columns[name]
        return replace(self, columns=columns)

    def with_codes(self, name: str, which: str, codes: tuple[str, ...]) -> "VariableOptions":
        """Add `codes` to a column's `missing` or `not_missing`."""
        known = getattr(self.column(name), which)
        return self.with_column(name, **{which: tuple(dict.fromkeys((*known, *codes)))})


_PLAIN_COLUMN = ColumnOptions()


@dataclass(frozen=True, kw_only=True)
class Priors(_Options):
    """What is believed before the data. Whatever is not given is uniform.

    `conditionals[attribute][class][state]` is the prior p(state | class).
    """

    precision: float | None = None
    classes: Mapping[str, float] = field(default_factory=dict)
    conditionals: Mapping[str, Mapping[str, Mapping[str, float]]] = field(default_factory=dict)

    def _check(self) -> None:
        if self.precision is not None and not 1e-9 <= self.precision <= 1e12:
            raise RocError(f"The precision is {self.precision}, but must be positive, from 1e-9 to 1e12.")


@dataclass(frozen=True, kw_only=True)
class DecisionOptions(_Options):
    """How intervals become a decision.

    `costs[decided][true]` replaces the rule; a cost left out is 0 when right and 1 when wrong.
    `threshold` is its two-class form: decide `positive` above that probability.
    """

    rule: Rule = "stochastic"
    propagation: Propagation = "joint"
    costs: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    threshold: float | None = None
    positive: str | None = None

    def _check(self) -> None:
        _check_choice("rule", self.rule, Rule)
        _check_choice("propagation", self.propagation, Propagation)
        if self.threshold is not None and not 0 < self.threshold < 1:
            raise RocError(f"The threshold is {self.threshold}, but must lie between 0 and 1.")
        if self.positive is not None and self.threshold is None:
            raise RocError("A positive class needs a threshold, above which it is decided.")
        if self.threshold is not None and self.costs:
            raise RocError("Give either a threshold or costs, not both.")
        if self.by_costs and self.rule != "stochastic":
            raise RocError(f"Costs are a rule of their own, and cannot be joined to {self.rule} dominance.")
        for row in self.costs.values():
            for cost in row.values():
                _check_range("cost", cost, -(10**12), 10**12)

    @property
    def by_costs(self) -> bool:
        return bool(self.costs) or self.threshold is not None


@dataclass(frozen=True, kw_only=True)
class FoldOptions(_Options):
    """Repeated, stratified, seeded cross-validation."""

    folds: int = 5
    repeats: int = 1
    seed: int = 0

    def _check(self) -> None:
        _check_range("number of folds", self.folds, 2, 10**9)
        _check_range("number of repeats", self.repeats, 1, 1000)
        _check_range("seed", self.seed, 0, 2**32 - 1)


@dataclass(frozen=True, kw_only=True)
class DetectorOptions(_Options):
    """How a one-class detector is learned. With no `acceptance`, the SVM's own boundary decides."""

    imputation: Imputation = "ensemble"
    imputations: int = 5
    detector: DetectorKind = "neighbours"
    neighbours: int = 10
    nu: float = 0.05
    gamma: float | None = None
    acceptance: float | None = 0.95
    standardize: bool = True
    seed: int = 0

    def _check(self) -> None:
        _check_choice("imputation", self.imputation, Imputation)
        _check_choice("detector", self.detector, DetectorKind)
        _check_range("number of imputations", self.imputations, 1, 100)
        _check_range("number of neighbours", self.neighbours, 1, 1000)
        _check_range("value of nu", self.nu, 1e-6, 0.999)
        _check_range("value of gamma", self.gamma, 1e-12, 10**6)
        _check_range("acceptance rate", self.acceptance, 0.01, 0.9999)
        _check_range("seed", self.seed, 0, 2**32 - 1)
        if self.acceptance is None and self.detector != "svm":
            raise RocError("The neighbour detector has no boundary of its own: give it an acceptance rate.")

    @classmethod
    def paper(cls, **changes: Any) -> "DetectorOptions":
        """The settings of Khan, Hoey and Lizotte: an SVM on unscaled values, uncalibrated."""
        return replace(cls(detector="svm", acceptance=None, standardize=False), **changes)


@dataclass(frozen=True, kw_only=True)
class ExperimentOptions(FoldOptions):
    """The comparison of imputation methods: folds, and the shares of entries to delete."""

    folds: int = 10
    repeats: int = 10
    missingness: tuple[float, ...] = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5)

    def _check(self) -> None:
        super()._check()
        _check_range("number of deletion rates", len(self.missingness), 1, 100)
        for rate in self.missingness:
            _check_range("deletion rate", rate, 0, 0.95)
