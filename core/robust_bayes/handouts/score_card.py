"""A points score on one page."""

from dataclasses import replace

from ..errors import RocError
from ..messages import tr, tr_n
from ..reports import Block, Heading, Paragraph
from ..scorecards import check_can_be_given_away, points_grid, risk_by_points, risk_grid
from ..variables import Derive
from .about import About


def _rule(about: About) -> str:
    """The total at which the best estimate passes the saved threshold or, without a rule, one half."""
    deciding, card = about.deciding, about.card
    if deciding.costs or (deciding.threshold and deciding.positive != card.schema.classes[about.target]):
        return ""
    threshold = deciding.threshold or 0.5
    total = next((total for total, risk in risk_by_points(card).items() if risk > threshold), None)
    if total is None:
        return tr("No total passes {threshold:g}%.", threshold=100 * threshold)
    return tr_n(
        "{count} point or more: {advice_above} Fewer: {advice_below}",
        "{count} points or more: {advice_above} Fewer: {advice_below}",
        total,
        advice_above=about.side_text(True),
        advice_below=about.side_text(False),
    )


def _how(step: Derive) -> str:
    name, text = step.name, step.formula.text
    if name in step.inputs:
        return tr(
            "Convert {name} first: put its recorded value into {formula}, and use the result wherever it is asked for.",
            name=name,
            formula=text,
        )
    return f"{name} = {text}."


def score_card(about: About) -> list[Block]:
    card = about.card
    if card.points is None:
        raise RocError(tr("A score card needs a points score, and this is another kind of classifier."))
    check_can_be_given_away(card, about.target)
    outcome = card.schema.variables[-1].name
    formulas = [_how(step) for step in card.schema.steps if isinstance(step, Derive) and step.name != outcome]
    gaps = tr("The card gives the best estimate; the calculator also gives the range that the training gaps allow.")
    paragraphs = [
        Paragraph.of(_rule(about), gaps if any(card.training_gaps.values()) else ""),
        Paragraph.of(about.origin(), *about.validation()),
        Paragraph(about.closing()),
    ]
    total = Heading(tr("Total: ________"), 3)
    lead = Paragraph.of(*about.whom_it_is_for(), *formulas)
    points = points_grid(
        card.reading(replace(card.schema, attributes=tuple(map(about.worded, card.schema.attributes))))
    )
    risks = risk_grid(card)._replace(title=tr("From the total to the chance"))
    blocks: list[Block] = [Heading(about.title, 1), lead, points, total, risks, *paragraphs]
    return [block for block in blocks if not isinstance(block, Paragraph) or block.text]
