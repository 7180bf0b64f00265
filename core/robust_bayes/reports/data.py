"""Reports on the database: its layout and its variables."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from ..arrays import Ints, at_rows, tally
from ..messages import Later, numeral, tr, tr_as, tr_n
from ..phrases import abridged, code_with_label, listed, number_text, percent, with_commas
from ..tables import Table
from ..variables import Coded, Definition, Profile, Variable
from .blocks import Bars, Block, Chart, Facts, Grid, Histogram

MOST_BARS = 20
_HISTOGRAM_BARS = 40
_GAP_TREATMENTS = {"random": Later("assumed missing at random"), "state": Later("a category of their own")}
_SEPARATED = {
    "\t": Later("separated by tab"),
    ";": Later("separated by semicolon"),
    "|": Later("separated by bar"),
    ",": Later("separated by comma"),
    " ": Later("separated by space"),
}
KIND_NAMES = {
    "nominal": Later("nominal"),
    "ordinal": Later("ordinal"),
    "continuous": Later("continuous"),
    "ignored": Later("ignored"),
}
_FORMATS = {"spreadsheet": Later("spreadsheet"), "delimited text": Later("delimited text")}


def layout_text(table: Table) -> str:
    """How the file was read, in one line."""
    reading = table.reading
    separated = _SEPARATED.get(reading.separator or "", Later("separated by {mark}"))
    parts = [
        str(_FORMATS.get(table.format, table.format)),
        tr("sheet {sheet}", sheet=reading.sheet) if reading.sheet else "",
        reading.encoding,
        separated(mark=reading.separator) if reading.separator else "",
        tr("decimal comma") if reading.decimal == "," else "",
        tr("no header") if reading.header is False and not table.has_names else "",
    ]
    return with_commas(filter(None, parts))


def class_heading(name: str) -> str:
    """A short code would not read as an outcome."""
    return tr("Outcome {name}", name=name) if len(name) < 3 and not name.isalpha() else name


def full_name(variable: Variable) -> str:
    return f"{variable.name}: {abridged(variable.title, 60)}" if variable.label else variable.title


def _binning(variable: Variable) -> str:
    return {
        "equal-width": tr_as("kind of cut points", "equal-width"),
        "equal-frequency": tr_as("kind of cut points", "equal-frequency"),
        "mdl": tr_as("kind of cut points", "mdl"),
        "adaptive": tr_as("kind of cut points", "adaptive"),
        "smooth": tr_as("kind of cut points", "smooth"),
        "round": tr_as("kind of cut points", "round"),
        None: tr_as("kind of cut points", "typed"),
    }[variable.binning]


def states_text(variable: Variable) -> str:
    if variable.kind == "ignored":
        return ""
    if not variable.is_continuous:
        states = with_commas(abridged(state, 20) for state in variable.states[:6])
        return (
            tr("{first}, … ({count:,} categories)", first=states, count=variable.size) if variable.size > 6 else states
        )
    if variable.is_smooth:
        return tr("a smooth curve, {range}", range=variable.extent_text) if variable.extent else tr("a smooth curve")
    if variable.cut_points:
        shown = [number_text(float(f"{cut:.6g}")) for cut in (variable.shown_cuts or variable.cut_points)[:20]]
        cuts = with_commas(shown + ["…"] * (len(variable.cut_points) > 20))
        return tr("{kind_of_cut_points} cuts at {cuts}", kind_of_cut_points=_binning(variable), cuts=cuts)
    return tr("{kind_of_cut_points} bins", kind_of_cut_points=_binning(variable)) if variable.binning else tr("numbers")


def description(definition: Definition) -> list[Block]:
    table = definition.table
    gaps = [(profile.variable, profile.entries.missing) for profile in definition.profiles.values()]
    rows = [(full_name(each), KIND_NAMES[each.kind](), states_text(each), numeral(missing)) for each, missing in gaps]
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
        remarks = [_GAP_TREATMENTS[attribute.gaps]()] if attribute.gaps in _GAP_TREATMENTS else []
        if matching.missing:
            labels = {attribute.codes.get(code) for code in matching.missing}
            codes = (code_with_label(code, attribute.codes) for code in matching.missing if code not in labels)
            remarks.append(tr("missing codes {codes}", codes=listed(codes, 20)))
        if matching.not_missing:
            codes = (code or tr_as("a cell", "empty") for code in matching.not_missing)
            remarks.append(tr("not missing: {codes}", codes=with_commas(codes)))
        kind = KIND_NAMES[attribute.kind]()
        rows.append((full_name(attribute), kind, states_text(attribute), "; ".join(remarks), numeral(gaps)))
    header = tr("Name"), tr("Kind"), tr("Categories")
    if any(row[3] for row in rows):
        return Grid(tr("Variables"), (*header, tr("Gaps"), tr("Missing")), rows, 4)
    return Grid(tr("Variables"), (*header, tr("Missing")), [(*row[:3], row[4]) for row in rows], 3)


def share_bars(title: str, labels: Sequence[str], counts: Sequence[int], cases: int) -> Bars:
    """A bar chart of the largest counts, with their shares."""
    shown = sorted(sorted(range(len(labels)), key=lambda index: -counts[index])[:MOST_BARS])
    if len(shown) < len(labels):
        title = tr("{title} (largest {shown} of {total:,})", title=title, shown=len(shown), total=len(labels))
    return Bars(
        title,
        tr("cases"),
        [labels[index] for index in shown],
        [counts[index] for index in shown],
        [f"{numeral(counts[index])} ({percent(counts[index] / cases, 1)})" for index in shown],
        are_counts=True,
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
    return Histogram(whole.title, tr("cases"), series, edges, variable.labels, cut_points)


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
    title = variable.title
    if cut_points:
        title = tr_n("{variable}: {count} bin", "{variable}: {count} bins", len(cut_points) + 1, variable=title)
    return Histogram(title, tr("cases"), [("", heights.tolist())], edges, cut_points=cut_points)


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
    cases = tr_n("{count} case", "{count} cases", table.cases)
    columns = tr_n("{count} column", "{count} columns", len(table.columns))
    if not gaps:
        return tr("{cases} and {columns}, without a gap.", cases=cases, columns=columns)
    share = percent(gaps / (table.cases * len(table.columns)), 1)
    return tr_n(
        "{cases} and {columns}, with {count} gap ({share} of the entries).",
        "{cases} and {columns}, with {count} gaps ({share} of the entries).",
        gaps,
        cases=cases,
        columns=columns,
        share=share,
    )
