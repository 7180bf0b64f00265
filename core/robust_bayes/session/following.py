"""The further questions that a family can put to a result."""

from collections.abc import Iterable
from dataclasses import asdict, replace

from ..answers import Finding
from ..choices import TypedCase
from ..errors import RocError
from ..models.family import FollowUp
from ..options import FoldOptions
from ..progress import Progress, silent
from .result import Result
from .run import Session

_QUICK_CELLS = 2 * 10**7  # cases × attributes × classes × folds, which are learned in a few seconds
_QUICK_FOLDS = 100


def follow_up(session: Session, result: Result, name: str, progress: Progress = silent) -> Session:
    """The session with one of its family's further questions put to this result."""
    further = session.family.follow_ups[name]
    if further.needs_classes and not result.is_scored:
        raise RocError(f'"{further.heading}" can be answered only on cases whose class is known.')
    choices = replace(session.choices, deciding=result.question.deciding)
    finding = further.work(session.model, session.training, choices, result.answer, progress)
    known = replace(result, findings={**result.findings, name: finding})
    return replace(session, results=tuple(known if each is result else each for each in session.results))


def can_follow(session: Session, result: Result, name: str) -> bool:
    """Other data may not allow a follow-up that a project names."""
    further = session.family.follow_ups.get(name)
    return further is not None and (result.is_scored or not further.needs_classes)


def is_quick_to_validate(session: Session) -> bool:
    """Whether the usual cross-validation is possible, and takes a few seconds at most."""
    if (training := session.training) is None or session.choices.tune:
        return False
    cells = len(training.cases) * len(training.schema.attributes) * len(training.schema.classes)
    return cells <= _QUICK_CELLS and can_validate(session)


def can_validate(session: Session) -> bool:
    if (training := session.training) is None:
        return False
    groups = training.cases.groups
    return bool((training.class_sizes.sum() if groups is None else groups.max() + 1) >= FoldOptions.folds)


def due_follow_ups(session: Session, result: Result) -> dict[str, FollowUp]:
    """Those that this result can have and would gain by, whether or not it has them yet."""
    if result.cases is None or isinstance(result.question.subject, TypedCase):
        return {}
    return {
        name: further
        for name, further in session.family.follow_ups.items()
        if (result.is_scored or not further.needs_classes)
        and (session.training or not further.needs_training)
        and further.is_due(result.answer)
    }


def is_quick(session: Session, result: Result, further: FollowUp) -> bool:
    subject, training = result.question.subject, session.training
    folds, repeats = (subject.folds, subject.repeats) if isinstance(subject, FoldOptions) else (1, 1)
    if not further.relearns or training is None:
        return folds <= _QUICK_FOLDS or (further.leads and not further.relearns)  # many folds' classifiers are not kept
    cells = len(training.cases) * len(training.schema.attributes) * len(training.schema.classes)
    return not session.choices.tune and folds * repeats <= min(_QUICK_FOLDS, _QUICK_CELLS / cells)


def for_a_report(session: Session, progress: Progress = silent) -> Session:
    """With all that is due and needs no new learning."""
    for at in range(len(session.results)):
        for name, further in due_follow_ups(session, session.results[at]).items():
            result = session.results[at]
            if not (name in result.findings or further.relearns) and is_quick(session, result, further):
                session = follow_up(session, result, name, progress)
    return session


def still_valid(session: Session, result: Result, earlier: Iterable[Result]) -> dict[str, Finding]:
    """The findings on the same cases that do not depend on how the way of deciding has changed since."""
    now, kept = asdict(result.question.deciding), dict[str, Finding]()
    for each in earlier:
        if (each.question.subject, each.checksums) == (result.question.subject, result.checksums):
            changed = {name for name, value in asdict(each.question.deciding).items() if value != now[name]}
            reads = {name: session.family.follow_ups[name].reads for name in each.findings}
            kept |= {
                name: each.findings[name]
                for name, own in reads.items()
                if not changed & {*(now if own is None else own)}
            }
    return kept
