"""Learning, adapting and validating a classifier."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from .. import evaluation
from ..choices import Choices, HeldOut, Question
from ..decisions import cost_matrix
from ..errors import RocError, checked
from ..evaluation import (
    Predictions,
    Usage,
    Validated,
    Validation,
)
from ..messages import tr
from ..models.classifier.model import Classifier
from ..models.families import adaptable_family_of, family_of, updatable_family_of
from ..models.family import ClassifierFamily
from ..options import (
    ClassifierOptions,
    DecisionOptions,
    FoldOptions,
    Priors,
    ReadOptions,
    VariableOptions,
    Wording,
)
from ..progress import silent
from ..readers.reading import Data
from ..session import (
    analyse,
    ask,
    description_of,
    verdict_of,
    with_stability,
)
from .starting import PathLike, Recodings, given, learned, mending_of, saved, session_for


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
    """Learn a robust classifier.

    Args:
        data: A file in any input format, a pandas DataFrame or a pyarrow Table.
        class_column: The outcome: its name, its number from 1, or "last".
        options: The kind of classifier and its settings; by default the paper's.
        reading: The layout of the file, where it is not to be guessed.
        variables: Kinds, missing codes, bins, formulas, follow-up and weights.
        priors: What is believed before the data; by default uniform.
        drop_unlabelled: Whether to leave out the cases without an outcome.
        tune: Whether to choose binning and precision by cross-validation.
        group: The column that identifies each subject, whose rows stay together.
        project: A `.rocp` file to save the work in. The data must then be a file.
        positive: The class that a points score speaks for.
    """
    more = _robust(options, priors, drop_unlabelled, tune)
    more["deciding"] = DecisionOptions(positive=positive)
    return learned(Classifier, session_for(data, class_column, reading, variables, group, project, **more), project)


class StabilityResult(NamedTuple):
    """The `classifier` keeps its ranges for resamples. `figures` is the JSON's `stability`."""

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
    """Learn as `learn` does, and anew on bootstrap samples.

    Args:
        data: A file in any input format, a pandas DataFrame or a pyarrow Table.
        class_column: The outcome: its name, its number from 1, or "last".
        options: The kind of classifier and its settings; by default the paper's.
        deciding: The rule, threshold or costs, and the gap bias.
        reading: The layout of the file, where it is not to be guessed.
        variables: Kinds, missing codes, bins, formulas, follow-up and weights.
        priors: What is believed before the data; by default uniform.
        drop_unlabelled: Whether to leave out the cases without an outcome.
        tune: Whether to choose binning and precision by cross-validation.
        group: The column that identifies each subject, whose rows stay together.
        workers: The number of processes. Several need the usual `__main__` guard in a script.
    """
    more = _robust(options, priors, drop_unlabelled, tune)
    more["deciding"] = given(deciding, DecisionOptions)
    session = with_stability(session_for(data, class_column, reading, variables, group, **more), workers)
    assert session.stability is not None
    return StabilityResult(
        replace(session.model_in_use, notes=tuple(session.notes)), session.stability.figures()["stability"]
    )


def update(
    classifier: Classifier,
    data: Data,
    *,
    reading: ReadOptions | None = None,
    drop_unlabelled: bool = False,
    columns: Mapping[str, str] | None = None,
    convert: Mapping[str, str] | None = None,
    recode: Recodings | None = None,
    same_source: bool = False,
) -> Classifier:
    """A new classifier that has also learned from these cases. Cut points stay as they are.

    Args:
        classifier: What `learn` or `load` gave.
        data: A file in any input format, a pandas DataFrame or a pyarrow Table.
        reading: The layout of the file, where it is not to be guessed.
        drop_unlabelled: Whether to leave out the cases without an outcome.
        columns: The data's column for each variable that it calls otherwise.
        convert: By column, a formula that replaces it.
        recode: By column, the new value for each old one.
        same_source: Whether to mend the data as a saved earlier file from its site was.
    """
    family = updatable_family_of(classifier)
    mending = mending_of(columns, convert, recode, same_source)
    table = classifier.schema.read(data, given(reading, ReadOptions))
    return checked(Classifier, family.update(classifier, table, mending, False, drop_unlabelled, silent))


