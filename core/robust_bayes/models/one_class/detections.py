"""A detector's answers."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace

import numpy as np

from ...answers import USUAL_REASONS, CaseAnswer, Field, Json, Measured, Verdict, reason_names
from ...arrays import Bools, Floats, Ints, Rows, at_rows, pieces
from ...errors import Note, RocError
from ...evaluation import area_under_curve, rate, sketch
from ...messages import ENGLISH, Later, in_language, numeral, tr, tr_as, tr_n
from ...options import DecisionOptions
from ...phrases import percent
from ...progress import Progress, silent
from ...reports import Block, Facts, Histogram, Paragraph, histogram_edges
from ...storage import Sheet
from ...tables import Column
from ...variables import Matched, Schema, match
from .control_chart import case_p_text, control_chart, strangest_grid
from .detector import Detector
from .report import rate_cautions, rate_text, rates_in_words
from .scoring import strangeness
from .scoring.ensemble import NEW
from .scoring.p_values import Votes, judge
from .scoring.reasons import reasons_of
from .targets import Targets
from .watch.findings import Watched
from .watch.time_axis import in_time

VERDICTS = ("outlier", "target", "")
_OUTLIER, _TARGET, _BLANK = range(3)  # a case without any value has no verdict
_FLAGGED_AMONG = {"reference": Later("Flagged among the targets"), "others": Later("Flagged among the others")}


@dataclass(frozen=True)
class Rates:
    """The shares of targets accepted and of outliers rejected, and the area under the ROC curve."""

    tpr: float | None
    tnr: float | None
    auc: float | None


def rates_of(votes: Votes, targets: Bools, outliers: Bools) -> Rates:
    accepted = votes.accepted
    return Rates(
        rate(accepted[targets].sum(), targets.sum()),
        rate((~accepted[outliers]).sum(), outliers.sum()),
        area_under_curve(votes.scores[targets], votes.scores[outliers]),
    )


def split_by_truth(schema: Schema, target: str | None, classes: Ints) -> tuple[Bools, Bools]:
    """Which cases are targets and which outliers. One without a class is neither."""
    targets = classes == schema.classes.index(target)
    return targets, ~targets & (classes != len(schema.classes))


@dataclass(frozen=True, eq=False)
class Detections:
    """A detector's answers. `verdicts` are positions in `VERDICTS`, and `rates` needs a class column.

    Where the training file's own cases were screened, `learned_from` tells which of them are the targets.
    """

    matched: Matched = field(repr=False)
    detector: Detector = field(repr=False)
    scores: Floats = field(repr=False)
    deciding: Floats = field(repr=False)
    votes: Ints = field(repr=False)
    verdicts: Ints = field(repr=False)
    rates: Rates | None
    p_values: Floats = field(repr=False)
    notes: tuple[Note, ...] = ()
    with_estimates: bool = field(default=False, repr=False)
    learned_from: Bools | None = field(default=None, repr=False)
    watched: Watched | None = field(default=None, repr=False)
    reasons: int = field(default=0, repr=False)

    def __len__(self) -> int:
        return len(self.votes)

    @property
    def accepted(self) -> Bools:
        return np.equal(self.verdicts, _TARGET)

    @property
    def predicted(self) -> list[str | None]:
        return [VERDICTS[verdict] or None for verdict in self.verdicts.tolist()]

    @property
    def changes(self) -> list[Json]:
        """Which variables changed, how and since when, the clearest first."""
        return self.watched.figures() if self.watched else []

    def explain(self, case: int) -> strangeness.Strangeness:
        """Why the case at this position is as strange as it is."""
        if not -len(self) <= case < len(self):
            raise RocError(f"There is no case at position {case}: there are {len(self):,}, counted from 0.")
        ensemble = self.detector.ensemble
        return strangeness.strangeness_of(ensemble, *ensemble.features.values(self.matched.cases, np.array([case])))

    @property
    def _is_calibrated(self) -> bool:
        return self.detector.ensemble.reference is not None

    @property
    def by_case(self) -> "Detections":
        return self

    @property
    def _strangeness(self) -> Floats:
        """Above zero for an outlier, and NaN without a verdict."""
        return np.where(self.verdicts == _BLANK, np.nan, -self.deciding)

    def _headline(self) -> Facts:
        outliers, accepted, blank = np.bincount(self.verdicts, minlength=3).tolist()
        rates = self.rates
        facts = [
            (tr("Cases"), numeral(len(self))),
            (tr("Accepted"), numeral(accepted)),
            (tr("Outliers"), numeral(outliers)),
        ]
        facts += [(tr("No verdict"), numeral(blank))] if blank else []
        if not rates and len(parts := self._parts()) > 1:
            for name, (cases, flagged) in parts.items():
                facts.append((_FLAGGED_AMONG[name](), percent(flagged / cases, 1)))
        if rates:
            facts.append((tr("Normal cases accepted"), percent(rates.tpr, 1)))
            facts.append((tr("Outliers caught"), percent(rates.tnr, 1)))
            facts.append(("AUC", rate_text(rates.auc)))
        return Facts(facts, headline=True)

    def _parts(self) -> dict[str, tuple[int, int]]:
        """The numbers judged and flagged among a screened file's targets, and among its other cases."""
        if self.learned_from is None:
            return {}
        judged = self.verdicts != _BLANK
        flagged = self.verdicts == _OUTLIER
        parts = {"reference": self.learned_from & judged, "others": ~self.learned_from & judged}
        return {name: (int(rows.sum()), int((rows & flagged).sum())) for name, rows in parts.items() if rows.any()}

    def report(self) -> list[Block]:
        beyond = self._strangeness
        timeline = self.matched.timeline
        strangest = strangest_grid(beyond, self.p_values, timeline)
        if timeline is None:
            return [self._headline(), self._histogram(), *strangest]
        trends = self.watched.report() if self.watched else []
        return [*trends, self._headline(), *self._by_chance(), *control_chart(timeline, beyond), *strangest]

    def _by_chance(self) -> list[Block]:
        if not (acceptance := self.detector.options.acceptance):
            return []
        left_out = tr("Each target was judged without itself.") if self.learned_from is not None else ""
        alarms = tr("About {share:.3g}% of normal cases are flagged by chance.", share=100 * (1 - acceptance))
        return [Paragraph.of(left_out, alarms)]

    def _histogram(self) -> Histogram:
        scores = -self.deciding[self.verdicts != _BLANK]
        edges = histogram_edges(np.append(scores, -(0.1**9)))
        series = [("", np.histogram(scores, edges)[0].tolist())]
        title = tr("Strangeness: above zero is unlike the targets")
        return Histogram(title, tr("cases"), series, edges, cut_points=[0.0])

    overview = report

    def verdict(self) -> Verdict:
        flagged = int((self.verdicts == _OUTLIER).sum())
        judged = int((self.verdicts != _BLANK).sum())
        if len(self) == 1 or not judged:
            return Verdict()
        text = Later("The detector flags {flagged:,} of the {judged:,} cases ({share}).")
        if len(parts := self._parts()) > 1:
            judged, flagged = parts["others"]
            text = Later("The detector flags {flagged:,} of the {judged:,} cases that it did not learn from ({share}).")
        changes = self.watched.sentences() if self.watched else []
        sentences = [*changes, text(flagged=flagged, judged=judged, share=percent(flagged / judged, 0))]
        is_steady = not (self.watched and self.watched.has_news)
        if (rates := self.rates) and rates.tpr is not None and rates.tnr is not None:
            sentences.append(rates_in_words(rates.tpr, rates.tnr))
            cautions = rate_cautions(rates.tpr, rates.tnr)
            return Verdict(sentences, cautions, is_steady and not cautions)
        return Verdict(sentences, is_success=is_steady)

    def figures(self) -> Json:
        figures: Json = {"cases": len(self), "accepted": int(self.accepted.sum())}
        figures["p_values"] = np.where(np.isnan(self.p_values), np.array(None), self.p_values).tolist()
        figures |= {name: {"cases": cases, "outliers": flagged} for name, (cases, flagged) in self._parts().items()}
        figures |= {"changes": self.changes} if self.watched else {}
        return figures | (asdict(self.rates) if self.rates else {})

    def in_a_line(self) -> str:
        return self._headline().in_a_line()

    def measured(self) -> Measured | None:
        if self.rates is None:
            return None
        targets, outliers = split_by_truth(self.matched.schema, self.detector.target, self.matched.cases.labels)
        judged = (targets | outliers) & (self.verdicts != _BLANK)
        measures = {"cases": len(self), "tpr": self.rates.tpr, "tnr": self.rates.tnr, "auc": self.rates.auc}
        return Measured(measures, {}, sketch(-self.scores[judged], outliers[judged]))

    def _shown(self) -> tuple[Floats, list[str], Ints]:
        """The scores, the labels of the vote counts, and each case's label; all blank without a verdict."""
        members = len(self.detector.ensemble.members)
        blank = self.verdicts == _BLANK
        words = [*(tr("{votes} of {detectors}", votes=votes, detectors=members) for votes in range(members + 1)), ""]
        return np.where(blank, np.nan, self.scores), words, np.where(blank, members + 1, self.votes)

    def decided_by(self, options: DecisionOptions, progress: Progress) -> None:
        return None

    def sheet(self, in_full: bool = False) -> Sheet:
        with in_language(ENGLISH):
            scores, words, votes = self._shown()
        columns: dict[str, Callable[[Rows], Column | Floats]] = {
            "predicted": lambda rows: Column.labelled(VERDICTS, self.verdicts[rows]),
            "score": scores.__getitem__,
            "votes": lambda rows: Column.labelled(words, votes[rows]),
        }
        if self.with_estimates or (in_full and self._is_calibrated):
            columns["p_value"] = self.p_values.__getitem__
        if (learned_from := self.learned_from) is not None:
            columns["reference"] = lambda rows: Column.labelled(("no", "yes"), learned_from[rows].astype(np.uint8))
        reasons = self.reasons or USUAL_REASONS * in_full

        def more(rows: Rows) -> list[Column | Floats]:
            return [*(cells(rows) for cells in columns.values()), *self._reasons(rows, reasons)]

        return Sheet(self.matched.table, [*columns, *reason_names(reasons)], more)

    def _reasons(self, rows: Rows, count: int) -> list[Column]:
        """Only an outlier has any."""
        ensemble = self.detector.ensemble
        is_outlier = self.verdicts[rows] == _OUTLIER
        places = np.zeros((count, len(is_outlier)), np.intp)
        texts = [""]
        if count and is_outlier.any():
            cases = np.arange(len(self))[rows][is_outlier]
            texts, places[:, is_outlier] = reasons_of(
                ensemble, *ensemble.features.values(self.matched.cases, cases), count
            )
        return [Column.labelled(texts, row) for row in places]

    def fields(self) -> list[Field]:
        _, words, votes = self._shown()
        beyond = self._strangeness
        fields = [
            Field(tr("Answer"), self.verdicts.take, _verdict_word, lambda verdict: verdict != _TARGET),
            Field(tr("Strangeness"), beyond.take, lambda score: "" if np.isnan(score) else numeral(score, "+.3f")),
            Field(tr("Accepted by"), votes.take, words.__getitem__),
        ]
        return [*fields, Field(tr("p-value"), self.p_values.take, case_p_text)] if self._is_calibrated else fields

    def subsets(self) -> dict[str, Callable[[Progress], Bools]]:
        return {tr("Outliers"): lambda _: self.verdicts == _OUTLIER}

    def of_case(self, case: int) -> CaseAnswer:
        if self.verdicts[case] == _BLANK:
            sentence = tr("No verdict: no variable of this case has a value.")
            advice = tr("Give what you know of it, and RoC says whether it is like the normal cases, and if not, why.")
            normal = strangeness.normal_grid(self.detector.ensemble)
            return CaseAnswer(_verdict_word(_BLANK), sentence, [Paragraph(sentence), Paragraph(advice), normal])
        explained = self.explain(case)
        is_accepted = bool(self.verdicts[case] == _TARGET)
        attributes = {attribute.name: attribute for attribute in self.detector.schema.attributes}
        why = "" if is_accepted else strangeness.why_sentence(explained, attributes)
        paragraph = Paragraph.of(*self._verdict(case), why, strangeness.gaps_sentence(explained, is_accepted))
        chart = strangeness.reasons_chart(explained, attributes)
        blocks = [paragraph, *filter(None, [chart]), *strangeness.reasons_grid(explained, attributes)]
        return CaseAnswer(_verdict_word(self.verdicts[case]), paragraph.text, blocks, chart)

    def case_figures(self, cases: Sequence[int]) -> Json:
        """The explanations, after the first case's answer."""
        explanations = [{"case": case + 1} | self._answer_figures(case) | self._why_figures(case) for case in cases]
        return self._answer_figures(cases[0]) | {"explanations": explanations}

    def _answer_figures(self, case: int) -> Json:
        score = None if self.verdicts[case] == _BLANK else self.scores.item(case)
        p_value = None if np.isnan(self.p_values[case]) else self.p_values.item(case)
        verdict = VERDICTS[self.verdicts[case]] or None
        return {"predicted": verdict, "score": score, "votes": self.votes.item(case), "p_value": p_value}

    def _why_figures(self, case: int) -> Json:
        why = self.explain(case)
        return {"reasons": [reason._asdict() for reason in why.reasons], "flagged_fillings": why.flagged_fillings}

    def _verdict(self, case: int) -> Iterator[str]:
        measure = tr("strangeness {value:+.3g}", value=-self.deciding[case])
        if self._is_calibrated:
            measure = f"p = {case_p_text(self.p_values[case])}"
        if self.verdicts[case] == _TARGET:
            yield tr("Target: this case is like the normal ones ({measure}).", measure=measure)
        else:
            yield tr("Outlier: this case is unlike the normal ones ({measure}).", measure=measure)
        if 0 < (votes := self.votes[case]) < (members := len(self.detector.ensemble.members)):
            yield tr("It is accepted by {votes} of {detectors} detectors.", votes=votes, detectors=members)


