"""Which gaps are worth chasing? The coverage that each attribute's training gaps cost."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..classifier import posterior, rules
from ..classifier.counts import Counts
from ..classifier.model import Classifier, case_pieces, evidence_of, total_evidence
from ..options import DecisionOptions
from ..progress import Progress, silent
from .folds import Trial


@dataclass(frozen=True)
class GapCost:
    """`coverage` is an estimate: it supposes that the missing values are like the observed ones."""

    name: str
    missing: int
    coverage: float
    gain: float


@dataclass(frozen=True)
class GapCosts:
    coverage: float
    ranking: tuple[GapCost, ...]


def gap_costs(
    trials: Iterable[Trial], whole: Classifier, options: DecisionOptions, progress: Progress = silent
) -> GapCosts:
    """`whole` is the classifier of all the training data, whose gaps are reported."""
    # Weak dominance always decides, so its coverage would show nothing.
    options = replace(options, rule="stochastic") if options.rule == "weak" else options
    decided: Counter[str | None] = Counter()
    missing = dict(zip(whole.attributes, whole.counts.missing_by_attribute, strict=True))
    class_name = whole.schema.variables[-1].name
    missing[class_name] = whole.counts.missing_classes
    cases = 0
    for trial in trials:
        classifier, cases = trial.classifier, cases + len(trial.cases)
        labelled_only = _without_unlabelled(classifier) if classifier.counts.missing_classes else None
        for rows in case_pieces(classifier, len(trial.cases)):
            total = total_evidence(classifier, trial.cases, rows)
            now = _count_decided(classifier, total, options)
            decided[None] += now
            for position, name in enumerate(classifier.attributes):
                if missing.get(name):
                    progress("Ranking the gaps", rows.start / len(trial.cases))
                    known = evidence_of(classifier, trial.cases, position, rows, at_random=True)
                    changed = total - evidence_of(classifier, trial.cases, position, rows) + known
                    decided[name] += _count_decided(classifier, changed, options) - now
            if labelled_only:
                changed = total_evidence(labelled_only, trial.cases, rows)
                decided[class_name] += _count_decided(labelled_only, changed, options) - now
    coverage = decided[None] / cases
    ranking = [
        GapCost(name, gaps, coverage + decided[name] / cases, decided[name] / cases)
        for name, gaps in missing.items()
        if gaps
    ]
    return GapCosts(coverage, tuple(sorted(ranking, key=lambda cost: -cost.gain)))


def _count_decided(classifier: Classifier, evidence: Floats, options: DecisionOptions) -> int:
    decisions = rules.decide(posterior.joint(classifier.bounds, evidence), options, classifier.classes)
    return int(np.count_nonzero(decisions != rules.UNDECIDED))


def _without_unlabelled(classifier: Classifier) -> Classifier:
    labelled = np.append(np.ones(len(classifier.classes), np.int64), 0)
    counts = classifier.counts
    return replace(classifier, counts=Counts(counts.classes * labelled, tuple(t * labelled for t in counts.attributes)))
