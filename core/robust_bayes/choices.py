"""Everything that the user has chosen, and the questions that they can put to a model."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from . import options
from .classifier_kinds import KINDS, KindName
from .declaring import Options, option
from .errors import Action, Remedy, RocError
from .messages import Later, tr

COLUMN_LISTS = ("subgroups", "compare", "added_value", "site", "table_columns")  # fields of `Choices`
TABLE_ONE = ("table_columns", "table_by", "table_p")
RECOMMENDED_GAP_BIAS = 3.0  # where the wizard starts; commands and the API assume nothing


@dataclass(frozen=True)
class Mending:
    """What makes a file fit a model: its column for a variable, a formula for a column, and new values for old.

    With `same_source`, the user says that the file comes from where an earlier one did, and is to be mended alike.
    """

    mapping: Mapping[str, str] = field(default_factory=dict)
    convert: Mapping[str, str] = field(default_factory=dict)
    recode: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    same_source: bool = False


@dataclass(frozen=True)
class CaseFile:
    """`mapping` names the file's column for a variable ("" for none); `missing` adds codes ("" for all)."""

    path: str
    reading: options.ReadOptions = field(default_factory=options.ReadOptions)
    mapping: Mapping[str, str] = field(default_factory=dict)
    missing: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    convert: Mapping[str, str] = field(default_factory=dict)
    recode: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    ignore_saved_steps: bool = False
    same_source: bool = False

    @property
    def mending(self) -> Mending:
        return Mending(self.mapping, self.convert, self.recode, self.same_source)

    def mended(self, remedy: Remedy) -> "CaseFile":
        """The file with a remedy applied, if it is one for a file."""
        if remedy.action == Action.SAME_SOURCE:
            return replace(self, same_source=True)
        if remedy.action in (Action.CONVERT, Action.BAND, Action.SAME_UNIT):
            return replace(self, convert={**self.convert, **dict.fromkeys(remedy.columns, remedy.values[0])})
        if remedy.action == Action.RECODE:
            recoding = dict(zip(remedy.values[::2], remedy.values[1::2], strict=True))
            return replace(self, recode={**self.recode, **dict.fromkeys(remedy.columns, recoding)})
        return replace(self, reading=mended_reading(self.reading, remedy))


