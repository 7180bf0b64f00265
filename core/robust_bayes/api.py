"""The public functions. Data is the path of any file that RoC reads, or a pandas DataFrame."""

import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, overload

from . import evaluation
from .answers import answers_sheet
from .choices import Choices, Experiment, HeldOut, Mending, Question, Screening
from .decisions import cost_matrix
from .errors import Note, RocError, checked
from .evaluation import (
    Predictions,
    Usage,
    Validated,
    Validation,
    curves_of,
    risk_groups_of,
    subgroups_in,
    thresholds_of,
)
from .models.classifier.model import Classifier
from .models.families import adaptable_family_of, family_of, load_model, save_model, updatable_family_of
from .models.family import ClassifierFamily
from .models.one_class.comparison import Comparison
from .models.one_class.detections import Detections
from .models.one_class.detector import Detector
from .options import (
    ClassifierOptions,
    DecisionOptions,
    DetectorOptions,
    ExperimentOptions,
    FoldOptions,
    Priors,
    ReadOptions,
    VariableOptions,
)
from .progress import silent
from .readers.reading import Data, read_table
from .session import (
    USUAL_SUPPLEMENTS,
    Project,
    Session,
    ask,
    check_project_name,
    description_of,
    follow_up,
    reopened,
    runs_figures,
    save_project,
    with_stability,
    with_usage,
    write_calculator,
    write_log,
    write_report,
    write_score_card,
)
from .storage import Sheet, write_sheet
from .tables import Column, File
from .variables import Shift, match_new_file, shaped

if TYPE_CHECKING:
    import pandas as pd

PathLike = str | os.PathLike[str]
Recodings = Mapping[str, Mapping[Any, Any]]
Group = TypeVar("Group")
Learnt = TypeVar("Learnt", Classifier, Detector)
_ESTIMATES = DecisionOptions(estimates=True)


def _given(options: Group | None, group: type[Group]) -> Group:
    if not isinstance(options, group | None):
        raise RocError(f"A robust_bayes.{group.__name__} is needed here, not {type(options).__name__}.")
    return group() if options is None else options


def _saved(session: Session, project: PathLike | None) -> Session:
    if project is not None:
        save_project(Project(session), Path(project))
    return session


def _learned(kind: type[Learnt], session: Session, project: PathLike | None) -> Learnt:
    """The model, with every note of its run."""
    session = _saved(session.learned(), project)
    return replace(checked(kind, session.model), notes=tuple(session.notes))


def _session(
    data: Data,
    class_column: str | int | None,
    reading: ReadOptions | None,
    variables: VariableOptions | None,
    group: str | int | None = None,
    project: PathLike | None = None,
    **more: Any,
) -> Session:
    table = read_table(data, _given(reading, ReadOptions))
    variables = _given(variables, VariableOptions)
    columns = {}
    for name, column_options in variables.columns.items():
        column = table.referred(name)
        columns[column.name if column else name] = column_options
    variables = replace(variables, columns=columns)
    whole = shaped(table, variables).table
    for name in columns:
        whole.column(name)  # which refuses one that is neither in the data nor made from it
    class_name, group = (None if name is None else whole.column(name).name for name in (class_column, group))
    choices = Choices(class_name=class_name, group=group, variables=variables, **more)
    session = Session(choices, table=table).defined()
    if project is not None:
        check_project_name(Path(project))
        if not isinstance(data, str | os.PathLike):
            raise RocError("A project needs its data as a file. Write the table to one first.")
        choices = replace(choices, paths=(os.fspath(data),), reading=_given(reading, ReadOptions))
        session = replace(session, choices=choices, logged=True)
        session = replace(session, checksums=session.checksums_of(table.files, silent))
    assert session.definition is not None
    # A program may never look at the notes, and must not take stray words for gaps unawares.
    for name, profile in session.definition.profiles.items():
        if name != class_name:
            for note in profile.unreadable:
                warnings.warn(note.text, stacklevel=3)
    return session


def learn(
    data: Data,
    class_column: str | int,
    *,
    options: ClassifierOptions | None = None,
    reading: ReadOptions | None = None,
    variables: VariableOptions | None = None,
    priors: Priors | None = None,
    drop_unlabelled: bool = False,
    tune: bool = False,
    group: str | int | None = None,
    project: PathLike | None = None,
    positive: str | None = None,
) -> Classifier:
    """Learn a robust classifier. `class_column` is a name, a number from 1, or "last". Points speak for `positive`."""
    more = _robust(options, priors, drop_unlabelled, tune)
    more["deciding"] = DecisionOptions(positive=positive)
    return _learned(Classifier, _session(data, class_column, reading, variables, group, project, **more), project)


