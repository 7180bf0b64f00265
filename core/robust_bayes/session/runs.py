"""The validations of a session, kept side by side: naming, comparing and restoring them."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ..answers import Json, Measured
from ..choices import CaseFile, Choices, Experiment, HeldOut, Screening
from ..declaring import Options, changed, options_of
from ..errors import Note, RocError
from ..evaluation import MEASURES, paired_interval
from ..messages import Later, tr, tr_as, with_local_marks
from ..models.families import FAMILIES
from ..models.family import ClassifierFamily
from ..options import RULE_NAMES, FoldOptions
from ..phrases import abridged_apart, capitalized, named, number_text, quoted, shortened, with_commas, with_interval
from ..reports import Block, Grid, Line, Panel, Panels, Paragraph
from ..reports.data import KIND_NAMES
from ..storage import plain
from ..tables import normalized
from .other_data import ignoring
from .result import Asked, Result, Run
from .state import Session

MOST_COMPARED = 4
_MOST_UNNAMED = 100
_CURVES = {
    "roc": (Later("ROC"), Later("1 − specificity"), Later("sensitivity")),
    "precision_recall": (Later("Precision–recall"), Later("recall (sensitivity)"), Later("precision (PPV)")),
}
_MEASURES = MEASURES | {
    "cases": (Later("Cases"), ",.0f"),
    "without_predictors": (Later("Cases with none of its predictors"), ",.0f"),
    "tpr": (Later("Normal cases accepted"), "%"),
    "tnr": (Later("Outliers caught"), "%"),
}

_Value = str | Later  # a column's kind stays a `Later`, by which it is recognised in any language


class Setting(NamedTuple):
    """One line of a run's settings, which may be about one `column`, or about how the test file was read."""

    title: Later
    column: str = ""
    aspect: Literal["presence", "test file"] | None = None

    def __str__(self) -> str:
        if self.aspect == "test file":
            return tr_as("of the file that a run was tried on", "Its {setting}", setting=self.title())
        return f"{self.column}: {self.title()}" if self.column else capitalized(self.title())


def with_run(session: Session, result: Result) -> Session:
    """Adds this result to the runs, if it is a new validation."""
    if not session.logged or result.is_of_own_data or (measured := result.answer.measured()) is None:
        return session
    run = _as_run(session, result, measured)
    if _kept_as(session, run):
        return session
    unnamed = [each.number for each in session.runs if not each.name]
    dropped = unnamed[: max(len(unnamed) + 1 - _MOST_UNNAMED, 0)]
    return replace(session, runs=(*(each for each in session.runs if each.number not in dropped), run))


def _as_run(session: Session, result: Result, measured: Measured) -> Run:
    data = tuple((path.name, digest) for path, digest in (*session.checksums.items(), *result.checksums.items()))
    number = max((each.number for each in session.runs), default=0) + 1
    choices = replace(session.choices, branch=session.family.name).asking(result.question)
    return Run(number, "", choices, result.question, data, measured, session.table.names if session.table else ())


def run_of(session: Session, result: Result) -> Run | None:
    """The run that has this result's settings."""
    measured = result.answer.measured()
    return None if measured is None else _kept_as(session, _as_run(session, result, measured))


def _kept_as(session: Session, run: Run) -> Run | None:
    wanted = _identity(run)
    return next((each for each in session.runs if _identity(each) == wanted), None)


def _identity(run: Run) -> object:
    """A key of everything that a run's figures depend on, ignoring file names."""
    choices = run.choices
    subject = run.question.subject
    if isinstance(subject, CaseFile):
        subject = replace(subject, path="")
    elif isinstance(subject, Experiment):
        subject = replace(subject, workers=None)
    return (
        [digest for _, digest in run.data],
        [getattr(choices, name) for name in ("branch", *_read_in_learning(choices))],
        subject,
        replace(run.question.deciding.rule_alone, positive=None),
        run.measured.positive,
    )


def _read_in_learning(choices: Choices) -> tuple[str, ...]:
    return "class_name", "reading", "variables", *FAMILIES[choices.branch].learning_choices