def _verdict_word(verdict: int) -> str:
    return (tr("outlier"), tr_as("a detector's verdict", "target"), tr("no verdict"))[verdict]


def screen(detector: Detector, targets: Targets, deciding: DecisionOptions, progress: Progress) -> Detections:
    """Classifies the training file. Each target is judged without its subject and copies."""
    if detector.ensemble.reference is None:
        raise RocError(tr("The paper's settings cannot leave a case out. To screen cases, give an acceptance rate."))
    matched = match(detector.schema, replace(targets.whole, notes=(), has_names=True), progress=progress)
    target_rows = np.full(len(targets.whole), NEW)
    target_rows[targets.rows] = np.arange(len(targets.rows))
    return detect(detector, replace(matched, timeline=targets.timeline), deciding, progress, target_rows)


def detect(
    detector: Detector,
    matched: Matched,
    deciding: DecisionOptions,
    progress: Progress = silent,
    target_rows: Ints | None = None,
) -> Detections:
    """Classifies the cases. `target_rows` is as for `Ensemble.raw_scores`."""
    matched = in_time(matched, detector.watch)
    watched = Watched.of(detector.watch, matched) if detector.watch else None
    if target_rows is not None and matched.timeline and matched.timeline.period is None:
        watched = None  # all of it is the reference
    cases = matched.cases
    ensemble = detector.ensemble
    features = ensemble.features
    raw_scores = np.empty((len(ensemble.members), len(cases)))
    gaps = np.empty((len(cases), len(features.spans)), bool)
    has_unseen = np.empty(len(cases), bool)
    for rows in pieces(len(cases), 2**20 // features.width):
        values, unseen = features.values(cases, rows)
        gaps[rows] = features.gaps(values, unseen)
        has_unseen[rows] = unseen.any(axis=1)
        inner = _part_of(progress, rows, len(cases))
        raw_scores[:, rows] = ensemble.raw_scores(values, unseen, at_rows(target_rows, rows), inner)
    outcome = judge(ensemble, raw_scores, gaps, has_unseen, target_rows, progress)
    blank = gaps.all(axis=1)
    rates = None
    if cases.classes is not None:
        targets, outliers = split_by_truth(detector.schema, detector.target, cases.classes)
        rates = rates_of(outcome, targets & ~blank, outliers & ~blank)
    return Detections(
        matched,
        detector,
        outcome.scores,
        outcome.deciding,
        np.where(blank, 0, outcome.votes),
        np.where(blank, _BLANK, outcome.accepted),
        rates,
        np.where(blank, np.nan, outcome.p_values),
        (*matched.notes, *_notes(int(blank.sum()), outcome.pooled), *filter(None, [watched and watched.note])),
        deciding.estimates,
        None if target_rows is None else target_rows != NEW,
        watched,
        deciding.reasons,
    )


def _part_of(progress: Progress, rows: slice, cases: int) -> Progress:
    return lambda _, done: progress(tr("Classifying"), (rows.start + done * (rows.stop - rows.start)) / cases)


def _notes(blank: int, pooled: int) -> Iterator[Note]:
    if blank:
        text = tr_n(
            "No variable has a value in {count} case; such a case gets no verdict.",
            "No variable has a value in {count} cases; such a case gets no verdict.",
            blank,
        )
        yield Note(text, warning=True)
    if pooled:
        text = tr_n(
            "There are too many patterns of gaps to set a limit for each, so {count} case with a rare pattern had the "
            "limit for their number of gaps.",
            "There are too many patterns of gaps to set a limit for each, so {count} cases with a rare pattern had "
            "the limit for their number of gaps.",
            pooled,
        )
        yield Note(text)
