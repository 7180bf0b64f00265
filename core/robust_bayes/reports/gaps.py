"""Where the gaps lie, how they come together, and whether they go with the class."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Ints, at_rows, or_ones, tally
from ..messages import numeral, tr, tr_n
from ..phrases import abridged, abridged_apart, listed, named, p_text, percent
from ..variables import FEWEST_NAMED, Cases, Variable
from .blocks import Block, Chart, GapMap, Grid, Paragraph
from .data import MOST_BARS, class_heading, share_bars
from .references import Work
from .significance import chi_square_p, fisher_p

_ONE_BY_ONE = 1000
_BANDS = 120
_MOST_PATTERNS = 6
_MOST_CLASSES = 4
_MOST_ROWS = 60
_SHUFFLES = 19_999
_MOST_FOR_EXACT = 10**8
_SIGNIFICANT = 0.05


def _gaps(cases: Cases, attribute: Variable) -> Bools:
    coded = cases.columns[attribute.name]
    gaps: Bools = coded.gap_texts[coded.codes]
    return gaps


def gap_chart(attributes: Sequence[Variable], missing: Sequence[int], total: int, cases: Cases | None) -> list[Chart]:
    """A map of the gaps; without the cases, each attribute's count."""
    worst = sorted((index for index, gaps in enumerate(missing) if gaps), key=lambda index: -missing[index])
    if not worst:
        return []
    if cases is None:
        names = [attributes[index].title for index in worst]
        return [share_bars(tr("Missing entries"), names, [missing[index] for index in worst], total)]
    edges = np.linspace(0, total, 1 + (total if total <= _ONE_BY_ONE else _BANDS)).round()
    counts = or_ones(cases.counts, len(cases))
    labels = []
    shares = []
    reached = np.append(0, counts.cumsum())
    titles = abridged_apart([attribute.title for attribute in attributes], 28)
    for index in worst[:MOST_BARS]:
        gaps = np.interp(edges, reached, np.append(0, (_gaps(cases, attributes[index]) * counts).cumsum()))
        shares.append((np.diff(gaps.round()) / np.diff(edges)).tolist())
        labels.append(f"{titles[index]} ({percent(missing[index] / total, 1)})")
    title = tr("Map of the gaps")
    if len(worst) > MOST_BARS:
        title = tr("Map of the gaps (worst {shown} of {total:,})", shown=MOST_BARS, total=len(worst))
    return [GapMap(title, labels, shares, total)]


def gap_facts(cases: int, attributes: int, incomplete: int, missing: int) -> list[tuple[str, str]]:
    return [
        (tr("Cases"), numeral(cases)),
        (tr("Variables"), numeral(attributes)),
        (tr("Incomplete cases ({share})", share=percent(incomplete / cases, 1)), numeral(incomplete)),
        (tr("Missing entries"), numeral(missing)),
    ]


def gap_patterns(attributes: Sequence[Variable], cases: Cases) -> list[Block]:
    gappy = [attribute for attribute in attributes if cases.columns[attribute.name].gap_texts.any()]
    if len(gappy) < 2:
        return []
    patterns = np.zeros(len(cases), np.int64)
    for at, attribute in enumerate(gappy):
        if at % 30 == 29:  # before the numbers outgrow their type
            patterns = np.unique(patterns, return_inverse=True)[1]
        patterns = 2 * patterns + _gaps(cases, attribute)
    _, firsts, patterns = np.unique(patterns, return_index=True, return_inverse=True)
    sizes = tally(patterns, len(firsts), cases.counts)
    commonest = np.argsort(-sizes, kind="stable")[:_MOST_PATTERNS]
    rows = []
    for case, size in zip(firsts[commonest], sizes[commonest].tolist(), strict=True):
        one = cases.take(np.array([case]))
        names = listed((abridged(attribute.title, 30) for attribute in gappy if _gaps(one, attribute)[0]), 4)
        rows.append((names or tr("(nothing)"), numeral(size), percent(size / cases.total, 1)))
    title = tr("Patterns of gaps")
    if len(sizes) > len(rows):
        title = tr("Patterns of gaps (commonest {shown} of {total:,})", shown=len(rows), total=len(sizes))
    return [Grid(title, (tr("Missing together"), tr("Cases"), tr("Share")), rows)]


class GapTest(NamedTuple):
    """An attribute's gaps in each class. `adjusted_p` is Holm's, over all the attributes that have gaps."""

    name: str
    title: str
    missing: dict[str, int]
    p: float
    adjusted_p: float


