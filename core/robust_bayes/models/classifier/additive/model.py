"""The additive model from its first sweep to its scorecard."""

from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np

from ....arrays import Floats, tally
from ....decisions import ClassBounds, by_class
from ....limits import require_memory
from ....messages import tr
from ....progress import Progress
from ....scorecards import ByClass, Census, Effect, LogProbabilities, Missing, Mixture, Pulled, Scorecard
from ....variables import FEWEST_NAMED, Cases, Schema
from ..companions import companion_names
from ..job import Job
from .backfitting import Backfit
from .gap_pulls import gap_pulls
from .profile_fit import fit_profiles
from .sample import Sample
from .scales import Scale, pooled_axis, scale_of
from .search import add_pairs, leave_out, own_term, size_of
from .terms import Term

_MOST_SEARCHED = 50_000  # cases; with more, the terms are chosen on a sample and then fitted to all
_FEWEST_SEARCHED = 2_000
_MOST_CELLS = 2**24  # cases × classes; and cases × attributes in the search
_SCORE_DIGITS = 3
_PULL_DIGITS = 4


@dataclass(eq=False)
class AdditiveModel:
    """`own` has the terms of single attributes, in use or not, and `pulls` each term's doubt from the gaps.

    The fitted scores are multiplied by the `slope`, and moved by the `shifts`.
    """

    schema: Schema
    fit: Backfit
    own: dict[Term, Scale]
    companions: tuple[str, ...]
    left_out: list[Term] = field(default_factory=list)
    pulls: dict[Term, Floats] = field(default_factory=dict)
    shifts: Floats | float = 0
    slope: float = 1

    @classmethod
    def started(cls, schema: Schema, sample: Sample, cases: Cases, job: Job, progress: Progress) -> "AdditiveModel":
        """With a term ready for each attribute and companion, and none in use."""
        affordable = _MOST_CELLS // max(len(schema.attributes), 4 * sample.class_count)
        searched = sample.case_by_case(int(np.clip(affordable, _FEWEST_SEARCHED, _MOST_SEARCHED)))
        require_memory(
            sample.class_count
            * sum(1000 * each.size + 24 * len(searched) // len(schema.attributes) for each in schema.attributes)
        )
        fit = Backfit(searched, progress)
        axes = [pooled_axis(at, attribute, sample) for at, attribute in enumerate(schema.attributes)]
        missing = [Missing(at, each) for at, each in enumerate(schema.attributes) if job.options.gaps_as_evidence]
        missing = [
            axis
            for axis in missing
            if sample.people_in(axis.cells(sample.states[axis.position]), 2).min() >= FEWEST_NAMED
        ]
        own = {}
        for axis in (*axes, *missing):
            progress(tr("Fitting the effects"), 0)
            shape = None if isinstance(axis, Missing) else job.options.shape.get(axis.attribute.name)
            scale = scale_of(axis, sample, cases, shape)
            own[own_term(scale, fit, job.target)] = scale
        return cls(schema, fit, own, tuple(axis.attribute.name for axis in missing))

    @property
    def usable(self) -> dict[Term, Scale]:
        """The attributes that have two cells to compare."""
        return {term: scale for term, scale in self.own.items() if np.count_nonzero(scale.is_open) > 1}

    def search(self, caution: float, required: Collection[int], most_pairs: int) -> None:
        self.fit.terms = list(self.usable)
        self.fit.sweep(8)
        left_out = leave_out(self.fit, caution, required)
        add_pairs(self.fit, self.usable, caution, most_pairs)
        self.left_out = [term for term in left_out if term not in self.fit.terms]

    def finish(self, sample: Sample) -> None:
        """Calibrates the chosen terms, fits them to the whole sample, and works out their doubt."""
        fit = self.fit
        intercepts, self.slope = fit.calibration()
        self.shifts = intercepts - self.slope * fit.intercepts
        if sample.total > (searched := len(fit.sample)):
            most = _MOST_CELLS // sample.class_count
            fit.read(sample if len(sample) <= most else sample.case_by_case(most))
            fit.sweep(2, short=0)
            self.fade_calibration(searched / fit.sample.total)
        self.pulls = self.gap_pulls()

    def fade_calibration(self, share: float) -> None:
        """It was fitted on this share of the cases. The need for it falls as their number grows."""
        self.slope = 1 + share * (self.slope - 1)
        self.shifts = share * self.shifts

    def gap_pulls(self) -> dict[Term, Floats]:
        residuals = self.fit.slopes()[0]
        return {term: gap_pulls(term, self.fit.sample, residuals, term.table[:, :-1]) for term in self.fit.terms}

    @property
    def terms(self) -> list[Term]:
        """One for each effect of the scorecard."""
        return [*self.own, *(term for term in self.fit.terms if term not in self.own)]

    @property
    def scores(self) -> Floats:
        """The sample's, classes by cases."""
        return by_class(self.slope * self.fit.scores + np.reshape(self.shifts, (-1, 1)))

    def mixture(self) -> Mixture:
        in_use = set(self.fit.terms)
        scales = {at: scale for at, (term, scale) in enumerate(self.own.items()) if term in in_use}
        return fit_profiles(self.fit, scales, self.scores)

    def scorecard(self, census: Census) -> Scorecard:
        """Without its profiles."""
        names = [*(each.name for each in self.schema.attributes), *companion_names(self.schema, self.companions)]
        name_of = {term.axes[0].reads: name for term, name in zip(self.own, names, strict=True)}
        effects = []
        scores = []
        pair_cases = {}
        for at, term in enumerate(self.terms):
            table = self.slope * term.table[:, :-1]
            pulls = self.slope * self.pulls.get(term, np.zeros((3, *table.shape)))
            pulls = np.ceil(pulls * 10**_PULL_DIGITS - 1e-6) / 10**_PULL_DIGITS + 0.0
            name = " × ".join(name_of[axis.reads] for axis in term.axes)
            effects.append(Effect(name, term.axes, round(size_of(table, term.occupancy), _SCORE_DIGITS)))
            scores.append(
                Pulled.of(by_class(table).T.round(_SCORE_DIGITS) + 0.0, np.array([by_class(each).T for each in pulls]))
            )
            if len(term.axes) == 2:
                cases = tally(term.cells, term.size + 1, self.fit.sample.counts)[:-1]
                pair_cases[at] = cases.reshape([axis.size for axis in term.axes]).astype(float)
        sizes = census.classes[:-1] + 0.5
        shares = sizes / sizes.sum()
        start = by_class(self.slope * self.fit.intercepts + self.shifts).round(_SCORE_DIGITS)
        return Scorecard(
            schema=self.schema,
            census=census,
            classes=ClassBounds(shares, shares),
            intercepts=start - np.log(shares),
            effects=effects,
            scores=scores,
            unknowns=ByClass([]),
            pair_cases=pair_cases,
            start_doubt=doubt_of_shares(sizes, float(census.classes[-1])),
            is_pooled=True,
        )


def doubt_of_shares(sizes: Floats, unlabelled: float) -> LogProbabilities | None:
    """Equations 9 and 10, as factors on each class's share: none of the cases without a class is of it, or all are."""
    if not unlabelled:
        return None
    everyone = sizes.sum() + unlabelled
    lower = np.full(len(sizes), sizes.sum() / everyone)
    upper = lower * (sizes + unlabelled) / sizes
    return LogProbabilities.between(np.log(lower)[None], np.log(upper)[None], np.zeros((1, len(sizes))))