class StabilityResult(NamedTuple):
    """The `classifier` keeps its ranges for other samples. `figures` is the JSON's `stability`."""

    classifier: Classifier
    figures: dict[str, Any]


def stability(
    data: Data,
    class_column: str | int,
    *,
    options: ClassifierOptions | None = None,
    deciding: DecisionOptions | None = None,
    reading: ReadOptions | None = None,
    variables: VariableOptions | None = None,
    priors: Priors | None = None,
    drop_unlabelled: bool = False,
    tune: bool = False,
    group: str | int | None = None,
    workers: int = 1,
) -> StabilityResult:
    """Learn as `learn` does, and anew on bootstrap samples. Several `workers` need the usual `__main__` guard."""
    more = _robust(options, priors, drop_unlabelled, tune)
    more["deciding"] = _given(deciding, DecisionOptions)
    session = with_stability(_session(data, class_column, reading, variables, group, **more), workers)
    assert session.stability is not None
    return StabilityResult(
        replace(session.model_in_use, notes=tuple(session.notes)), session.stability.figures()["stability"]
    )


def _mending(columns: Mapping[str, str] | None, convert: Mapping[str, str] | None, recode: Recodings | None) -> Mending:
    recodings = {
        str(name): {str(old): str(new) for old, new in pairs.items()} for name, pairs in (recode or {}).items()
    }
    return Mending(columns or {}, convert or {}, recodings)


def update(
    classifier: Classifier,
    data: Data,
    *,
    reading: ReadOptions | None = None,
    drop_unlabelled: bool = False,
    columns: Mapping[str, str] | None = None,
    convert: Mapping[str, str] | None = None,
    recode: Recodings | None = None,
) -> Classifier:
    """A new classifier that has also learned from these cases. Cut points stay as they are."""
    family, mending = updatable_family_of(classifier), _mending(columns, convert, recode)
    table = classifier.schema.read(data, _given(reading, ReadOptions))
    return checked(Classifier, family.update(classifier, table, mending, False, drop_unlabelled, silent))


def with_prevalence(classifier: Classifier, prevalence: Mapping[str, float]) -> Classifier:
    """The classifier with its risks moved to a population in which these classes have these shares."""
    stated = Choices(prevalence=prevalence).prevalence
    return checked(Classifier, adaptable_family_of(classifier).at_prevalence(classifier, stated))


class RecalibrationResult(NamedTuple):
    """`figures` is the JSON's `recalibration`, with the measures before and after."""

    classifier: Classifier
    figures: dict[str, Any]


def recalibrate(answers: Predictions, *, slope: bool = False) -> RecalibrationResult:
    """Fit a classifier's risks to the cases that `predict` answered with it, whose classes must be known."""
    if not (isinstance(answers, Predictions) and answers.owners is None and answers.matched.is_scored):
        raise RocError("Recalibrating needs what predict gives for a classifier, on cases whose outcome is known.")
    model, found = checked(Classifier, answers.classifiers[0]), evaluation.recalibrate(answers, bool(slope), silent)
    model = adaptable_family_of(model).recalibrated(model, found)
    return RecalibrationResult(replace(model, notes=found.notes), found.figures()["recalibration"])


def subgroups(answers: Predictions | Validation, *columns: str) -> list[dict[str, Any]]:
    """The performance by each column's values, as `--subgroups --json` gives it."""
    if not isinstance(answers, Predictions | Validation) or not answers.by_case.matched.is_scored:
        raise RocError("Subgroups need a classifier's answers on cases whose outcome is known.")
    return [group.figures() for name in columns for group in subgroups_in(answers.by_case, str(name), silent)]


