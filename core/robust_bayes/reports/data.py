"""Reports on the database: its layout and its variables."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from ..arrays import Ints, at_rows, tally
from ..messages import Later, numeral, tr, tr_n
from ..options import SEPARATORS
from ..phrases import abridged, code_with_label, listed, number_text, percent
from ..tables import Table
from ..variables import Coded, Definition, Profile, Variable
from .blocks import Bars, Block, Chart, Facts, Grid, Histogram

MOST_BARS = 20
_HISTOGRAM_BARS = 40
_GAP_TREATMENTS = {
    "unknown": "",
    "random": Later("assumed missing at random"),
    "state": Later("a category of their own"),
}


def layout_text(table: Table) -> str:
    """How the file was read, in one line."""
    reading = table.reading
    words = {mark: word for word, mark in SEPARATORS.items()}
    parts = [
        table.format,
        tr("sheet {sheet}", sheet=reading.sheet) if reading.sheet else "",
        reading.encoding,
        tr("separated by {get}", get=words.get(reading.separator, reading.separator)) if reading.separator else "",
        tr("decimal comma") if reading.decimal == "," else "",
        tr("no header") if reading.header is False and not table.has_names else "",
    ]
    return ", ".join(filter(None, parts))


def class_heading(name: str) -> str:
    """A short code would not read as an outcome."""
    return tr("Outcome {name}", name=name) if len(name) < 3 and not name.isalpha() else name


def full_name(variable: Variable) -> str:
    return f"{variable.name}: {abridged(variable.title, 60)}" if variable.label else variable.title


def states_text(variable: Variable) -> str:
    if variable.kind == "ignored":
        return ""
    if not variable.is_continuous:
        more = tr(", … ({size:,} categories)", size=variable.size) if variable.size > 6 else ""
        return ", ".join(abridged(state, 20) for state in variable.states[:6]) + more
    if variable.is_smooth:
        return (
            tr("a smooth curve, {extent_text}", extent_text=variable.extent_text)
            if variable.extent
            else tr("a smooth curve")
        )
    if variable.cut_points:
        cuts = ", ".join(
            number_text(float(numeral(cut, ".6g"))) for cut in (variable.shown_cuts or variable.cut_points)[:20]
        )
        return tr(
            "{binning} cuts at {cuts}{FIXME}",
            binning=variable.binning or "typed",
            cuts=cuts,
            FIXME=", …" if len(variable.cut_points) > 20 else "",
        )
    return tr("{binning} bins", binning=variable.binning) if variable.binning else "numbers"


def description(definition: Definition) -> list[Block]:
    table = definition.table
    gaps = [(profile.variable, profile.entries.missing) for profile in definition.profiles.values()]
    rows = [(full_name(variable), variable.kind, states_text(variable), numeral(missing)) for variable, missing in gaps]
    facts = [
        (tr("File"), table.name),
        (tr("Read as"), layout_text(table)),
        (tr("Cases"), numeral(table.cases)),
        (tr("Columns"), numeral(len(table.columns))),
        (tr("Missing entries"), numeral(definition.missing_entries)),
    ]
    return [Facts(facts), Grid(tr("Variables"), (tr("Name"), tr("Kind"), tr("Categories"), tr("Missing")), rows, 3)]


def description_figures(definition: Definition) -> dict[str, Any]:
    table = definition.table
    variables = [
        {
            "name": name,
            "label": profile.variable.label,
            "unit": profile.variable.unit,
            "kind": profile.variable.kind,
            "states": () if profile.variable.kind in ("continuous", "ignored") else profile.variable.states,
            "missing": profile.entries.missing,
        }
        for name, profile in definition.profiles.items()
    ]
    reading = asdict(table.reading)
    layout = {"class": table.class_name, "format": table.format, "reading": reading, "sheets": table.sheets}
    return {"cases": table.cases, "missing_entries": definition.missing_entries, "variables": variables} | layout


def attributes_grid(attributes: Sequence[Variable], missing: Sequence[int]) -> Grid:
    rows = []
    for attribute, gaps in zip(attributes, missing, strict=True):
        matching = attribute.matching
        remarks = [_GAP_TREATMENTS[attribute.gaps]]
        if matching.missing:
            labels = {attribute.codes.get(code) for code in matching.missing}
            codes = (code_with_label(code, attribute.codes) for code in matching.missing if code not in labels)
            remarks.append(tr("missing codes {codes}", codes=listed(codes, 20)))
        if matching.not_missing:
            remarks.append(tr("not missing: ") + ", ".join(code or "empty" for code in matching.not_missing))
        gaps_text = "; ".join(filter(None, remarks))
        rows.append((full_name(attribute), attribute.kind, states_text(attribute), gaps_text, numeral(gaps)))
    if any(row[3] for row in rows):
        return Grid(tr("Variables"), (tr("Name"), tr("Kind"), tr("Categories"), tr("Gaps"), tr("Missing")), rows, 4)
    return Grid(
        tr("Variables"),
        (tr("Name"), tr("Kind"), tr("Categories"), tr("Missing")),
        [(*row[:3], row[4]) for row in rows],
        3,
    )


def share_bars(title: str, labels: Sequence[str], counts: Sequence[int], cases: int) -> Bars:
    """A bar chart of the largest counts, with their shares."""
    shown = sorted(sorted(range(len(labels)), key=lambda index: -counts[index])[:MOST_BARS])
    return Bars(
        title
        if len(shown) == len(labels)
        else tr("{title} (largest {shown} of {labels:,})", title=title, shown=len(shown), labels=len(labels)),
        "cases",
        [labels[index] for index in shown],
        [counts[index] for index in shown],
        [f"{numeral(counts[index])} ({percent(counts[index] / cases, 1)})" for index in shown],
    )


def by_class(profile: Profile, truth: Ints, classes: Sequence[int]) -> tuple[list[float], Ints]:
    """The edges of a continuous variable's bars, and each of these classes' cases in each bar or state."""
    variable, entries = profile.variable, profile.entries
    coded, edges = Coded.of(entries.column, variable, entries), []
    places, bars = coded.text_states(variable), len(variable.labels)
    if variable.is_continuous:
        edges = histogram_edges(entries.numbers[~np.isnan(entries.numbers)])
        bars = len(edges) - 1
        places = np.where(np.isnan(entries.numbers), bars, np.searchsorted(edges[1:-1], entries.numbers, side="right"))
    class_rows = (truth == which for which in classes)
    by_text = (tally(coded.codes[rows], len(places), at_rows(coded.row_masses, rows)) for rows in class_rows)
    return edges, np.array([tally(places, bars, counts)[:bars] for counts in by_text])


def class_histogram(
    profile: Profile, cut_points: Sequence[float], truth: Ints, classes: Mapping[int, str]
) -> Chart | None:
    """A histogram with a series for each of two classes."""
    variable, whole = profile.variable, histogram(profile, cut_points)
    if whole is None or len(variable.labels) > MOST_BARS:
        return whole
    edges, counts = by_class(profile, truth, list(classes))
    series = list(zip(classes.values(), counts.tolist(), strict=True))
    return Histogram(whole.title, "cases", series, edges, variable.labels, cut_points)


def histogram(profile: Profile, cut_points: Sequence[float]) -> Chart | None:
    variable, entries = profile.variable, profile.entries
    if variable.kind == "ignored":
        return None
    if not variable.is_continuous:
        cases = Coded.of(entries.column, variable, entries).cases_by_state(variable)
        return share_bars(variable.title, list(cases), list(cases.values()), entries.column.cases)
    counts = entries.column.counts
    observed = ~np.isnan(entries.numbers)
    edges = histogram_edges(entries.numbers[observed])
    heights, _ = np.histogram(entries.numbers[observed], edges, weights=counts[observed].astype(float))
    title = (
        tr_n("{title}: {count} bin", "{title}: {count} bins", len(cut_points) + 1, title=variable.title)
        if cut_points
        else variable.title
    )
    return Histogram(title, "cases", [("", heights.tolist())], edges, cut_points=cut_points)


def histogram_edges(values: np.ndarray) -> list[float]:
    least, most = max(float(values.min()), -1e300), min(float(values.max()), 1e300)
    if most - least < 1000 and abs(most) < 1e12 and not (values % 1).any():
        # Whole numbers get bars of whole width, or the heights would beat against the grid.
        step = int(most - least) // _HISTOGRAM_BARS + 1
        return [least - 0.5 + step * index for index in range(int(most - least) // step + 2)]
    margin = max(abs(most), 1e-200) * 1e-6 if most - least <= abs(most) * 1e-9 else 0
    edges: list[float] = np.linspace(least - margin, most + margin, _HISTOGRAM_BARS + 1).tolist()
    return edges


def definition_in_a_sentence(definition: Definition) -> str:
    table, gaps = definition.table, definition.missing_entries
    sizes = tr_n(
        "{count} case and {columns}",
        "{count} cases and {columns}",
        table.cases,
        columns=tr_n("{count} column", "{count} columns", len(table.columns)),
    )
    share = percent(gaps / (table.cases * len(table.columns)), 1)
    return (
        tr_n(
            "{sizes}, with {count} gap ({share} of the entries).",
            "{sizes}, with {count} gaps ({share} of the entries).",
            gaps,
            sizes=sizes,
            share=share,
        )
        if gaps
        else tr("{sizes}, without a gap.", sizes=sizes)
    )
