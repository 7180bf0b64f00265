"""With gaps as evidence, an attribute's being missing is an effect of its own: its companion."""

from collections.abc import Iterator, Sequence

from ...errors import Note
from ...messages import tr
from ...phrases import named
from ...variables import Schema


def companion_names(schema: Schema, companions: Sequence[str]) -> Iterator[str]:
    taken = {variable.name for variable in schema.variables}
    for companion in companions:
        name = f"{companion} is missing"
        while name in taken:
            name += "?"
        yield name


def companion_notes(companions: Sequence[str]) -> list[Note]:
    text = tr(
        "Whether {names} is missing counts as evidence. That assumes that new cases' gaps arise as these did, and a "
        "test that was left undone because of the outcome gives the outcome away.",
        names=named(companions, 4),
    )
    return [Note(text, warning=True)] if companions else []