def with_prevalence(classifier: Classifier, prevalence: Mapping[str, float]) -> Classifier:
    """The classifier with its risks moved to a population in which these classes have these shares.

    Args:
        classifier: What `learn` or `load` gave.
        prevalence: Shares by class. Those that are not named share the rest.
    """
    stated = Choices(prevalence=prevalence).prevalence
    return checked(Classifier, adaptable_family_of(classifier).at_prevalence(classifier, stated))


class RecalibrationResult(NamedTuple):
    """`figures` is the JSON's `recalibration`, with the measures before and after."""

    classifier: Classifier
    figures: dict[str, Any]


def recalibrate(answers: Predictions, *, slope: bool = False) -> RecalibrationResult:
    """Fit a classifier's risks to the cases that `predict` answered with it, whose classes must be known.

    Args:
        answers: What `predict` gave.
        slope: Whether to fit the spread of the risks, and not only their level.
    """
    if isinstance(answers, Predictions):
        answers.matched.refuse_if_outcome_in_doubt()
    if not (isinstance(answers, Predictions) and answers.owners is None and answers.matched.is_scored):
        raise RocError(tr("Recalibrating needs what predict gives for a classifier, on cases whose outcome is known."))
    model = checked(Classifier, answers.classifiers[0])
    found = evaluation.recalibrate(answers, bool(slope), silent)
    model = adaptable_family_of(model).recalibrated(model, found)
    return RecalibrationResult(replace(model, notes=found.notes), found.figures()["recalibration"])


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
    compare: Sequence[str] = (),
    added_value: Sequence[str] = (),
    site: str | None = None,
    project: PathLike | None = None,
) -> Validation:
    """Repeated, stratified, seeded cross-validation of what `learn` would do with the same options.

    Args:
        data: A file in any input format, a pandas DataFrame or a pyarrow Table.
        class_column: The outcome: its name, its number from 1, or "last".
        options: The kind of classifier and its settings; by default the paper's.
        folds: The number of folds and of repeats, and the seed.
        deciding: The rule, threshold or costs, and the gap bias.
        reading: The layout of the file, where it is not to be guessed.
        variables: Kinds, missing codes, bins, formulas, follow-up and weights.
        priors: What is believed before the data; by default uniform.
        drop_unlabelled: Whether to leave out the cases without an outcome.
        tune: Whether to choose binning and precision by cross-validation.
        group: The column that identifies each subject, whose rows stay together.
        baselines: Whether to try the usual models on the same folds.
        fewest: Whether to find the fewest attributes that do.
        compare: Columns that hold an existing score. They are then no predictors.
        added_value: Predictors to learn with and without.
        site: A column whose values are each left out in turn.
        project: A `.rocp` file to save the work in. The data must then be a file.
    """
    more = _robust(options, priors, drop_unlabelled, tune)
    columns = {"compare": compare, "added_value": added_value, "site": () if site is None else site}
    question = Question(given(folds, FoldOptions), given(deciding, DecisionOptions))
    session = session_for(data, class_column, reading, variables, group, project, **more, **columns)
    session = ask(session.choosing(session.choices.asking(question)), question)
    answer = checked(Validation, session.results[-1].answer)
    for name, is_asked in {"baselines": baselines, "fewest": fewest, **columns}.items():
        if is_asked:
            session = analyse(session, session.results[-1], name)
    session = saved(session, project)
    for finding in session.results[-1].findings.values():
        answer = replace(answer, **finding.figures())
    cautions = tuple(verdict_of(session, session.results[-1]).cautions)
    return replace(answer, remarks=(*session.notes, *answer.remarks), cautions=cautions)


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
    """Learn as `learn` does, and answer the rows that `variables.hold_out` keeps from learning.

    Args:
        data: A file in any input format, a pandas DataFrame or a pyarrow Table.
        class_column: The outcome: its name, its number from 1, or "last".
        variables: Kinds, missing codes, bins, formulas, follow-up and weights.
        options: The kind of classifier and its settings; by default the paper's.
        deciding: The rule, threshold or costs, and the gap bias.
        reading: The layout of the file, where it is not to be guessed.
        priors: What is believed before the data; by default uniform.
        drop_unlabelled: Whether to leave out the cases without an outcome.
        tune: Whether to choose binning and precision by cross-validation.
        group: The column that identifies each subject, whose rows stay together.
        project: A `.rocp` file to save the work in. The data must then be a file.
    """
    session = session_for(
        data, class_column, reading, variables, group, project, **_robust(options, priors, drop_unlabelled, tune)
    )
    question = Question(HeldOut(), given(deciding, DecisionOptions))
    session = saved(ask(session.choosing(session.choices.asking(question)), question), project)
    answers = checked(Predictions, session.results[-1].answer)
    return replace(answers, matched=replace(answers.matched, notes=(*session.notes, *answers.matched.notes)))