@overload
def predict(
    model: Classifier,
    data: Data,
    *,
    deciding: DecisionOptions | None = None,
    reading: ReadOptions | None = None,
    columns: Mapping[str, str] | None = None,
    group: str | None = None,
    convert: Mapping[str, str] | None = None,
    recode: Recodings | None = None,
) -> Predictions: ...
@overload
def predict(
    model: Detector,
    data: Data,
    *,
    reading: ReadOptions | None = None,
    columns: Mapping[str, str] | None = None,
    convert: Mapping[str, str] | None = None,
    recode: Recodings | None = None,
) -> Detections: ...
def predict(
    model: Classifier | Detector,
    data: Data,
    *,
    deciding: DecisionOptions | None = None,
    reading: ReadOptions | None = None,
    columns: Mapping[str, str] | None = None,
    group: str | None = None,
    convert: Mapping[str, str] | None = None,
    recode: Recodings | None = None,
) -> Predictions | Detections:
    """Answer every case. `columns` names the data's column for each variable that it calls otherwise."""
    family = family_of(model)
    if deciding not in (None, _ESTIMATES) and not isinstance(family, ClassifierFamily):
        raise RocError(f"A {family.name} takes no decision rule: it has its own threshold.")
    table = model.schema.read(data, _given(reading, ReadOptions))
    matched = match_new_file(model.schema, table, _mending(columns, convert, recode))
    matched = matched if group is None else matched.grouped_by(matched.table.column(group).name)
    rule = _given(deciding, DecisionOptions)
    if model.usage and (deciding is None or ((rule.estimates or rule.pending) and not rule.sets_a_rule)):
        rule = model.usage.overridden(len(model.schema.classes), estimates=rule.estimates, pending=rule.pending)
    answers = family.answer(model, matched, rule, silent)
    if isinstance(family, ClassifierFamily):
        return checked(Predictions, answers)
    return checked(Detections, answers)


def cross_validate(
    data: Data,
    class_column: str | int,
    *,
    options: ClassifierOptions | None = None,
    folds: FoldOptions | None = None,
    deciding: DecisionOptions | None = None,
    reading: ReadOptions | None = None,
    variables: VariableOptions | None = None,
    priors: Priors | None = None,
    drop_unlabelled: bool = False,
    tune: bool = False,
    group: str | int | None = None,
    baselines: bool = False,
    fewest: bool = False,
    project: PathLike | None = None,
) -> Validation:
    """Repeated, stratified, seeded cross-validation of what `learn` would do with the same options."""
    more = _robust(options, priors, drop_unlabelled, tune)
    question = Question(_given(folds, FoldOptions), _given(deciding, DecisionOptions))
    session = _session(data, class_column, reading, variables, group, project, **more)
    session = _saved(ask(session.choosing(session.choices.asking(question)), question), project)
    answer = checked(Validation, session.results[-1].answer)
    for name, is_asked in (("baselines", baselines), ("fewest", fewest)):
        if is_asked:
            session = follow_up(session, session.results[-1], name)
    for finding in session.results[-1].findings.values():
        answer = replace(answer, **finding.figures())
    return replace(answer, remarks=(*session.notes, *answer.remarks))


def validate_held_out(
    data: Data,
    class_column: str | int,
    *,
    variables: VariableOptions,
    options: ClassifierOptions | None = None,
    deciding: DecisionOptions | None = None,
    reading: ReadOptions | None = None,
    priors: Priors | None = None,
    drop_unlabelled: bool = False,
    tune: bool = False,
    group: str | int | None = None,
    project: PathLike | None = None,
) -> Predictions:
    """Learn as `learn` does, and answer the rows that `variables.hold_out` keeps from learning."""
    session = _session(
        data, class_column, reading, variables, group, project, **_robust(options, priors, drop_unlabelled, tune)
    )
    question = Question(HeldOut(), _given(deciding, DecisionOptions))
    session = _saved(ask(session.choosing(session.choices.asking(question)), question), project)
    answers = checked(Predictions, session.results[-1].answer)
    return replace(answers, matched=replace(answers.matched, notes=(*session.notes, *answers.matched.notes)))


def curves(answers: Predictions | Validation) -> dict[str, Any]:
    """The ROC, precision–recall, calibration and decision curves, as `--curves --thresholds --json` gives them."""
    if not isinstance(answers, Predictions | Validation) or not answers.by_case.matched.is_scored:
        raise RocError("Curves need a classifier's answers on cases whose outcome is known.")
    figures = curves_of(answers.performance, silent).figures() | thresholds_of(answers.by_case, silent).figures()
    if answers.by_case.matched.schema.horizon:
        figures |= risk_groups_of(answers.by_case, False).figures() | {"follow_up": answers.figures()["follow_up"]}
    return figures


