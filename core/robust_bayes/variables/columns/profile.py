"""Profiles one column: its kind, states, gaps and notes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...errors import Action, Note, Remedy, RocError
from ...limits import MAX_STATES
from ...messages import Later, tr
from ...options import ColumnOptions, Kind, VariableOptions
from ...phrases import named, quoted
from ...tables import Column, is_marker, normalized
from . import gap_notes
from .cell_texts import Entries, typed_key
from .kinds import Guess, guess_kind, holds_dates, missing_words_remedy, stray_words
from .measurements import as_codes, as_measurements
from .states import Value, later_labels, states_of, values_of
from .variable import Matching, Variable
from .vocabulary import synonyms_among

_KINDS = {"nominal": Later("nominal"), "ordinal": Later("ordinal"), "continuous": Later("continuous")}


@dataclass(frozen=True, eq=False)
class Profile:
    """A column with its variable, which has no learned cut points yet. `unreadable` are among the `notes`."""

    variable: Variable
    entries: Entries
    guess: Guess
    values: Sequence[Value]
    gap_counts: Counter[str]
    suspects: dict[str, int]
    notes: tuple[Note, ...]
    unreadable: tuple[Note, ...]
    is_replaced: bool  # by the columns that are made from it


def profile_column(column: Column, options: VariableOptions, has_header: bool = True) -> Profile:
    name = column.name
    settings = options.column(column.name)
    kind = _chosen_kind(settings)
    file_codes = options.missing
    if column.formulas:  # the missing codes were for the values that it was made from
        file_codes = ()
        settings = settings if column.is_derived else replace(settings, missing=())
    if is_scale := column.declared.is_ordinal and kind in (None, "ordinal"):
        column = _as_codes_of_a_scale(column)
        kind = "ordinal"
    entries = Entries(column, _matching(column, file_codes, settings))
    entries, notes = as_codes(entries, kind, options.ordinal_max)
    # Without a header, a word at the top of a column of numbers is more likely its name than a slip.
    starts_with_name = not has_header and entries.cases(entries.words) == 1 and entries.words[column.codes[0]]
    if not (entries.matching.zeros or starts_with_name):
        entries, notes = as_measurements(entries, kind, options.ordinal_max, settings.unit)
    unreadable = [note for note in notes if note.warning]
    guess = _kind(entries, kind, options.ordinal_max)
    variable = _variable(entries, guess.kind, settings)
    values: list[Value] = []
    if guess.kind == "continuous":
        if settings.cut_points:
            variable = replace(variable, cut_points=tuple(sorted(set(settings.cut_points))))
        else:
            chooses_its_bins = options.binning in ("adaptive", "smooth", "round")
            usual = "equal-frequency" if settings.bins and chooses_its_bins else options.usual_binning
            variable = replace(variable, binning=settings.binning or usual, bins=settings.bins or options.bins)
    elif guess.kind != "ignored":
        values = values_of(entries)
        if is_scale and column.declared.states:
            values = [value._replace(label=column.declared.labels.get(value.key, value.label)) for value in values]
        labels, keys = states_of(values, settings, is_scale=guess.kind == "nominal" and not column.declared.states)
        variable = replace(variable, labels=labels, keys=keys, later_labels=later_labels(values, settings, keys))
        if guess.kind == "nominal":
            codes = {typed_key(code, False): label for code, label in column.declared.labels.items()}
            variable = replace(variable, codes={key: label for key, label in codes.items() if key not in keys})
        notes += _state_notes(entries, values, variable, settings)
    elif guess.reason:
        is_mendable = guess.remedy is not None and guess.remedy.action == Action.DECLARE_MISSING
        text = tr("{name} is set aside: {reason}.", name=quoted(name), reason=guess.reason)
        notes = [Note(text, guess.remedy, is_mendable, "set aside", name)]
        unreadable = notes if is_mendable else []
    if guess.kind in ("ordinal", "continuous"):
        notes += gap_notes.unit_notes(entries)
    aliases = column.declared.with_aliases
    if unmatched := [code for code in settings.missing if not entries.holding(aliases([code])).any()]:
        text = tr("No cell of {name} holds the missing code {codes}.", name=quoted(name), codes=named(unmatched))
        notes.append(Note(text, kind="unused code", subject=name))
    suspects = {} if guess.kind == "ignored" else gap_notes.suspicious_codes(entries, values, variable.is_continuous)
    if variable.is_continuous:
        notes += gap_notes.slip_notes(entries, suspects)
    if guess.kind == "ignored" and holds_dates(entries):
        suspects = gap_notes.suspicious_dates(entries)
        notes += gap_notes.century_notes(entries)
    remarks = tuple(notes), tuple(unreadable), _is_replaced(settings)
    return Profile(variable, entries, guess, values, gap_notes.gap_counts(entries), suspects, *remarks)


def _as_codes_of_a_scale(column: Column) -> Column:
    """An ordinal variable is made of numbers, so its labels give way to their codes."""
    codes = {label: code for code, label in column.declared.labels.items()}
    states = tuple(codes.get(state, state) for state in column.declared.states)
    return replace(column.respelled(codes), declared=replace(column.declared, states=states))


def _is_replaced(settings: ColumnOptions) -> bool:
    return bool(settings.split or settings.answer_to) or settings.two_numbers or settings.duration


def _chosen_kind(settings: ColumnOptions) -> Kind | None:
    if settings.kind or _is_replaced(settings):
        return settings.kind or "ignored"
    if settings.cut_points or settings.bins or settings.binning:
        return "continuous"
    return "nominal" if settings.merge_synonyms or settings.blank_means_no else None


def _variable(entries: Entries, kind: Kind, settings: ColumnOptions) -> Variable:
    column = entries.column
    is_numeric = kind in ("ordinal", "continuous")
    unit = settings.unit or entries.matching.unit or column.declared.unit
    label = settings.label or ("" if settings.name else column.declared.label)
    matching = replace(entries.matching, numeric=is_numeric, unit=(entries.matching.unit or unit) if is_numeric else "")
    codes = {code: text for code, text in column.declared.labels.items() if code in column.declared.missing}
    variable = Variable(name=column.name, kind=kind, matching=matching, gaps=settings.gaps, label=label, unit=unit)
    return replace(variable, codes=codes)


def _state_notes(entries: Entries, values: Sequence[Value], variable: Variable, settings: ColumnOptions) -> list[Note]:
    name = quoted(variable.name)
    labels = [value.label for value in values]
    notes = (
        [] if entries.matching.numeric else gap_notes.spelling_notes(variable.name, values, variable.kind == "nominal")
    )
    are_synonyms = bool(synonyms_among([value.label for value in values if value.key]))
    if not (are_synonyms or settings.blank_means_no or entries.matching.zeros):
        notes += _mixed_notes(entries, values)
    if settings.merge_synonyms and not are_synonyms:
        text = tr("Not all the categories of {name} are words for yes and no, so none is merged.", name=name)
        notes.append(Note(text, warning=True))
    for message, wanted, known in (
        (Later("{name} has no category {categories} to rename."), settings.renames, labels),
        (Later("{name} has no category {categories} to order."), settings.order, ()),
    ):
        states = set(map(normalized, (*known, *variable.labels))) if wanted else set()
        if absent := [state for state in wanted if normalized(state) not in states]:
            notes.append(Note(message(name=name, categories=named(absent)), warning=True))
    return notes


def _matching(column: Column, file_codes: tuple[str, ...], settings: ColumnOptions) -> Matching:
    declared = column.declared
    chosen = (*file_codes, *settings.missing)
    # A state that the format declares is never a marker, unless the user says so.
    markers = filter(is_marker, declared.states)
    states = [state for state in markers if normalized(state) not in map(normalized, chosen)]
    if settings.blank_means_no:
        states.append("")
    alike = len({typed_key(state, False) for state in declared.states}) < len(declared.states)
    return Matching(
        missing=tuple(dict.fromkeys((*chosen, *declared.missing))),
        not_missing=(*settings.not_missing, *states),
        exact=settings.exact or alike,
    )


def _kind(entries: Entries, kind: Kind | None, ordinal_max: int) -> Guess:
    name = quoted(entries.column.name)
    if kind == "ignored" or entries.column.declared.kind == "count":
        return Guess("ignored")
    if not entries.observed:
        return Guess("ignored", tr("it has no values"))
    if kind is None:
        return guess_kind(entries, ordinal_max)
    chosen = _KINDS[kind]()
    if kind != "nominal" and entries.words.any():
        if entries.cases(entries.words) == entries.observed:
            raise RocError(tr("{name} cannot be {kind}: it holds no numbers. Make it nominal.", name=name, kind=chosen))
        text = tr("{name} cannot be {kind}: {reason}.", name=name, kind=chosen, reason=stray_words(entries))
        raise RocError(text, missing_words_remedy(entries))
    if kind != "continuous" and entries.distinct_numbers(MAX_STATES) + entries.distinct_words() > MAX_STATES:
        text = tr(
            "{name} cannot be {kind}: it has more distinct values than the limit, {limit:,} categories.",
            name=name,
            kind=chosen,
            limit=MAX_STATES,
        )
        raise RocError(text)
    return Guess(kind)


def _mixed_notes(entries: Entries, values: Sequence[Value]) -> list[Note]:
    """A column of few numbers and a stray word is nominal, but the word may be a gap."""
    worded = entries.cases(entries.words)
    if entries.column.declared.kind or not 0 < 2 * worded < entries.observed:
        return []
    name = entries.column.name
    words = tuple(entries.spellings(entries.words))
    text = tr(
        "{name} is nominal, with {number} categories, because among its numbers it holds {words}.",
        name=quoted(name),
        number=len(values),
        words=named(words),
    )
    return [Note(text, Remedy(Action.DECLARE_MISSING, (name,), words), True, "mixed", name)]
