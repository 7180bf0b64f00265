"""A session's model as it is saved for daily use."""

from dataclasses import replace
from typing import Any

from ..choices import Question
from ..decisions import cost_matrix
from ..errors import Note, checked
from ..evaluation import Recalibrated, Usage, Validated, Validation
from ..messages import tr
from ..models.families import adaptable_family_of, family_of
from ..options import DecisionOptions, FoldOptions, Wording
from ..progress import Progress, silent
from .analyses import can_validate
from .questions import ask, decided_anew, latest_source
from .reporting.result_blocks import verdict_of
from .state import Session


def disclosure_of(model: Any) -> list[Note]:
    """A warning, unless the model's file tells of no participant."""
    text = tr(
        "This file holds counts by outcome, or cases, from which participants' details can be worked out. Guard it as "
        "you would the data."
    )
    return [] if family_of(model).is_safe_to_share(model) else [Note(text)]


def with_usage(session: Session, deciding: DecisionOptions, may_validate: bool, progress: Progress = silent) -> Any:
    """Returns the model with this rule, the user's note, the latest file's mending, and a cross-validation."""
    model = session.model_in_use
    model = replace(model, schema=model.schema.with_source(latest_source(session)))
    if not session.classifies:
        return model
    cost_matrix(deciding, model.schema.classes)  # refuses a rule for other classes
    usage = Usage.of(deciding, model.schema.classes, session.choices.note, None)
    latest = next((each for each in reversed(session.results) if isinstance(each.question.subject, FoldOptions)), None)
    session = replace(session, logged=False)
    validated = None
    if latest and latest.question.deciding != deciding:
        latest = decided_anew(session, latest, deciding, progress).results[-1]
    elif not latest and may_validate and can_validate(session):
        latest = ask(session, Question(FoldOptions(), deciding), progress).results[-1]
    if latest:
        cautions = tuple(verdict_of(session, latest).cautions)
        validated = Validated.of(replace(checked(Validation, latest.answer), cautions=cautions))
    elif model.usage:
        validated = model.usage.validated_under(usage.deciding)
    return replace(model, usage=usage._replace(validated=validated, wording=_wording(session, model)))


def recalibration_of(session: Session) -> Recalibrated | None:
    """The latest recalibration that was worked out."""
    findings = (finding for result in reversed(session.results) for finding in result.findings.values())
    return next((finding for finding in findings if isinstance(finding, Recalibrated)), None)


def recalibrated_model(session: Session) -> Any:
    found = checked(Recalibrated, recalibration_of(session))
    model = adaptable_family_of(session.model).recalibrated(session.model_in_use, found)
    usage = model.usage._replace(note=session.choices.note or model.usage.note, wording=_wording(session, model))
    return replace(model, usage=usage)


def _wording(session: Session, model: Any) -> Wording:
    return model.usage.wording if model.usage and session.choices.wording == Wording() else session.choices.wording
