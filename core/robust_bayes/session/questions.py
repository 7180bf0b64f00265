"""Putting questions to a session's model."""

from dataclasses import replace

import numpy as np

from ..answers import Answer
from ..choices import CaseFile, Experiment, HeldOut, Question, Screening, TypedCase, Unlabelled
from ..errors import Action, Note, Remedy, RocError
from ..evaluation import associations_of, class_of_interest
from ..messages import Later, tr
from ..models.families import adaptable_family_of
from ..options import FIRST_COPY, DecisionOptions, FoldOptions
from ..phrases import named, quoted
from ..progress import Progress, silent
from ..readers.reading import held_or_at
from ..tables import Table, normalized
from ..variables import (
    Filter,
    Matched,
    Schema,
    Source,
    compared_with_training,
    fingerprint,
    match_new_file,
    match_prepared,
    match_typed,
    profiled,
    recalled,
    shaped,
)
from .analyses import analyse, can_analyse_again, due_analyses, still_valid
from .names import with_positive_spelled_as_in
from .result import Asked, Result
from .runs import with_run
from .state import Session

NEEDS_DATA = Later(
    "Cross-validation needs the training data, which a saved classifier does not hold. Open the database itself."
)


def ask(session: Session, question: Question, progress: Progress = silent) -> Session:
    """Returns the session with this question's result last, replacing an equal earlier one."""
    session = session.ready(progress) if isinstance(question.subject, Experiment) else session.learned(progress)
    result = Result(question, _judged(_answer(session, question, progress)))
    result = replace(result, checksums=session.checksums_of(result.files, progress))
    if result.files and result.cases is not None:
        result = replace(result, is_of_own_data=session.is_own_data(result.cases.matched.table))
    result = replace(result, findings=still_valid(session, result, session.results))
    kept = (other for other in session.results if (other.question, other.checksums) != (question, result.checksums))
    waiting = tuple(other for other in session.waiting if other.question != question)
    return _with_standing_findings(
        with_run(replace(session, results=(*kept, result), waiting=waiting), result), progress
    )


def _with_standing_findings(session: Session, progress: Progress) -> Session:
    """Adds to the last result the findings that come with every answer."""
    result = session.results[-1]
    for name, due in due_analyses(session, result).items():
        if due.is_always and name not in result.findings:
            session = analyse(session, session.results[-1], name, progress)
    return session


def caught_up(session: Session, progress: Progress = silent) -> Session:
    """Returns the session with its waiting questions and their analyses answered."""
    if session.choices.stability and session.stability is None:
        session = with_stability(session, progress=progress)
    if session.choices.associations and session.classifies and not session.is_loaded:
        session = with_associations(session, progress)
    for question, analyses in session.waiting:
        if session.model:
            deciding = with_positive_spelled_as_in(session.model.schema.classes, question.deciding)
            question = replace(question, deciding=deciding)
        session = ask(replace(session, waiting=session.waiting[1:]), question, progress)
        for name in analyses:
            if name not in (result := session.results[-1]).findings and can_analyse_again(session, result, name):
                session = analyse(session, result, name, progress)
    return session


def with_stability(session: Session, workers: int | None = None, progress: Progress = silent) -> Session:
    session = session.learned(progress)
    family = adaptable_family_of(session.model)
    if session.training is None:
        raise RocError(tr("Stability needs the training data, which a saved classifier does not hold."))
    stability = family.stability(session.model, session.training, session.choices, workers, progress)
    return replace(session.choose(stability=True), stability=stability)


def has_associations(session: Session) -> bool:
    """Whether they are worked out, and for the present class of interest."""
    if session.associations is None or (training := session.training) is None:
        return False
    classes = training.schema.classes
    label = class_of_interest(classes, training.class_sizes, session.latest_rule.positive)
    return session.associations.positive == classes[label]


def with_associations(session: Session, progress: Progress = silent) -> Session:
    if session.is_loaded:
        raise RocError(tr("Odds ratios need the training data, which a saved classifier does not hold."))
    session = session.ready(progress).choose(associations=True)
    assert session.training is not None
    if has_associations(session):
        return session
    return replace(session, associations=associations_of(session.training, session.latest_rule.positive, progress))


def with_columns(
    session: Session, result: Result, name: str, columns: tuple[str, ...], progress: Progress = silent
) -> Session:
    """Returns the session with these columns chosen for an analysis, and with its finding, or without any.

    A column that stops being a predictor, or starts, changes the model. The result's question is then put again.
    """
    changed = session.choose(**{session.family.analyses[name].is_asked_by: columns})
    kept = {other: finding for other, finding in result.findings.items() if other != name}
    if changed.model is None:
        again = (*(other for other in kept if session.family.analyses[other].is_asked_by), *[name] * bool(columns))
        return caught_up(replace(changed.learned(progress), waiting=(Asked(result.question, again),)), progress)
    if columns:
        return analyse(changed, result, name, progress)
    bare = replace(result, findings=kept)
    return replace(changed, results=tuple(bare if other is result else other for other in changed.results))


def with_case_file(session: Session, file: CaseFile, progress: Progress = silent) -> Session:
    """Chooses a file, with the steps of an earlier one where it is from the same source."""
    session = session.learned(progress)
    assert session.model is not None
    schema = session.model.schema.with_source(latest_source(session))
    if schema.sources:
        table = schema.read(held_or_at(file.path, session.held, progress), file.reading, progress)
        mending, notes = recalled(schema, table, schema.sources, file.mending)
        is_settled = not any(note.offers(Action.SAME_SOURCE) for note in notes)
        file = replace(file, **vars(mending), ignore_saved_steps=is_settled and bool(session.model.schema.sources))
        session = session.noting(*(note for note in notes if not note.remedy))
    return session.choose(case_file=file)