def shift(answers: Predictions | Detections) -> list[dict[str, Any]]:
    """The cases that `predict` answered, beside the training data, as in the JSON."""
    found: Shift | None = getattr(getattr(answers, "matched", None), "shift", None)
    if found is None:
        raise RocError("A comparison with the training data needs what predict gives.")
    return found.figures()


def gaps_by_class(
    data: Data, class_column: str | int, *, reading: ReadOptions | None = None, variables: VariableOptions | None = None
) -> list[dict[str, Any]]:
    """Whether each attribute's gaps are commoner in some class, the clearest difference first."""
    described = description_of(_session(data, class_column, reading, variables).learned(), with_cases=True)
    return list(described.figures["gaps_by_class"])


def attribute_auc(
    data: Data, class_column: str | int, *, reading: ReadOptions | None = None, variables: VariableOptions | None = None
) -> dict[str, float | None]:
    """How well each attribute alone tells the class of interest from the rest."""
    described = description_of(_session(data, class_column, reading, variables).learned(), with_cases=True)
    return dict(described.figures["attribute_auc"])


def _robust(options: ClassifierOptions | None, priors: Priors | None, drop: object, tune: object) -> dict[str, Any]:
    groups = {"classifier": _given(options, ClassifierOptions), "priors": _given(priors, Priors)}
    return groups | {"drop_unlabelled": bool(drop), "tune": bool(tune)}


def learn_detector(
    data: Data,
    class_column: str | int | None = None,
    target: object = None,
    *,
    options: DetectorOptions | None = None,
    reading: ReadOptions | None = None,
    variables: VariableOptions | None = None,
    group: str | int | None = None,
    time: str | None = None,
    reference: tuple[object, object] = (None, None),
    project: PathLike | None = None,
) -> Detector:
    """Learn a one-class detector from the cases of the `target` class, or from all cases.

    `reference` has the first and the last `time`, or row from 1, to learn from. Either may be None.
    """
    chosen = _one_class(target, options) | _period(time, reference)
    return _learned(Detector, _session(data, class_column, reading, variables, group, project, **chosen), project)


def screen(
    data: Data,
    class_column: str | int | None = None,
    target: object = None,
    *,
    options: DetectorOptions | None = None,
    reading: ReadOptions | None = None,
    variables: VariableOptions | None = None,
    group: str | int | None = None,
    time: str | None = None,
    reference: tuple[object, object] = (None, None),
) -> Detections:
    """Learn as `learn_detector` does, and judge every case of the data: a target without itself, the others as new."""
    chosen = _one_class(target, options) | _period(time, reference)
    session = ask(_session(data, class_column, reading, variables, group, **chosen), Question(Screening(), _ESTIMATES))
    answers = checked(Detections, session.results[-1].answer)
    return replace(answers, notes=(*session.notes, *answers.notes))


def _period(time: str | None, reference: tuple[object, object]) -> dict[str, Any]:
    if not (isinstance(reference, tuple | list) and len(reference) == 2):
        raise RocError("The reference is a pair: its first and its last time or row, either of which may be None.")
    first, last = (None if bound is None else str(bound) for bound in reference)
    return {"time": time, "reference_from": first, "reference_until": last}


def compare_imputations(
    data: Data,
    class_column: str | int,
    target: object,
    *,
    experiment: ExperimentOptions | None = None,
    options: DetectorOptions | None = None,
    reading: ReadOptions | None = None,
    variables: VariableOptions | None = None,
    workers: int = 1,
    group: str | int | None = None,
) -> Comparison:
    """Compare the four imputation methods. Several `workers` need the usual `__main__` guard in a script."""
    session = _session(data, class_column, reading, variables, group, **_one_class(target, options))
    question = Question(Experiment(_given(experiment, ExperimentOptions), workers=workers))
    return checked(Comparison, ask(session, question).results[-1].answer)


def _one_class(target: object, options: DetectorOptions | None) -> dict[str, Any]:
    label = None if target is None else str(target)
    return {"branch": Detector.kind, "target": label, "detector": _given(options, DetectorOptions)}


