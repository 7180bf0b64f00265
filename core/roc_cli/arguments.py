"""Parsed arguments as the engine's choices and questions."""

import copy
import glob
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from robust_bayes import options
from robust_bayes.choices import (
    COLUMN_LISTS,
    CaseFile,
    Choices,
    Experiment,
    HeldOut,
    Mending,
    Question,
    Screening,
    Subject,
    TypedCase,
    Unlabelled,
    default_test_reading,
)
from robust_bayes.commands.option_flags import OptionFlag, flags_of, name_and_value
from robust_bayes.declaring import options_of
from robust_bayes.errors import RocError
from robust_bayes.evaluation import Usage
from robust_bayes.messages import Later, tr
from robust_bayes.models.families import ALL_ANALYSES, FAMILIES
from robust_bayes.models.family import ClassifierFamily
from robust_bayes.phrases import listed, quoted
from robust_bayes.session.reporting.table_one import COHORT
from robust_bayes.storage import Document, Number, ReadingV1, as_type, parse_json
from robust_bayes.tables import Table
from robust_bayes.variables import shaped


class Settings(Document, frozen=True):
    """The choices that are tables, as `--settings` gives them."""

    renames: dict[str, dict[str, str]] = msgspec.field(default_factory=dict)
    conditional_priors: dict[str, dict[str, dict[str, Number]]] = msgspec.field(default_factory=dict)
    costs: dict[str, dict[str, Number]] = msgspec.field(default_factory=dict)
    test_reading: ReadingV1 | None = None


