"""One typed case, as it is printed."""

from datetime import datetime

from ...choices import TypedCase
from ...messages import tr
from ...phrases import listed
from ...reports import Block, Facts, Grid, Heading, Paragraph
from ...variables import Variable
from ...version import __version__
from ..state import Session

_MOST_UNKNOWN = 30


def case_facts(session: Session, case: TypedCase) -> list[tuple[str, str]]:
    """The known values, with states by their labels."""
    assert session.model is not None
    pairs = ((session.model.schema.field(name), text) for name, text in case.values.items() if text)
    return [(attribute.title, _shown(attribute, text)) for attribute, text in pairs]


def _shown(attribute: Variable, text: str) -> str:
    return attribute.labels[attribute.keys[text]] if text in attribute.keys else text


def case_sheet(session: Session, name: str = "") -> list[Block]:
    """The printable sheet of the last result, without its closing tables."""
    model = session.model
    result = session.results[-1]
    case = result.question.subject
    typed = result.typed
    assert model is not None
    assert typed is not None
    assert isinstance(case, TypedCase)
    known = case_facts(session, case)
    blocks = list(typed.report)
    while isinstance(blocks[-1], Grid):
        blocks.pop()
    given = {model.schema.field(name).name for name, text in case.values.items() if text}
    unknown = [attribute.title for attribute in session.family.form_fields(model) if attribute.name not in given]
    outcome, now = model.schema.class_variable, datetime.now()
    about = [
        session.choices.note,
        *session.family.describe(model).adaptations,
        model.usage.in_a_line() if model.usage else "",
        tr(
            "From {file}, on {date} at {time}, by RoC {version}.",
            file=session.choices.source.name,
            date=f"{now:%Y-%m-%d}",
            time=f"{now:%H:%M}",
            version=__version__,
        ),
    ]
    return [
        Heading(f"{name or tr('One case')}: {model.schema.outcome_title if outcome else tr('is it normal?')}", 1),
        *([Facts(known)] if known else []),
        *([Paragraph(tr("Unknown: {predictors}.", predictors=listed(unknown, _MOST_UNKNOWN)))] if unknown else []),
        *result.answer.notes,
        *blocks,
        *map(Paragraph, filter(None, about)),
    ]