def is_of_other_data(session: Session, run: Run) -> bool:
    return not set(session.checksums.values()) <= {digest for _, digest in run.data}


def find_run(session: Session, name: str) -> Run:
    """Finds a run by name or number."""
    for run in reversed(session.runs):
        if normalized(name) in (normalized(run.title), normalized(_name(run)), str(run.number)):
            return run
    titles = named((run.title for run in session.runs), 20) or tr("none")
    raise RocError(tr("There is no run {name}. The runs are: {titles}.", name=quoted(name), titles=titles))


def _name(run: Run) -> str:
    """Its title, the same in every language."""
    return run.name or f"Run {run.number}"


def renamed(session: Session, run: Run, name: str) -> Session:
    name = " ".join(name.split())
    return replace(session, runs=tuple(each._replace(name=name) if each is run else each for each in session.runs))


def without_runs(session: Session, runs: Sequence[Run]) -> Session:
    numbers = {run.number for run in runs}
    return replace(session, runs=tuple(each for each in session.runs if each.number not in numbers))


def auc_difference(first: Run, run: Run) -> tuple[float, tuple[float, float]] | None:
    """The run's AUC less the first's, with its paired interval, if both were tried on the same cases."""
    aucs = first.measured.values.get("auc"), run.measured.values.get("auc")
    if aucs[0] is None or aucs[1] is None or first is run or first.data[-1:] != run.data[-1:]:
        return None
    interval = paired_interval(aucs[1] - aucs[0], first.measured.pairing, run.measured.pairing)
    return (aucs[1] - aucs[0], interval) if interval else None


def _differences_in_auc(runs: Sequence[Run]) -> Iterator[str]:
    for run in runs[1:]:
        if (found := auc_difference(runs[0], run)) is None:
            if run.measured.pairing and runs[0].measured.pairing:
                yield tr(
                    "{run} and {first} were tried on different cases, so they cannot be paired.",
                    run=run.title,
                    first=runs[0].title,
                )
            continue
        if found[1][0] > 0:
            text = Later("Against {first}, the AUC of {run} is higher: {difference}, paired.")
        elif found[1][1] < 0:
            text = Later("Against {first}, the AUC of {run} is lower: {difference}, paired.")
        else:
            text = Later("Against {first}, the AUC of {run} is not clearly different: {difference}, paired.")
        yield text(first=runs[0].title, run=run.title, difference=with_interval(*found, "+.3f"))


def unfair_comparisons(runs: Sequence[Run]) -> Iterator[Note]:
    for run in runs if len(runs) > 1 else ():
        if blank := run.measured.values.get("without_predictors"):
            text = tr(
                "{count:,.0f} of the {total:,.0f} cases have none of the predictors of {run}, which can only guess "
                "for them. To compare fairly, filter the rows to those that have them.",
                count=blank,
                total=run.measured.values["cases"],
                run=run.title,
            )
            yield Note(text, warning=True)


def restored(session: Session, run: Run) -> Session:
    """Applies a run's choices to the current data, ignoring columns that the run's data lacked."""
    now = session.choices
    if run.question.deciding.threshold and is_of_other_data(session, run):  # whose second class may be another
        deciding = replace(run.question.deciding, positive=run.measured.positive)
        run = run._replace(question=replace(run.question, deciding=deciding))
        run = run._replace(choices=run.choices.asking(run.question))
    known = set(map(normalized, run.columns))
    new = [name for name in (session.table.names if session.table else ()) if normalized(name) not in known]
    is_read_alike = run.choices.reading == now.reading  # or the same columns may go by other names
    variables = ignoring(run.choices.variables, new if is_read_alike else ())
    choices = replace(
        run.choices, variables=variables, paths=now.paths, model_path=now.model_path, note=now.note, wording=now.wording
    )
    session = session.with_earlier_choices(replace(choices, branch=now.branch) if session.is_loaded else choices)
    waiting = (*(each for each in session.waiting if each.question != run.question), Asked(run.question))
    return replace(session, waiting=waiting)


