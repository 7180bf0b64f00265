"""Learning a one-class detector, screening with it, and comparing imputations."""

from dataclasses import replace
from typing import Any

from ..choices import Experiment, Question, Screening
from ..errors import RocError, checked
from ..messages import tr
from ..models.one_class.comparison import Comparison
from ..models.one_class.detections import Detections
from ..models.one_class.detector import Detector
from ..options import (
    DetectorOptions,
    ExperimentOptions,
    ReadOptions,
    VariableOptions,
)
from ..readers.reading import Data
from ..session import (
    ask,
)
from .starting import ESTIMATES, PathLike, given, learned, session_for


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
    """Learn a one-class detector from the normal cases.

    Args:
        data: A file in any input format, a pandas DataFrame or a pyarrow Table.
        class_column: The column that tells normal cases from others, if there is one.
        target: The normal class; by default every case is normal.
        options: The imputation, the detector and its acceptance rate.
        reading: The layout of the file, where it is not to be guessed.
        variables: Kinds, missing codes, bins, formulas, follow-up and weights.
        group: The column that identifies each subject, whose rows stay together.
        time: The column of dates or numbers that orders the cases.
        reference: The first and the last `time`, or row from 1, to learn from. Either may be None.
        project: A `.rocp` file to save the work in. The data must then be a file.
    """
    chosen = _one_class(target, options) | _period(time, reference)
    return learned(Detector, session_for(data, class_column, reading, variables, group, project, **chosen), project)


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
    """Learn as `learn_detector` does, and judge every case of the data: a target without itself, the others as new.

    Args:
        data: A file in any input format, a pandas DataFrame or a pyarrow Table.
        class_column: The column that tells normal cases from others, if there is one.
        target: The normal class; by default every case is normal.
        options: The imputation, the detector and its acceptance rate.
        reading: The layout of the file, where it is not to be guessed.
        variables: Kinds, missing codes, bins, formulas, follow-up and weights.
        group: The column that identifies each subject, whose rows stay together.
        time: The column of dates or numbers that orders the cases.
        reference: The first and the last `time`, or row from 1, to learn from. Either may be None.
    """
    chosen = _one_class(target, options) | _period(time, reference)
    session = ask(
        session_for(data, class_column, reading, variables, group, **chosen), Question(Screening(), ESTIMATES)
    )
    answers = checked(Detections, session.results[-1].answer)
    return replace(answers, notes=(*session.notes, *answers.notes))


def _period(time: str | None, reference: tuple[object, object]) -> dict[str, Any]:
    if not (isinstance(reference, tuple | list) and len(reference) == 2):
        raise RocError(tr("The reference is a pair: its first and its last time or row, either of which may be None."))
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
    """Compare the four imputation methods.

    Args:
        data: A file in any input format, a pandas DataFrame or a pyarrow Table.
        class_column: The column that tells normal cases from others, if there is one.
        target: The normal class; by default every case is normal.
        experiment: The folds, and the shares of entries to delete.
        options: The imputation, the detector and its acceptance rate.
        reading: The layout of the file, where it is not to be guessed.
        variables: Kinds, missing codes, bins, formulas, follow-up and weights.
        workers: The number of processes. Several need the usual `__main__` guard in a script.
        group: The column that identifies each subject, whose rows stay together.
    """
    session = session_for(data, class_column, reading, variables, group, **_one_class(target, options))
    question = Question(Experiment(given(experiment, ExperimentOptions), workers=workers))
    return checked(Comparison, ask(session, question).results[-1].answer)


def _one_class(target: object, options: DetectorOptions | None) -> dict[str, Any]:
    label = None if target is None else str(target)
    return {"branch": Detector.kind, "target": label, "detector": given(options, DetectorOptions)}
