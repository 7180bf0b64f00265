"""Coverage and accuracy along the scale from "the gaps fall by chance" to "they could be anything"."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...answers import Json
from ...arrays import at_rows
from ...decisions import Promise, rules
from ...messages import tr
from ...phrases import percent
from ...progress import Progress
from ...reports import BiasCurve, Block, Grid, Paragraph
from ..metrics.confusion import Score, score
from ..validation.batches import case_pieces
from ..validation.predictions import Predictions
from ..wording.measure_tables import count_figures

BIASES = (1, 1.1, 1.2, 1.35, 1.5, 1.75, 2, 2.5, 3, 4, 5, 7, 10, 15, 20, 50, 100, None)
_TABLED = (1, 1.5, 2, 3, 5, 10, None)


class GapBiasCurve(NamedTuple):
    scores: list[Score]  # one for each of BIASES
    promise: Promise

    def report(self) -> list[Block]:
        coverage = [each.coverage or 0 for each in self.scores]
        accuracy = [each.accuracy for each in self.scores]
        chart = BiasCurve(tr("Coverage and accuracy by gap bias"), BIASES, coverage, accuracy, self.promise.unlimited)
        points = zip(BIASES, chart.labels, coverage, accuracy, strict=True)
        rows = [(label, percent(decided), percent(right)) for bias, label, decided, right in points if bias in _TABLED]
        text = tr(
            "If the training gaps fall by chance, {share} of the cases are decided; if they could be anything, "
            "{least_share}. A gap bias of 2 lets a category's odds among the missing values be up to twice, or half, "
            "its odds among those recorded with the same outcome.",
            share=percent(coverage[0], 1),
            least_share=percent(coverage[-1], 1),
        )
        return [
            Paragraph.of(text, chart.remark),
            chart,
            Grid(chart.title, (tr("Gap bias"), tr("Coverage"), tr("Accuracy")), rows),
        ]

    def figures(self) -> Json:
        points = zip(BIASES, self.scores, strict=True)
        curve = [{"gap_bias": bias} | count_figures(result, result.labelled > 0) for bias, result in points]
        return {"gap_bias_curve": curve}


def gap_bias_curve(predictions: Predictions, progress: Progress) -> GapBiasCurve:
    """Scores the predictions' rule at each bias. Intervals nest, so guaranteed answers are not recomputed."""
    options = predictions.options
    cases = predictions.matched.cases
    classes = predictions.classes
    is_guaranteed = options.rule != "weak" and options.propagation == "joint"
    limits = [replace(options, gap_bias=bias) for bias in reversed(BIASES)]
    scores = [score(classes, None, np.zeros(0, np.int16))] * len(BIASES)
    for card, rows in predictions.by_owner(np.arange(len(cases))):
        decisions = np.full(len(rows), rules.UNDECIDED, np.int16)
        truth = None if cases.classes is None else cases.classes[rows]
        done = scores[0].cases
        for at, limited in enumerate(limits):
            still_open = np.flatnonzero((decisions == rules.UNDECIDED) | (not is_guaranteed))
            for piece in case_pieces(len(classes), len(still_open)):
                progress(tr("Trying other gap biases"), (done + len(rows) * at / len(limits)) / cases.total)
                posterior = card.posterior(cases, rows[still_open[piece]], limited)
                decisions[still_open[piece]] = rules.decide(posterior, limited, classes)
            scores[at] += score(classes, truth, decisions, at_rows(cases.masses, rows))
    return GapBiasCurve(scores[::-1], predictions.performance.promise)