class Arguments:
    def __init__(self, given: dict[str, Any]) -> None:
        self._given = given
        self._settings = _settings(self["settings"])
        given["data"] = [path for pattern in self["data"] or () for path in _matching(pattern)]
        for name in ("model", "test"):
            if self[name] is not None:
                given[name], *others = _matching(self[name])
                if others:
                    text = Later("One file is needed, and {count} match, such as {file}.")
                    raise RocError(text(count=len(others) + 1, file=others[0]))
        self.reading = options.ReadOptions(**self._values(flags_of(options.ReadOptions)))
        costs = {"costs": self._settings.costs} if self._settings.costs else {}
        self._deciding = self._values(flags_of(options.DecisionOptions), **costs)
        self.deciding = options.DecisionOptions(**self._deciding)

    def __getitem__(self, name: str) -> Any:
        """None for a flag that was not given, or that this command does not have."""
        return self._given.get(name)

    def _values(self, flags: Iterable[OptionFlag], **start: Any) -> dict[str, Any]:
        values = copy.deepcopy(start)
        for flag in flags:
            for names, value in flag.read(self._given):
                is_listed = flag.option.is_list and flag.option.item is str
                _put(
                    values,
                    [flag.option.name, *names],
                    (*values.get(flag.option.name, ()), value) if is_listed else value,
                )
        return values

    def _pairs(self, flag: str, known: Sequence[str] = ()) -> dict[str, str]:
        return dict(name_and_value(flag, text, known) for text in self[flag.replace("-", "_")] or ())

    @property
    def is_of_a_model(self) -> bool:
        """Whether the command tries a saved model on cases."""
        return self["command"] in ("predict", "recalibrate", "export")

    def of_a_model(self) -> Choices:
        return Choices(
            model_path=self["model"],
            **self._values(flags_of(Choices, "group", "time", "prevalence", "subgroups", "compare", "slope", "note")),
        )

    def wording(self, earlier: options.Wording) -> options.Wording:
        return options.Wording(**self._values(flags_of(options.Wording), **vars(earlier)))

    def mending(self, names: Sequence[str]) -> Mending:
        recode: dict[str, Any] = {}
        for name, old, new in self["recode"] or ():
            _put(recode, [name, old], new)
        convert = {name.strip(): text.strip() for name, text in self._pairs("convert", names).items()}
        return Mending(self._pairs("map", names), convert, recode, bool(self["same_source"]))

    @property
    def inputs(self) -> list[Path]:
        """The files that no output may overwrite. Only `update` and `recalibrate` may replace their model."""
        model = self["model"] if self["command"] in ("predict", "export") else None
        settings = self["settings"] if self["settings"] and not _is_json(self["settings"]) else None
        return [
            Path(path) for path in (*self["data"], self["test"], *(self["external"] or ()), model, settings) if path
        ]

    @property
    def keeps_the_rule(self) -> bool:
        """Whether some output holds the rule and its cross-validation."""
        return bool(self["save_rule"] or self["calculator"] or self["score_card"] or self["workbook"])

    @property
    def is_logged(self) -> bool:
        return bool(self["log"] or self["report"] or self["save_project"])

    @property
    def outputs(self) -> dict[str, Path]:
        flags = (
            "output",
            "calculator",
            "score_card",
            "workbook",
            "predictions",
            "completed",
            "log",
            "report",
            "save_project",
        )
        return {flag: Path(self[flag]) for flag in flags if self[flag]}

    def choices(self, table: Table, start: Choices) -> Choices:
        """The choices that name columns, and so wait for the table."""
        variables = self._variables(table)
        table = shaped(table, variables).table
        for name in variables.columns:
            table.column(name)  # which refuses one that is neither in the file nor made from it
        if self["branch"] is None:
            return replace(start, variables=variables)
        values = self._values(flags_of(Choices))
        family = FAMILIES[self["branch"]]
        values |= {name: table.column(values[name]).name for name in ("group", "time") if name in values}
        lists = (
            name for name in COLUMN_LISTS if name in values and name != "subgroups"
        )  # which may be the test file's
        values |= {name: tuple(table.column(each).name for each in values[name]) for name in lists}
        if values.get("table_by", COHORT) != COHORT:
            values["table_by"] = table.column(values["table_by"]).name
        if "class_name" in values:
            values["class_name"] = table.column(values["class_name"]).name
        elif "target" in values or isinstance(family, ClassifierFamily):
            values["class_name"] = table.class_name
            if table.class_name is None:
                raise RocError(tr("Name the class column with --class: a name, a number from 1, or 'last'."))
        if self["bin_class"] and "class_name" in values:
            variables = variables.with_column(values["class_name"], kind="continuous")
        groups = {name: self._group(name) for name in family.learning_choices if name not in options_of(Choices)}
        values.pop("stability", None)  # it is worked out after learning
        choices = replace(start, branch=family.name, **values, **groups)
        if choices.learned_for is not None:
            choices = replace(choices, deciding=self.deciding)
        if self["bins"] and not self["binning"] and choices.classifier.kind.is_fitted:
            variables = replace(variables, binning="equal-frequency")
        return replace(choices, variables=variables)

    def _group(self, name: str) -> Any:
        group = type(getattr(Choices(), name))
        tables = {"conditionals": self._settings.conditional_priors} if group is options.Priors else {}
        values = self._values(flags_of(group), **tables)
        if values.keys() & {"nu", "gamma"}:
            values.setdefault("detector", "svm")
        return options.DetectorOptions.paper(**values) if self["paper"] else group(**values)

    def _columns(self, table: Table) -> dict[str, dict[str, Any]]:
        """Each column's options. The missing codes for all columns are under ""."""
        columns = {table.column(name).name: {"renames": dict(pairs)} for name, pairs in self._settings.renames.items()}
        renamed = {new: old for old, new in self._pairs("column-name", table.names).items()}
        making_columns = ("split", "answer_to", "years_until", "two_numbers", "duration", "derive")
        is_shaped = any(self[flag] for flag in making_columns)
        for flag in flags_of(options.ColumnOptions):
            option = flag.option
            for (reference, *names), value in flag.read(self._given, table.names):
                column = reference if table.find(reference) else renamed.get(reference, reference)
                if (column or option.name != "missing") and (table.referred(column) or not is_shaped):
                    column = table.column(column).name
                earlier: Any = columns.get(column, {}).get(option.name, ())
                if option.flag is None and earlier not in ((), value):
                    both = listed(f"--{switch}" for switch in option.switches.values())
                    raise RocError(tr("{column} can take one of {flags}, not both.", column=quoted(column), flags=both))
                if option.is_list and option.item is str:
                    value = tuple(dict.fromkeys((*earlier, value)))
                _put(columns, [column, option.name, *names], value)
        return columns

    def _variables(self, table: Table) -> options.VariableOptions:
        derived = [text.partition("=")[0].strip() for text in self["derive"] or ()]
        if len(set(derived)) < len(derived) or len(self["hold_out"] or ()) > 1:
            raise RocError(tr("Give each --derive a name of its own, and --hold-out once. Join the formulas into one."))
        if not all("=" in text for text in self["derive"] or ()):
            raise RocError(tr('--derive takes "NAME = FORMULA".'))
        columns = self._columns(table)
        everywhere = columns.pop("", {})
        by_column = {name: options.ColumnOptions(**values) for name, values in columns.items()}
        values = self._values(flags_of(options.VariableOptions))
        for role in ("count", "weight", "follow_up", "since"):
            if column := table.referred(values.get(role, "")):
                values[role] = column.name
        if "follow_up" in values and self.deciding.positive is not None:
            values.setdefault("event", self.deciding.positive)
        return options.VariableOptions(**values, **everywhere, columns=by_column)

    def question(
        self, names: Sequence[str], usage: Usage | None = None, classes: Sequence[str] = ()
    ) -> Question | None:
        """The command's question for a model with these column names and this saved rule."""
        subjects = list(self._subjects(names))
        if not subjects and self["hold_out"]:
            subjects.append(HeldOut())
        if len(subjects) > 1:
            raise RocError(tr("Classify one thing at a time: a file, --case, --classify-unlabelled or --screen."))
        if subjects:
            if usage and not self["ignore_saved_rule"]:
                return Question(subjects[0], usage.overridden(len(classes), **self._deciding))
            return Question(subjects[0], self.deciding)
        if self["reference_from"] or self["reference_until"]:
            return Question(Screening(), self.deciding)
        if self["command"] == "predict":
            raise RocError(tr("Name the file to classify, or give one case with --case."))
        if self["command"] == "export" and not self.outputs:
            raise RocError(
                tr("Say what to write: --calculator FILE.html, --workbook FILE.xlsx or --score-card FILE.docx.")
            )
        if self["command"] == "recalibrate" and not self["prevalence"]:
            raise RocError(tr("Name the file of the new site's cases, or state the --prevalence."))
        for flag in filter(self.__getitem__, ("predictions", "explain", *ALL_ANALYSES)):
            text = Later("--{flag} needs cases to classify: add --test, or use 'roc validate'.")
            if self["step"]:
                text = Later("--{flag} needs cases to classify: add --test, or --screen.")
            raise RocError(text(flag=flag.replace("_", "-")))
        return None

    def _subjects(self, names: Sequence[str]) -> Iterator[Subject]:
        if self["command"] == "validate":
            yield options.FoldOptions(**self._values(flags_of(options.FoldOptions)))
        if self["step"] == "compare":
            chosen = options.ExperimentOptions(**self._values(flags_of(options.ExperimentOptions)))
            yield Experiment(chosen, self["imputation"] is None, self["workers"])
        if self["case"]:
            if self["command"] == "predict" and (self["missing"] or self["ignore"]):
                raise RocError(tr("--missing and --ignore concern a file. With --case, leave out what is unknown."))
            yield TypedCase(self._pairs("case", names))
        if self["screen"]:
            yield Screening()
        if self["classify_unlabelled"]:
            yield Unlabelled()
        mending = self.mending(names)
        steps = mending.convert, mending.recode, bool(self["ignore_saved_steps"]), mending.same_source
        if (mending.convert or mending.recode) and self["test"] is None:
            raise RocError(
                tr("--convert and --recode mend a file that is classified. In training, use --derive or --rename.")
            )
        if self["test"] is not None and self.is_of_a_model:
            # With a saved model, COL is one of the training file's columns.
            columns = self._columns(Table.of_names(names, tr("the training file")))
            mapping = self._pairs("map", names) | {name: "" for name, values in columns.items() if "kind" in values}
            missing = {name: values["missing"] for name, values in columns.items() if "missing" in values}
            yield CaseFile(self["test"], self.reading, mapping, missing, *steps)
        elif self["test"] is not None:
            yield CaseFile(self["test"], self._test_reading(), mending.mapping, {}, *steps)

    def _test_reading(self) -> options.ReadOptions:
        reading = replace(default_test_reading(self.reading), sheet=self["test_sheet"])
        if self._settings.test_reading:
            reading = options.ReadOptions(**msgspec.structs.asdict(self._settings.test_reading))
        flags = {flag.option.name: flag for flag in flags_of(options.ReadOptions)}
        for name, text in self._pairs("test-reading").items():
            if name not in flags:
                text = tr(
                    "--test-reading has no option {name}, only {options}.", name=quoted(name), options=listed(flags, 20)
                )
                raise RocError(text)
            reading = replace(reading, **{name: flags[name].value(text)})
        return reading


def _put(tree: dict[str, Any], path: Sequence[str], value: Any) -> None:
    for name in path[:-1]:
        tree = tree.setdefault(name, {})
    tree[path[-1]] = value


def _matching(pattern: str) -> list[str]:
    """Expand * and ?, which Windows' shells leave to the program."""
    if os.path.lexists(pattern):
        return [pattern]
    return sorted(glob.glob(pattern.replace("[", "[[]"))) or [pattern]  # noqa: PTH207


def _is_json(settings: str) -> bool:
    return settings.lstrip().startswith("{")


def _settings(given: str | None) -> Settings:
    if given is None:
        return Settings()
    try:
        return as_type(Settings, parse_json(given if _is_json(given) else Path(given).read_bytes()))
    except (OSError, RocError) as error:
        raise RocError(tr("Cannot use --settings: {error}.", error=error)) from None