def _settings_of(run: Run) -> dict[Setting, _Value]:
    """Describes every setting that a run's figures depend on."""
    choices = run.choices
    subject = run.question.subject
    family = FAMILIES[choices.branch]
    settings: dict[Setting, _Value] = {
        Setting(Later("Files")): with_commas(f"{name} ({digest[:8]})" for name, digest in run.data),
        Setting(Later("Model")): tr("classifier") if isinstance(family, ClassifierFamily) else tr("detector"),
    }
    groups = [getattr(choices, name) for name in _read_in_learning(choices)]
    settings |= _facts(choices, _read_in_learning(choices))
    for group in (*(each for each in groups if isinstance(each, Options)), run.question.deciding):
        settings |= _facts(group, vars(group).keys() - {"columns", "estimates", "pending", "reasons", "positive"})
    for name, column in choices.variables.columns.items():
        for option, value in changed(column):  # a column's new name and its states' share a title
            key = Setting(option.title, name)
            text = KIND_NAMES[value] if option.name == "kind" else value_text(value)
            settings[key] = f"{settings[key]}; {text}" if key in settings else text
    settings[Setting(Later("Class of interest"))] = run.measured.positive or ""
    tried_on = Setting(Later("Tried on"))
    match subject:
        case CaseFile(path, reading, mapping, missing, convert, recode):
            settings[tried_on] = Path(path).name
            settings |= {Setting(each.title, "", "test file"): value_text(value) for each, value in changed(reading)}
            settings[Setting(Later("Its columns"))] = value_text(mapping)
            settings[Setting(Later("Its missing codes"))] = value_text(missing)
            settings[Setting(Later("Its conversions"))] = value_text(convert)
            settings[Setting(Later("Its recodings"))] = value_text(recode)
        case FoldOptions() | Experiment():
            folds = subject.options if isinstance(subject, Experiment) else subject
            settings[tried_on] = tr(
                "{repeats} × {folds} folds, seed {seed}", repeats=folds.repeats, folds=folds.folds, seed=folds.seed
            )
            if isinstance(subject, Experiment):
                settings[Setting(Later("Deleted"))] = value_text(subject.options.missingness)
        case HeldOut():
            settings[tried_on] = tr("the held-out cases")
        case _:
            settings[tried_on] = tr("the database itself") if isinstance(subject, Screening) else tr("other cases")
    return settings


def _facts(group: Any, names: Collection[str]) -> dict[Setting, str]:
    options = (option for name, option in options_of(group.__class__).items() if name in names)
    return {
        Setting(option.title): value_text(
            RULE_NAMES[group.rule] if option.name == "rule" else getattr(group, option.name)
        )
        for option in options
    }


def value_text(value: object) -> str:
    """A choice among words, such as "joint", is spelled as on the command line."""
    if isinstance(value, Mapping):
        return "; ".join(f"{key}: {value_text(inner)}" for key, inner in value.items())
    if isinstance(value, tuple):
        return with_commas(value_text(each) or tr("(blank)") for each in value)
    if isinstance(value, bool):
        return tr("yes") if value else tr("no")
    return "" if value is None else with_local_marks(number_text(value)) if isinstance(value, float) else str(value)


def _differences(runs: Sequence[Run]) -> dict[Setting, list[_Value]]:
    """Each setting on which the runs are not all alike, with their values, which are empty where it is not set."""
    present = Later("in the file")
    by_run = [_settings_of(run) | {Setting(present, c, "presence"): tr("yes") for c in run.columns} for run in runs]
    rows = {setting: [settings.get(setting, "") for settings in by_run] for setting in chain(*by_run)}
    return {setting: row for setting, row in rows.items() if len(set(row)) > 1}


def _changes(before: Run, run: Run) -> str:
    """Describes the changes, grouping columns that changed alike."""
    columns: dict[tuple[Setting, _Value, _Value], list[str]] = {}
    for setting, (old, new) in _differences([before, run]).items():
        change = setting._replace(column=""), "" if new else old, new
        columns.setdefault(change, []).extend(filter(None, [setting.column]))
    return " ".join(_change(*change, named(names, 3)) for change, names in columns.items())


