"""What a report tells of an additive model, and what an update needs of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ....classifier_kinds import Trend
from ....errors import Action, Note, Remedy
from ....messages import Later, tr
from ....phrases import listed, named, quoted
from ....scorecards import Scorecard
from ..companions import companion_notes
from ..model import Classifier, Fit
from .points import WIDEST_POINTS
from .totals import TotalsV4

_SHAPES = {"rising": Later("{name} rising"), "falling": Later("{name} falling"), "straight": Later("{name} straight")}


@dataclass(frozen=True)
class Additive(Fit):
    """It was fitted on this many `cases`. Its `totals` are saved only if it `is_updatable`."""

    caution: float
    cases: int
    companions: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()
    shapes: Mapping[str, Trend] = field(default_factory=dict)
    is_points: bool = False
    is_updatable: bool = False
    totals: TotalsV4 | None = field(default=None, repr=False)

    held_fixed = Later("the terms, their shrinkage and each case's residual")
    is_updated_by_counts = False
    has_priors = False

    @property
    def title(self) -> str:  # type: ignore[override]
        if self.is_points:
            return tr("a points score, with caution {caution:g}", caution=self.caution)
        return tr("flexible, with caution {caution:g}", caution=self.caution)

    @property
    def has_curves(self) -> bool:  # type: ignore[override]
        return not self.is_points

    def methods(self, card: Scorecard) -> list[str]:
        pairs = listed((pair.title for pair in card.pairs), 40)
        shapes = listed((_SHAPES[shape](name=quoted(name)) for name, shape in self.shapes.items()), 40)
        sentences = [
            tr(
                "Each effect was adjusted for the others by backfitting, and shrunk by Gaussian priors averaged over "
                "their size and smoothness. Categories of under five cases were pooled."
            ),
            tr("These shapes were imposed: {shapes}.", shapes=shapes) if shapes else "",
            tr("These pairs gained over 3 in log Bayes factor, and were added: {pairs}.", pairs=pairs)
            if pairs
            else tr("No interaction of two predictors was added."),
            tr(
                "At a caution of {caution:g}, {names} did not gain what the gaps could cost, and went unused.",
                caution=self.caution,
                names=named(self.left_out, 40),
            )
            if self.left_out
            else "",
            tr("One slope and the intercepts were then fitted to approximately left-out scores."),
            tr(
                "The effects were scaled so that the widest spans {points} points, and rounded. An unknown "
                "value got the points of an average one. Every result is that of the rounded score.",
                points=WIDEST_POINTS,
            )
            if self.is_points
            else tr(
                "A case's unknown values were averaged over latent profiles of cases, weighted by its known values."
            ),
        ]
        return list(filter(None, sentences))

    def notes(self, classifier: Classifier) -> list[Note]:
        notes = companion_notes(self.companions)
        if self.left_out:
            titles = named((classifier.schema.attribute(name).title for name in self.left_out), 6)
            text = tr(
                "Left out because of the gaps, which could cost more than the values tell: {titles}.", titles=titles
            )
            notes.append(Note(text, Remedy(Action.ALWAYS_USE, values=self.left_out)))
        if self.cases < classifier.census.real.classes[:-1].sum() and not classifier.schema.weight:
            text = tr(
                "The effects, and their doubt, were fitted on a seeded sample of {cases:,} cases.", cases=self.cases
            )
            notes.append(Note(text))
        return notes
