"""How the targets' gaps were filled, for the user to look at."""

from dataclasses import dataclass, replace

import numpy as np

from ...messages import tr, tr_as
from ...options import DecisionOptions
from ...phrases import number_text, quoted
from ...progress import Progress
from ...reports import MOST_BARS, Chart, Histogram, Line, Lines, histogram_edges
from ...storage import Sheet
from ...tables import Column, Table
from ..family import Learned
from .detections import Detections, screen
from .detector import Detector
from .imputation.methods import Imputed
from .targets import Targets


@dataclass(frozen=True, eq=False)
class Imputations(Learned[Detector]):
    targets: Targets
    imputed: Imputed

    def screened(self, deciding: DecisionOptions, progress: Progress) -> Detections:
        return screen(self.model, self.targets, deciding, progress)

    @property
    def has_trace(self) -> bool:
        """Without gaps, the trace would show only the sampler's noise."""
        return self.imputed.trace is not None and bool(self.model.statistics.incomplete_cases)

    def diagnostics(self, attribute: int | None = None) -> list[Chart]:
        """Observed against imputed values, and the trace of their mean."""
        if attribute is None:
            gappy = np.flatnonzero(self.targets.missing.any(axis=0))
            return [chart for position in gappy.tolist() for chart in self.diagnostics(position)]
        targets = self.targets
        imputed = self.imputed
        variable = targets.schema.attributes[attribute]
        span = targets.features.spans[attribute]
        values = targets.values[:, span]
        missing = np.isnan(values[:, 0])
        drawn = np.vstack([completed[missing, span] for completed in imputed.completions])
        observed = values[~missing]
        groups = {tr_as("values", "observed"): observed}
        title = tr("{name}: observed", name=variable.title)
        if len(drawn):
            groups[tr_as("values", "imputed")] = drawn
            title = tr("{name}: observed and imputed", name=variable.title)
        traced = int(observed.mean(axis=0).argmax())
        if variable.is_continuous:
            edges = histogram_edges(np.vstack(list(groups.values())))[::2]
            edges.append(2 * edges[-1] - edges[-2] if len(edges) > 1 else edges[0] + 2)
            series = [(name, (np.histogram(group, edges)[0] / len(group)).tolist()) for name, group in groups.items()]
            charts: list[Chart] = [Histogram(title, tr("share of values"), series, edges)]
        else:
            shown = np.sort(np.argsort(-observed.mean(axis=0))[: MOST_BARS // 2])
            series = [(name, group.mean(axis=0)[shown].tolist()) for name, group in groups.items()]
            charts = [
                Histogram(title, tr("share of values"), series, labels=[variable.states[state] for state in shown])
            ]
        if imputed.trace is not None:
            steps = range(len(imputed.trace))
            line = Line("", steps, imputed.trace[:, span.start + traced].tolist())
            middle = tr("median") if imputed.copula.knots else tr("mean")
            what = (
                middle
                if variable.is_continuous
                else tr("share of {category}", category=quoted(variable.states[traced]))
            )
            kept = steps[imputed.spacing :: imputed.spacing] if imputed.spacing else ()
            title = tr("Trace; dashed steps were kept") if kept else tr("Trace")
            charts.append(Lines(title, tr_as("iteration", "step"), what, [line], kept))
        return charts

    def completed(self) -> Sheet:
        """The completed data sets one below the other, numbered in a last column."""
        table = self.targets.definition.table
        features = self.targets.features
        completions = self.imputed.completions
        stacked = np.vstack(completions)
        filled = {}
        for attribute, span in zip(features.attributes, features.spans, strict=True):
            name = attribute.name
            if attribute.is_continuous:
                filled[name] = Column.of(name, list(map(number_text, stacked[:, span.start].tolist())))
            else:
                filled[name] = Column.labelled(attribute.states, stacked[:, span].argmax(axis=1), name)
        copies = len(completions)
        columns = (filled.get(each.name) or replace(each, codes=np.tile(each.codes, copies)) for each in table.columns)
        numbers = np.repeat(np.arange(1.0, copies + 1), len(table))
        return Sheet(Table(tuple(columns), files=table.files), ["imputation"], lambda rows: [numbers[rows]])