def _change(setting: Setting, old: _Value, new: _Value, names: str) -> str:
    if not names:
        text = Later("{setting} is no longer {value}.") if old else Later("{setting}: {value}.")
        return text(setting=str(setting), value=old or new)
    if setting.aspect == "presence":
        return tr("The data lost {names}.", names=names) if old else tr("The data gained {names}.", names=names)
    if KIND_NAMES["ignored"] in (old, new):
        return tr("Put back {names}.", names=names) if old else tr("Left out {names}.", names=names)
    if old:
        return tr("For {names}, {setting} is no longer {value}.", names=names, setting=setting.title(), value=old)
    return tr("For {names}, {setting} is now {value}.", names=names, setting=setting.title(), value=new)


def _measure_text(run: Run, key: str) -> str:
    values = run.measured.values
    if values.get(key) is None:
        return tr("n/a") if key in values else "–"
    return with_interval(values[key], run.measured.intervals.get(key), _MEASURES[key][1])


def runs_grid(runs: Sequence[Run]) -> Grid:
    """A row for each run, with what changed since the one before it."""
    changes = ["–", *(shortened(_changes(*pair), 160) or "–" for pair in pairwise(runs))]
    rows = [(run.title, text, _measure_text(run, "auc")) for run, text in zip(runs, changes, strict=False)]
    return Grid(tr("Runs"), (tr_as("a validation", "Run"), tr("What changed"), "AUC"), rows, 2)


def comparison_of(runs: Sequence[Run]) -> list[Block]:
    titles = abridged_apart([run.title for run in runs], 24)
    keys = dict.fromkeys(key for run in runs for key in run.measured.values if key in _MEASURES)
    measures = [(str(_MEASURES[key][0]), *(_measure_text(run, key) for run in runs)) for key in keys]
    panels = []
    for key, (heading, across, up) in _CURVES.items():
        lines = [Line(title, *run.measured.curves.get(key, ((), ()))) for title, run in zip(titles, runs, strict=True)]
        if any(line.x for line in lines):
            chance = (0, 1) if key == "roc" else ()
            panels.append(Panel(heading(), across(), up(), Line("", chance, chance), lines, []))
    blocks: list[Block] = [*map(Paragraph, _differences_in_auc(runs)), *unfair_comparisons(runs)]
    blocks += [Panels(tr("The runs' curves, each for its class of interest"), panels)] if panels else []
    differing = [
        (str(setting), *(shortened(str(value), 60) or "–" for value in row))
        for setting, row in _differences(runs).items()
    ]
    if differing:
        blocks.append(Grid(tr("What differed"), (tr("Setting"), *titles), differing, len(runs) + 1))
    return [*blocks, Grid(tr("Measures, with 95% CIs where there are any"), (tr("Measure"), *titles), measures)]


def runs_report(runs: Sequence[Run]) -> list[Block]:
    """Lists all runs, and compares the latest, preferring named ones."""
    chosen = sorted(runs, key=lambda run: (bool(run.name) or run is runs[-1], run.number))[-MOST_COMPARED:]
    return [runs_grid(runs), *comparison_of(sorted(chosen, key=lambda run: run.number))] if runs else []


def runs_figures(runs: Sequence[Run]) -> list[Json]:
    return [
        {
            "number": run.number,
            "name": _name(run),
            "files": [{"name": name, "sha256": digest} for name, digest in run.data],
            "options": _options_of(run),
            "positive": run.measured.positive,
            "values": dict(run.measured.values),
            "intervals": dict(run.measured.intervals),
            "auc_difference": _against_an_earlier(run, runs[:at]),
        }
        for at, run in enumerate(runs)
    ]


def _options_of(run: Run) -> Json:
    """By their names in the API."""
    chosen = plain(run.choices)
    return {name: chosen[name] for name in (*_read_in_learning(run.choices), "deciding")}


def _against_an_earlier(run: Run, earlier: Sequence[Run]) -> Json | None:
    for other in reversed(earlier):
        if found := auc_difference(other, run):
            return {"against": other.number, "value": found[0], "interval": found[1]}
    return None