def with_rule(
    classifier: Classifier, deciding: DecisionOptions, *, validation: Validation | None = None, note: str = ""
) -> Classifier:
    """The classifier with a rule that `predict` uses and `save` keeps. `validation` must be under that rule."""
    if not isinstance(family_of(classifier), ClassifierFamily):
        raise RocError("A detector takes no decision rule: it has its own threshold.")
    cost_matrix(_given(deciding, DecisionOptions), classifier.classes)  # which refuses a rule for other classes
    usage = Usage.of(_given(deciding, DecisionOptions), classifier.classes, str(note), None)
    if validation is None:
        return replace(classifier, usage=usage)
    tried = validation.predictions if isinstance(validation, Validation) else None
    if not tried or Usage.of(tried.options, tried.classes, str(note), None) != usage:
        raise RocError("The validation must be what cross_validate gives with the same `deciding`.")
    return replace(classifier, usage=usage._replace(validated=Validated.of(validation)))


class ProjectResult(NamedTuple):
    """`answers` has one for each question that the project holds, and `runs` is as in the command's JSON."""

    model: Classifier | Detector
    answers: tuple[Predictions | Detections | Validation | Comparison, ...]
    runs: list[dict[str, Any]]
    notes: tuple[Note, ...]


def run_project(path: PathLike, *, data: PathLike | None = None, run: str | int | None = None) -> ProjectResult:
    """Run a `.rocp` file again: on other `data`, if that is given, and with the choices of a `run`."""
    project = reopened(Path(path), [] if data is None else [os.fspath(data)], None if run is None else str(run))
    session = project.session
    model: Any = session.model if session.is_loaded else with_usage(session, session.applicable_rule(), False)
    answers: Any = tuple(result.answer for result in session.results)
    return ProjectResult(model, answers, runs_figures(session.runs), (*project.notes, *session.notes))


def save_report(
    project: PathLike,
    path: PathLike,
    *,
    external: Sequence[PathLike] | None = None,
    supplement: Sequence[str] = USUAL_SUPPLEMENTS,
) -> None:
    """Write a project's report. `external` has the files to validate on; by default, the project's latest."""
    if isinstance(external, str | os.PathLike) or isinstance(supplement, str):
        raise RocError("Give external and supplement as lists.")
    session = reopened(Path(project), [], None).session
    files = None if external is None else [os.fspath(file) for file in external]
    write_report(session, Path(path), session.applicable_rule(), files, supplement)


def save_log(project: PathLike, path: PathLike) -> None:
    """Write all that a project has done, with its settings and the commands that repeat it."""
    write_log(reopened(Path(project), [], None).session, Path(path))


def save(model: Classifier | Detector, path: PathLike) -> None:
    """Write a `.roc` file. If that fails, an earlier file of the same name stays whole."""
    save_model(model, Path(path))


def save_calculator(classifier: Classifier, path: PathLike) -> None:
    """Write one HTML file that works the classifier out offline, by the rule and with the validation that it keeps."""
    write_calculator(classifier, Path(path))


def save_score_card(classifier: Classifier, path: PathLike) -> None:
    """Write a points score's card, for Word or as a web page."""
    write_score_card(classifier, Path(path))


def load(path: PathLike) -> Classifier | Detector:
    """Read a `.roc` file, which is checked first and holds nothing that can run."""
    model: Classifier | Detector = load_model(File.at(Path(path)))
    return model


def _sheet_of(answers: object) -> Sheet:
    by_case = getattr(answers, "by_case", None)
    if by_case is None:
        raise RocError(f"The result of predict or cross_validate is needed here, not {type(answers).__name__}.")
    return answers_sheet(by_case)


def export(answers: Predictions | Detections | Validation, path: PathLike) -> None:
    """Write the cases with their answers, as xlsx if the name ends so and otherwise as CSV."""
    sheet = _sheet_of(answers)
    index = sheet.table.index
    if index is not None and None not in index.names:  # a named index tells the cases apart
        names = [column for column in read_table(index.to_frame()).columns if not sheet.table.find(column.name)]
        sheet = replace(sheet, table=replace(sheet.table, columns=(*names, *sheet.table.columns)))
    write_sheet(sheet, Path(path))


def to_frame(answers: Predictions | Detections | Validation) -> "pd.DataFrame":
    """The answers' columns of `export`, a row for each case. An undecided case's `predicted` is missing."""
    import pandas as pd

    sheet = _sheet_of(answers)
    columns = [
        [cell or None for cell in column.cells()] if isinstance(column, Column) else column
        for column in sheet.more(slice(0, len(sheet.table)))
    ]
    return pd.DataFrame(dict(zip(sheet.more_names, columns, strict=True)), index=sheet.table.index)