def latest_source(session: Session) -> Source | None:
    sources = (result.cases.matched.source for result in reversed(session.results) if result.cases)
    return next(filter(None, sources), None)


def decided_anew(session: Session, result: Result, deciding: DecisionOptions, progress: Progress = silent) -> Session:
    """Returns the session with `deciding` chosen, and this result decided by it instead."""
    question = replace(result.question, deciding=deciding)
    answer = result.answer.decided_by(deciding, progress) or _answer(session, question, progress)
    anew = replace(result, question=question, answer=_judged(answer))
    anew = replace(anew, findings=still_valid(session, anew, [result]))
    kept = (other for other in session.results if other is not result and other.question != question)
    return _with_standing_findings(
        with_run(replace(session, results=(*kept, anew)).choose(deciding=deciding), anew), progress
    )


def _judged(answer: Answer) -> Answer:
    """Computes the slow confidence intervals now, and not when a page first shows them."""
    answer.verdict()
    return answer


def _answer(session: Session, question: Question, progress: Progress) -> Answer:
    subject = question.subject
    if isinstance(subject, FoldOptions | Experiment):
        if isinstance(subject, Experiment) != session.detects:
            if session.detects:
                raise RocError(tr("A detector cannot be validated in that way."))
            raise RocError(tr("A classifier cannot be validated in that way."))
        if session.training is None:
            raise RocError(NEEDS_DATA())
        return session.family.validate(session.training, session.choices, question, progress)
    assert session.learning is not None
    if isinstance(subject, Screening):
        return session.learning.screened(question.deciding, progress)
    model = session.model_in_use
    return session.family.answer(model, _cases(session, model.schema, subject, progress), question.deciding, progress)


def _cases(
    session: Session, schema: Schema, subject: CaseFile | TypedCase | Unlabelled | HeldOut, progress: Progress
) -> Matched:
    if isinstance(subject, TypedCase):
        return match_typed(schema, subject.values)
    if isinstance(subject, CaseFile):
        table = schema.read(held_or_at(subject.path, session.held, progress), subject.reading, progress)
        if session.is_own_data(table):
            text = tr("These are the training cases, so their score flatters. Cross-validation gives a fair one.")
            table = table.noting(Note(text, warning=True))
        schema = schema.with_missing(subject.missing)
        may_recall = not subject.ignore_saved_steps
        if (earlier := latest_source(session)) and earlier.fingerprint != fingerprint(table):
            table = table.noting(
                *(note for note in recalled(schema, table, [earlier], subject.mending)[1] if note.remedy)
            )
        matched = match_new_file(schema, table, subject.mending, may_recall, progress)
        return _with_time_and_groups(session, _offering_to_learn_without(session, matched))
    if isinstance(subject, HeldOut):
        if session.definition is None or session.definition.held_out is None:
            raise RocError(tr("No rows are held out. Choose them by a condition first."))
        matched = match_prepared(schema, session.definition.held_out, {}, progress=progress)
        return _with_time_and_groups(session, compared_with_training(matched, can_be_mended=False))
    if session.definition is None or schema.class_variable is None:
        raise RocError(tr("There is no training file with a class column to take the cases from."))
    column = session.definition.table.column(schema.class_variable.name)
    if not len(table := cases_without_an_outcome(session)):
        raise RocError(tr("Every case has a value of {name}, so none is left to classify.", name=quoted(column.name)))
    return match_prepared(schema, table, {normalized(column.name): ""}, progress=progress)


def is_filtered_by_outcome(session: Session) -> bool:
    if session.training is None:
        return False
    schema = session.training.schema
    return any(isinstance(step, Filter) and set(schema.outcome_columns) & set(step.inputs) for step in schema.steps)


def cases_without_an_outcome(session: Session) -> Table:
    """Those of the database, among them any that a filter on the outcome kept from learning."""
    definition = session.definition
    name = session.choices.class_name
    assert definition is not None
    assert name is not None
    if session.table and session.training and is_filtered_by_outcome(session):
        outcome = session.training.schema.outcome_columns
        table = shaped(session.table, replace(definition.options, hold_out=None), outcome).table
        definition = profiled(table, definition.steps, definition.options, silent)
    rows = np.flatnonzero(definition.unlabelled_rows(name))
    return replace(definition.table.take(rows), notes=(), has_names=True)


def _with_time_and_groups(session: Session, matched: Matched) -> Matched:
    matched = matched.timed_by(time) if (time := session.choices.time) else matched
    group = session.choices.group if session.classifies else None  # for the intervals
    return matched.grouped_by(group) if group and (group != FIRST_COPY or matched.table.find(group)) else matched


def _offering_to_learn_without(session: Session, matched: Matched) -> Matched:
    """Weights are fitted for all the attributes together, so a file that lacks some is better served by new ones."""
    absent = tuple(each.name for each in matched.schema.attributes if each.name not in matched.sources)
    if not (absent and session.training and session.classifies and session.choices.classifier.kind.is_fitted):
        return matched
    text = tr(
        "Learning again without {predictors} would let the other predictors make up for what is lacking.",
        predictors=named(absent, 5),
    )
    return replace(matched, notes=(*matched.notes, Note(text, Remedy(Action.LEARN_WITHOUT, absent), warning=True)))
