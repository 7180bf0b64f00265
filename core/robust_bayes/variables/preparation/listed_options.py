"""Cells that list the options that were ticked, such as "cough; fever"."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from ...tables import Column, is_marker, normalized, trim

_FEWEST_TO_SHOW_A_BOND = 3  # distinct cells


def _pieces(text: str, separator: str) -> list[str]:
    return [] if is_marker(text) else [piece for piece in text.split(separator) if trim(piece)]


def _bonds(cells: Sequence[Sequence[str]]) -> set[tuple[str, str]]:
    """The pairs of pieces in which a comma is part of an option, as in "Gym, at least weekly"."""
    before = defaultdict(set)
    after = defaultdict(set)
    uses = Counter[str]()
    for pieces in cells:
        for first, second in pairwise(["", *map(trim, pieces), ""]):
            after[first].add(second)
            before[second].add(first)
            uses[second] += 1
    are_capitalized = not any(piece[:1].islower() for piece in after[""])
    return {
        (first, second)
        for first, followers in after.items()
        for second in followers
        if first and second and "" not in before[second]
        if (are_capitalized and second[0].islower())
        or (len(followers) == len(before[second]) == 1 and uses[second] >= _FEWEST_TO_SHOW_A_BOND)
    }


def options_by_cell(texts: Sequence[str], separator: str) -> list[list[str]]:
    """A separator inside brackets parts nothing, and nor does a comma that belongs to an option."""
    cells = [_pieces(text, separator) for text in texts]
    bonds = _bonds(cells) if separator == "," else set()
    by_cell = []
    for pieces in cells:
        options: list[str] = []
        for at, piece in enumerate(pieces):
            is_in_brackets = at and options[-1].count("(") > options[-1].count(")") and ")" in "".join(pieces[at:])
            if is_in_brackets or (at and (trim(pieces[at - 1]), trim(piece)) in bonds):
                options[-1] += separator + piece
            else:
                options.append(piece)
        by_cell.append(list(map(trim, options)))
    return by_cell


def options_in(column: Column, separator: str) -> Counter[str]:
    """The options that a column's cells list, each in its first spelling, with the cases that list it."""
    spelling = dict[str, str]()
    counts = Counter[str]()
    for options, cases in zip(
        options_by_cell(column.texts.to_pylist(), separator), column.counts.tolist(), strict=True
    ):
        counts.update(dict.fromkeys((spelling.setdefault(normalized(option), option) for option in options), cases))
    return counts


def lists_option(text: str, option: str, separator: str, longer: Sequence[str] = ()) -> bool:
    """Whether the cell has this option, other than as a part of one of the `longer` ones."""

    def fenced(listing: str) -> str:
        return "".join(f"\0{normalized(piece)}\0" for piece in _pieces(listing, separator))

    cell = fenced(text)
    for other in longer:
        cell = cell.replace(fenced(other), "\0")
    return fenced(option) in cell