@dataclass(frozen=True, kw_only=True)
class Choices(Options):
    """A run starts from data at `paths`, or from the saved model at `model_path`. `branch` names a model family."""

    paths: tuple[str, ...] = ()
    model_path: str | None = None
    reading: options.ReadOptions = field(default_factory=options.ReadOptions)
    variables: options.VariableOptions = field(default_factory=options.VariableOptions)
    branch: str = "classifier"
    class_name: str | None = option(
        None, Later("class"), "needed unless the file declares it", flag="class", metavar="COL"
    )
    target: str | None = option(None, Later("target"), "the normal class; without --class, every case is one")
    group: str | None = option(None, Later("group"), "the subject of each row; its rows stay together", metavar="COL")
    time: str | None = option(
        None, Later("time"), "the dates or numbers that order the cases, if not the rows", metavar="COL"
    )
    reference_from: str | None = option(
        None, Later("reference from"), "the first date or row to learn from", metavar="WHEN"
    )
    reference_until: str | None = option(
        None, Later("reference until"), "the last date or row to learn from", metavar="WHEN"
    )
    drop_unlabelled: bool = option(False, Later("leave out cases without a class"))
    classifier: options.ClassifierOptions = field(default_factory=options.ClassifierOptions)
    priors: options.Priors = field(default_factory=options.Priors)
    tune: bool = option(False, Later("tune"), "choose binning, precision and attributes")
    prevalence: Mapping[str, float] = option(
        {},
        Later("prevalence"),
        "a class's share where the classifier will be used",
        limits=(1e-9, 1 - 1e-9),
        metavar="CLASS P",
    )
    stability: bool = option(
        False, Later("stability"), "learn anew on 100 bootstrap samples, and draw a learning curve"
    )
    subgroups: tuple[str, ...] = option(
        (), Later("subgroups"), "the performance by this column's values", metavar="COL"
    )
    associations: bool = option(False, Later("associations"), "unadjusted and adjusted odds ratios, with intervals")
    compare: tuple[str, ...] = option(
        (), Later("compare"), "an existing score, which is then no predictor", metavar="COL"
    )
    added_value: tuple[str, ...] = option(
        (), Later("added value"), "the performance with and without these", metavar="COL"
    )
    site: tuple[str, ...] = option((), Later("site"), "leave out each of this column's values in turn", metavar="COL")
    table_columns: tuple[str, ...] = option(
        (), Later("column of Table 1"), "by default the predictors", flag="table", metavar="COL"
    )
    table_by: str | None = option(
        None, Later("Table 1 by"), "a column, or 'cohort'; by default the outcome", metavar="COL"
    )
    table_p: bool = option(False, Later("p in Table 1"))
    slope: bool = option(False, Later("slope"), "recalibrate the spread of the risks, and not only their level")
    detector: options.DetectorOptions = field(default_factory=options.DetectorOptions)
    deciding: options.DecisionOptions = field(default_factory=options.DecisionOptions)
    ignore_saved_rule: bool = option(False, Later("ignore the saved rule"), "start from the default rule")
    note: str = option("", Later("note"), "a line about the classifier, which is saved with its rule")
    wording: options.Wording = field(default_factory=options.Wording)
    case_file: CaseFile | None = None
    typed_case: Mapping[str, str] = field(default_factory=dict)
    folds: options.FoldOptions = field(default_factory=options.FoldOptions)
    experiment: options.ExperimentOptions = field(default_factory=options.ExperimentOptions)

    def _check(self) -> None:
        object.__setattr__(self, "variables", self.variables.for_classifier(self.classifier.kind))
        if self.group in (None, options.FIRST_COPY):
            object.__setattr__(self, "group", options.FIRST_COPY if self.variables.copies == "together" else None)
        if len(self.site) > 1:
            raise RocError(tr("Name one column for the sites."))
        is_smooth = self.variables.binning == "smooth" or self.variables.smooth_columns
        if is_smooth and not self.classifier.kind.takes_binning("smooth"):
            raise RocError(tr('The binning "smooth" belongs to the flexible classifier.'))

    @property
    def source(self) -> Path:
        """The file that the run is named after."""
        return Path(self.model_path or self.paths[0])

    @property
    def is_edited(self) -> bool:
        """Whether there is work here that would be tedious to do again."""
        tedious = ("reading", "variables", "priors", "detector", "deciding", "wording")
        usual = Choices().with_classifier(self.classifier.classifier)
        if self.deciding.gap_bias == RECOMMENDED_GAP_BIAS:
            usual = replace(usual, deciding=options.DecisionOptions(gap_bias=RECOMMENDED_GAP_BIAS))
        return any(getattr(self, name) != getattr(usual, name) for name in tedious)

    def asking(self, question: "Question") -> "Choices":
        """The choices, updated with this question's settings."""
        choices = replace(self, deciding=question.deciding)
        match question.subject:
            case CaseFile() as file:
                return replace(choices, case_file=file)
            case TypedCase(values):
                return replace(choices, typed_case=values)
            case Experiment(experiment, all_methods=True):
                return replace(choices, experiment=experiment)
            case options.FoldOptions() as folds:
                return replace(choices, folds=folds)
            case Experiment(experiment):
                folds = options.FoldOptions(folds=experiment.folds, repeats=experiment.repeats, seed=experiment.seed)
                return replace(choices, folds=folds)
        return choices

    def with_paths(self, changed: Callable[[str], str]) -> "Choices":
        model_path = changed(self.model_path) if self.model_path else self.model_path
        file = replace(self.case_file, path=changed(self.case_file.path)) if self.case_file else None
        return replace(self, paths=tuple(map(changed, self.paths)), model_path=model_path, case_file=file)

    def with_classifier(self, name: KindName) -> "Choices":
        """Switch the classifier, and with it the binning if that is the default."""
        if name == self.classifier.classifier:
            return self
        variables = self.variables
        is_usual = (variables.binning, variables.bins) == (self.classifier.kind.binning, options.VariableOptions.bins)
        if is_usual or not KINDS[name].takes_binning(variables.binning):
            variables = replace(variables, binning=KINDS[name].binning)
        for column in variables.smooth_columns:
            variables = variables.with_column(column, binning=None)
        return replace(self, classifier=self.classifier.of_kind(name), variables=variables)

    def as_in_the_paper(self) -> "Choices":
        """Without our offers and assumptions, which change the paper's figures."""
        variables = replace(self.variables, missing=())
        for name in variables.columns:
            variables = variables.with_column(name, missing=(), gaps="unknown")
        deciding = replace(self.deciding, gap_bias=None)
        return replace(self, variables=variables, deciding=deciding, tune=False, drop_unlabelled=False)

    def with_variables(self, variables: options.VariableOptions) -> "Choices":
        """Set the variables. The class, group, time and priors follow renamed columns."""
        keys = self.variables.columns.keys() | variables.columns.keys()
        names: dict[str | None, str | None] = {self.variables.name_of(key): variables.name_of(key) for key in keys}
        class_name, group, time = (names.get(name, name) for name in (self.class_name, self.group, self.time))
        conditionals = {names.get(name) or name: rows for name, rows in self.priors.conditionals.items()}
        priors = replace(self.priors, conditionals=conditionals)
        shape = {names.get(name) or name: trend for name, trend in self.classifier.shape.items()}
        always_use = tuple(names.get(name) or name for name in self.classifier.always_use)
        lists: dict[str, Any] = {
            key: tuple(names.get(name) or name for name in getattr(self, key)) for key in COLUMN_LISTS
        }
        return replace(
            self,
            **lists,
            table_by=names.get(self.table_by, self.table_by),
            classifier=replace(self.classifier, always_use=always_use, shape=shape),
            variables=variables,
            class_name=class_name,
            group=group,
            time=time,
            priors=priors,
        )

    def with_horizon(self, variables: options.VariableOptions) -> "Choices":
        """Set variables that differ in their follow-up. A rule for the earlier classes goes with them."""
        before, after = ((each.follow_up is None, each.event) for each in (self.variables, variables))
        if before == after:
            return self.with_variables(variables)
        deciding = replace(self.deciding, positive=None, threshold=None, costs={})
        return replace(self.with_variables(variables), deciding=deciding)

    @property
    def scored_class(self) -> str | None:
        """For a points score, the class that its points speak for, or "" for the usual one."""
        return self.deciding.positive or "" if self.classifier.kind.is_for_one_class else None

    @property
    def set_aside(self) -> frozenset[str]:
        """The columns that a question gives another role than that of a predictor."""
        return frozenset((*self.compare, *self.site))

    @property
    def is_tuned(self) -> bool:
        return self.tune and self.classifier.kind.has_priors

    @property
    def learned_for(self) -> str | None:
        """Where points or shapes speak of a class: that class, or "" for the usual one."""
        return self.deciding.positive or "" if self.classifier.shape else self.scored_class

    @property
    def has_period(self) -> bool:
        return bool(self.reference_from or self.reference_until)

    def with_time(self, column: str | None) -> "Choices":
        """Set the time column, and clear the reference period."""
        return replace(self, time=column, reference_from=None, reference_until=None)

    def mended(self, remedy: Remedy) -> "Choices":
        """The choices with a remedy applied."""
        match remedy.action:
            case Action.USE_WEIGHTED:
                return self.with_classifier("weighted")
            case Action.RAISE_CAUTION:
                return replace(self, classifier=replace(self.classifier, caution=float(remedy.values[0])))
            case Action.USE_GAPS:
                return replace(self, classifier=replace(self.classifier, gaps_as_evidence=True))
            case Action.DROP_PAIRS:
                return replace(self, classifier=replace(self.classifier, pairs=0))
            case Action.DROP_UNLABELLED:
                return replace(self, drop_unlabelled=True)
            case Action.COUNT_BY:
                return replace(self, variables=replace(self.variables, count=remedy.values[0]))
            case Action.DROP_COPIES | Action.GROUP_COPIES:
                copies: options.Copies = "drop" if remedy.action == Action.DROP_COPIES else "together"
                return replace(self, variables=replace(self.variables, copies=copies))
            case Action.GROUP_ROWS:
                return replace(self, group=remedy.values[0])
            case Action.STATE_PREVALENCE:
                return replace(self, prevalence=self.priors.classes, priors=replace(self.priors, classes={}))
            case Action.DROP_PREVALENCE:
                return replace(self, prevalence={})
            case Action.TAKE_FEWEST:
                return replace(self, classifier=replace(self.classifier, most_attributes=int(remedy.values[0])))
            case Action.ALWAYS_USE:
                always_use = (*self.classifier.always_use, *remedy.values)
                return replace(self, classifier=replace(self.classifier, always_use=always_use))
            case Action.BACK_TO_THE_PAPER:
                return self.as_in_the_paper()
            case Action.LOWER_PRECISION:
                return replace(self, priors=replace(self.priors, precision=1.0))
        variables = self.variables
        if remedy.action in (Action.FILTER_ROWS, Action.DROP_BOOKKEEPING):
            variables = replace(variables, where=(*variables.where, *remedy.values))
        if remedy.action in (Action.RESCALE, Action.JOIN_TIMES):
            variables = replace(variables, derive={**variables.derive, remedy.columns[0]: remedy.values[0]})
            for name in remedy.columns[1:]:
                variables = variables.with_column(name, kind="ignored")
        if remedy.action == Action.MEANS_CENSORED:
            variables = replace(variables, censored=tuple(dict.fromkeys((*variables.censored, *remedy.values))))
        if remedy.action == Action.COMPETES:
            variables = replace(variables, competing=(*variables.competing, *remedy.values))
        for name in remedy.columns:
            variables = _mended_column(variables, name, remedy)
        reading = mended_reading(self.reading, remedy)
        deciding = mended_deciding(self.deciding, remedy)
        return replace(self, variables=variables, reading=reading, deciding=deciding)


