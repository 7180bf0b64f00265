"""The analyses that a family can put to a result."""

from collections.abc import Iterable
from dataclasses import asdict, replace

from ..answers import Finding
from ..choices import Choices, TypedCase
from ..errors import RocError
from ..messages import tr
from ..models.family import Analysis
from ..options import FoldOptions
from ..progress import Progress, silent
from ..variables import Training
from .result import Result
from .state import Session

_QUICK_CELLS = 2 * 10**7  # cases × attributes × classes × folds, which are learned in a few seconds
_QUICK_FOLDS = 100


def analyse(session: Session, result: Result, name: str, progress: Progress = silent) -> Session:
    """Returns the session with this analysis answered for the result."""
    asked = session.family.analyses[name]
    if asked.needs_classes and not result.is_scored:
        if result.cases:
            result.cases.matched.refuse_if_outcome_in_doubt()
        raise RocError(tr('"{heading}" can be answered only on cases whose outcome is known.', heading=asked.heading()))
    choices = replace(session.choices, deciding=result.question.deciding)
    finding = asked.work(session.model, session.training, choices, result.answer, progress)
    extended = replace(result, findings={**result.findings, name: finding})
    return replace(session, results=tuple(extended if other is result else other for other in session.results))


def can_analyse(session: Session, result: Result, name: str) -> bool:
    analysis = session.family.analyses.get(name)
    return analysis is not None and (result.is_scored or not analysis.needs_classes)


def can_analyse_again(session: Session, result: Result, name: str) -> bool:
    """Whether an analysis that a project names is possible on this data, with the columns now chosen."""
    if not can_analyse(session, result, name):
        return False
    option = session.family.analyses[name].is_asked_by
    columns = getattr(session.choices, option) if option else None
    return columns is None or bool(columns and result.cases and all(map(result.cases.matched.table.find, columns)))


def is_quick_to_validate(session: Session) -> bool:
    """Whether the usual cross-validation is possible, and takes a few seconds at most."""
    if (training := session.training) is None or session.choices.is_tuned or not session.classifies:
        return False
    return _cells(training, session.choices) <= _QUICK_CELLS and can_validate(session)


def _cells(training: Training, choices: Choices) -> int:
    cells = len(training.cases) * len(training.schema.attributes) * len(training.schema.classes)
    return cells * choices.classifier.kind.relative_cost


def can_validate(session: Session) -> bool:
    if (training := session.training) is None:
        return False
    groups = training.cases.groups
    return bool((training.class_sizes.sum() if groups is None else groups.max() + 1) >= FoldOptions.folds)


def due_analyses(session: Session, result: Result) -> dict[str, Analysis]:
    """The analyses that are possible and useful for this result, answered or not."""
    if result.cases is None or isinstance(result.question.subject, TypedCase):
        return {}
    return {
        name: analysis
        for name, analysis in session.family.analyses.items()
        if can_analyse(session, result, name)
        and (session.training or not analysis.needs_training)
        and analysis.is_due(result.answer)
    }


def is_quick(session: Session, result: Result, analysis: Analysis) -> bool:
    subject = result.question.subject
    training = session.training
    folds, repeats = (subject.folds, subject.repeats) if isinstance(subject, FoldOptions) else (1, 1)
    if not analysis.relearns or training is None:
        # With many folds, the classifiers are not kept.
        return folds <= _QUICK_FOLDS or analysis.view == "performance"
    return not session.choices.is_tuned and folds * repeats <= min(
        _QUICK_FOLDS, _QUICK_CELLS / _cells(training, session.choices)
    )


def for_a_report(session: Session, progress: Progress = silent) -> Session:
    """Answers every due, quick analysis that needs no new learning."""
    for at in range(len(session.results)):
        for name, due in due_analyses(session, session.results[at]).items():
            result = session.results[at]
            if not (name in result.findings or due.relearns or due.is_on_request) and is_quick(session, result, due):
                session = analyse(session, result, name, progress)
    return session


def still_valid(session: Session, result: Result, earlier: Iterable[Result]) -> dict[str, Finding]:
    """The earlier findings on the same cases that read no changed decision option."""
    now = asdict(result.question.deciding)
    kept = dict[str, Finding]()
    for other in earlier:
        if (other.question.subject, other.checksums) == (result.question.subject, result.checksums):
            changed = {name for name, value in asdict(other.question.deciding).items() if value != now[name]}
            for name, finding in other.findings.items():
                reads = session.family.analyses[name].reads
                if changed.isdisjoint(now if reads is None else reads):
                    kept[name] = finding
    return kept