def gaps_by_class(attributes: Sequence[Variable], classes: Sequence[str], cases: Cases) -> list[GapTest]:
    """Tests each attribute's gaps against the class, lowest p first."""
    sizes = cases.class_sizes(len(classes))
    tests = []
    for attribute in (each for each in attributes if cases.columns[each.name].gap_texts.any()):
        gaps = _gaps(cases, attribute)
        missing = tally(cases.labels[gaps], len(classes), at_rows(cases.counts, gaps))[: len(classes)]
        if missing.any():
            by_class = dict(zip(classes, missing.tolist(), strict=True))
            tests.append((attribute.name, attribute.title, by_class, _p_value(missing, sizes)))
    tests.sort(key=lambda test: test[-1])
    adjusted = np.maximum.accumulate([min(p * (len(tests) - rank), 1) for rank, (*_, p) in enumerate(tests)])
    return [GapTest(*test, float(p)) for test, p in zip(tests, adjusted, strict=True)]


def _p_value(missing: Ints, sizes: Ints) -> float:
    """Fisher's exact test for two classes. For more, Pearson's; by seeded shuffles if some count should be under 5."""
    missing = missing[sizes > 0]
    sizes = sizes[sizes > 0]
    share = missing.sum() / sizes.sum()
    if share == 1 or len(sizes) < 2:
        return 1.0
    is_huge = sizes.sum() > _MOST_FOR_EXACT
    if len(sizes) == 2 and not is_huge:
        return fisher_p(np.array([missing, sizes - missing]))

    def chi_square(counts: Ints) -> Ints:
        return np.asarray(((counts - share * sizes) ** 2 / (sizes * share * (1 - share))).sum(axis=-1))

    if is_huge or sizes.min() * min(share, 1 - share) >= 5:
        return chi_square_p(float(chi_square(missing)), len(sizes) - 1)
    shuffled = np.random.default_rng(0).multivariate_hypergeometric(sizes, missing.sum(), _SHUFFLES)
    return (1 + int(np.count_nonzero(chi_square(shuffled) >= chi_square(missing) - 1e-9))) / (1 + _SHUFFLES)


def gaps_in_words(tests: Sequence[GapTest]) -> list[str]:
    """The finding in a sentence, and then what follows from it."""
    differing = [test.title for test in tests if test.adjusted_p < _SIGNIFICANT]
    if not tests:
        return [tr("No predictor has a gap in a case with an outcome, so gaps in the predictors cannot matter here.")]
    if not differing:
        return [
            tr("No predictor's gaps are clearly commoner with one outcome."),
            tr("That does not show that they fall by chance, since they may depend on the missing values themselves."),
        ]
    return [
        tr_n(
            "The gaps go with the outcome in {differing:,} of the {count} predictor with gaps: {names}.",
            "The gaps go with the outcome in {differing:,} of the {count} predictors with gaps: {names}.",
            len(tests),
            differing=len(differing),
            names=named(differing, 4),
        ),
        tr("They do not fall purely by chance, so dropping the incomplete cases may mislead."),
    ]


def gaps_by_class_report(tests: Sequence[GapTest], cases: Cases) -> list[Block]:
    if not tests:
        return []
    classes = list(tests[0].missing)
    sizes = cases.class_sizes(len(classes))
    is_few = len(classes) <= _MOST_CLASSES
    rows = []
    for test in tests[:_MOST_ROWS]:
        counts = np.array(list(test.missing.values()))
        shares = counts / np.maximum(sizes, 1)
        cells = [f"{numeral(count)} ({percent(share, 1)})" for count, share in zip(counts, shares, strict=True)]
        if not is_few:
            most = int(shares.argmax())
            cells = [classes[most], cells[most], f"{numeral(counts.sum())} ({percent(counts.sum() / sizes.sum(), 1)})"]
        cells += map(p_text, (test.p, test.adjusted_p))
        if counts.sum() < FEWEST_NAMED:  # these would tell those cases' outcomes
            cells = ["–"] * len(cells)
        rows.append((test.title, *cells))
    columns = map(class_heading, classes) if is_few else (tr("Most often in"), tr("Missing there"), tr("In all"))
    header = (tr("Predictor"), *columns, "p", tr("Adjusted p"))
    title = tr("Missing entries by outcome")
    if len(tests) > len(rows):
        title = tr("Missing entries by outcome (clearest {shown} of {total:,})", shown=len(rows), total=len(tests))
    if len(classes) == 2:
        remark = tr("p is from Fisher's exact test, and is adjusted for the number of predictors (Holm, 1979).")
    else:
        remark = tr(
            "p is from Pearson's χ² test, by seeded shuffles where counts are small, and is adjusted for the number "
            "of predictors (Holm, 1979)."
        )
    if any(sum(test.missing.values()) < FEWEST_NAMED for test in tests):
        remark += " " + tr("A dash stands for under {count} gaps in all.", count=FEWEST_NAMED)
    if cases.groups is not None:
        remark += " " + tr("It treats rows as independent, so p is too small where a subject has several.")
    return [Grid(title, header, rows, 1 if is_few else 2), Paragraph(remark, (Work.HOLM,))]