def _mended_column(variables: options.VariableOptions, name: str, remedy: Remedy) -> options.VariableOptions:
    if which := {Action.DECLARE_MISSING: "missing", Action.KEEP_MARKER: "not_missing"}.get(remedy.action):
        return variables.with_codes(name, which, remedy.values)
    if remedy.action == Action.SAME_EVENT:
        old, new = remedy.values
        return variables.with_column(name, renames={**variables.column(name).renames, old: new})
    value = next(iter(remedy.values), None)
    changes: dict[Action, dict[str, Any]] = {
        Action.KEEP_SPELLINGS: {"exact": True},
        Action.USE_COLUMN: {"kind": value},
        Action.IGNORE_COLUMN: {"kind": "ignored"},
        Action.LEARN_WITHOUT: {"kind": "ignored"},
        Action.DROP_BOOKKEEPING: {"kind": "ignored"},
        Action.NOT_A_LEAK: {"not_a_leak": True},
        Action.TWO_NUMBERS: {"two_numbers": True},
        Action.READ_DURATION: {"duration": True},
        Action.UNOPENED_FORM: {"unopened_form": True},
        Action.BIN_CLASS: {"kind": "continuous"},
        Action.ASSUME_RANDOM: {"gaps": "random"},
        Action.MERGE_SYNONYMS: {"merge_synonyms": True},
        Action.BLANK_MEANS_NO: {"blank_means_no": True},
        Action.SPLIT_OPTIONS: {"split": value},
        Action.ONE_ANSWER: {"answer_to": value},
        Action.ONE_UNIT: {"unit": value},
        Action.YEARS_BETWEEN: {"years_until": value},
        Action.KEEP_ROWS: {"keep_rows": remedy.values},
    }
    return variables.with_column(name, **changes.get(remedy.action, {}))