def gaps_by_class(
    data: Data, class_column: str | int, *, reading: ReadOptions | None = None, variables: VariableOptions | None = None
) -> list[dict[str, Any]]:
    """Whether each attribute's gaps are commoner in some class, the clearest difference first.

    Args:
        data: A file in any input format, a pandas DataFrame or a pyarrow Table.
        class_column: The outcome: its name, its number from 1, or "last".
        reading: The layout of the file, where it is not to be guessed.
        variables: Kinds, missing codes, bins, formulas, follow-up and weights.
    """
    described = description_of(session_for(data, class_column, reading, variables).learned(), with_cases=True)
    return list(described.figures["gaps_by_class"])


def attribute_auc(
    data: Data, class_column: str | int, *, reading: ReadOptions | None = None, variables: VariableOptions | None = None
) -> dict[str, float | None]:
    """How well each attribute alone tells the class of interest from the rest.

    Args:
        data: A file in any input format, a pandas DataFrame or a pyarrow Table.
        class_column: The outcome: its name, its number from 1, or "last".
        reading: The layout of the file, where it is not to be guessed.
        variables: Kinds, missing codes, bins, formulas, follow-up and weights.
    """
    described = description_of(session_for(data, class_column, reading, variables).learned(), with_cases=True)
    return dict(described.figures["attribute_auc"])


def _robust(options: ClassifierOptions | None, priors: Priors | None, drop: object, tune: object) -> dict[str, Any]:
    groups = {"classifier": given(options, ClassifierOptions), "priors": given(priors, Priors)}
    return groups | {"drop_unlabelled": bool(drop), "tune": bool(tune)}


def with_rule(
    classifier: Classifier,
    deciding: DecisionOptions,
    *,
    validation: Validation | None = None,
    note: str = "",
    wording: Wording | None = None,
) -> Classifier:
    """The classifier with a rule that `predict` uses and `save` keeps.

    Args:
        classifier: What `learn` or `load` gave.
        deciding: The rule, threshold or costs, and the gap bias.
        validation: What `cross_validate` gave under this rule.
        note: A line on whom the classifier is for.
        wording: Your words in its calculator, card and workbook.
    """
    if not isinstance(family_of(classifier), ClassifierFamily):
        raise RocError(tr("A detector takes no decision rule: it has its own threshold."))
    cost_matrix(given(deciding, DecisionOptions), classifier.classes)  # which refuses a rule for other classes
    usage = Usage.of(given(deciding, DecisionOptions), classifier.classes, str(note), None)
    usage = usage._replace(wording=given(wording, Wording))
    if validation is None:
        return replace(classifier, usage=usage)
    tried = validation.predictions if isinstance(validation, Validation) else None
    if not tried or Usage.of(tried.options, tried.classes, "", None).deciding != usage.deciding:
        raise RocError(tr("The validation must be what cross_validate gives with the same `deciding`."))
    return replace(classifier, usage=usage._replace(validated=Validated.of(validation)))