def mended_deciding(deciding: options.DecisionOptions, remedy: Remedy) -> options.DecisionOptions:
    match remedy.action:
        case Action.WEAK_DOMINANCE:
            return deciding.with_rule("weak")
        case Action.NAME_POSITIVE:
            return replace(deciding, positive=remedy.values[0])
        case Action.LIMIT_GAP_BIAS:
            return replace(deciding, gap_bias=float(remedy.values[0]))
    return deciding


def mended_reading(reading: options.ReadOptions, remedy: Remedy) -> options.ReadOptions:
    changes: dict[Action, dict[str, Any]] = {
        Action.SKIP_BAD_ROWS: {"skip_bad_rows": True},
        Action.KEEP_TITLES: {"title_rows": 0},
        Action.KEEP_FOOTER: {"footer_rows": 0},
        Action.ONE_HEADER_ROW: {"header_rows": 1},
        Action.VISIBLE_ROWS: {"visible_rows": True},
    }
    if remedy.action == Action.READ_AS:
        return replace(reading, encoding=remedy.values[0])
    if remedy.action == Action.HEADER_ROWS:
        return replace(reading, header_rows=int(remedy.values[0]))
    return replace(reading, **changes.get(remedy.action, {}))


def default_test_reading(training: options.ReadOptions) -> options.ReadOptions:
    """The layout of a test file is guessed; only `skip_bad_rows` carries over."""
    return options.ReadOptions(skip_bad_rows=training.skip_bad_rows)


@dataclass(frozen=True)
class TypedCase:
    values: Mapping[str, str]


@dataclass(frozen=True)
class Unlabelled:
    """The cases of the training file whose class is missing."""


@dataclass(frozen=True)
class HeldOut:
    """The cases of the training file that were kept from learning, to test on."""


@dataclass(frozen=True)
class Screening:
    """The cases of the training file, each judged without itself."""


@dataclass(frozen=True)
class Experiment:
    """With `all_methods` off, this is the chosen detector's cross-validation."""

    options: options.ExperimentOptions
    all_methods: bool = True
    workers: int | None = None


Subject = CaseFile | TypedCase | Unlabelled | HeldOut | Screening | options.FoldOptions | Experiment


@dataclass(frozen=True)
class Question:
    subject: Subject
    deciding: options.DecisionOptions = field(default_factory=options.DecisionOptions)

    def with_paths(self, changed: Callable[[str], str]) -> "Question":
        file = self.subject
        return replace(self, subject=replace(file, path=changed(file.path))) if isinstance(file, CaseFile) else self
