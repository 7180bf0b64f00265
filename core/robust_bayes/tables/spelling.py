"""When two texts are the same thing, and which texts mean a gap."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from .arrow import PADDING

# In lower case, as they are matched. Excel's error values are translated in its language versions.
MARKERS = frozenset(
    {"", "?", "na", "n/a", "nan", "null", ".", "<na>"}
    | {"#n/a", "#null!", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#spill!", "#calc!"}
    | {"#nv", "#wert!", "#bezug!", "#zahl!", "#valeur!", "#nom?", "#nombre!", "#n/d", "#¡valor!", "#¡div/0!"}
)


# In Turkish, I is the capital of a dotless i, and i has a dotted capital.
_TURKISH_I = "\N{LATIN SMALL LETTER DOTLESS I}|i\N{COMBINING DOT ABOVE}"


def trim(text: str) -> str:
    return text.strip(PADDING)


def normalized(text: str) -> str:
    """A comparison key that ignores letter case, padding and Unicode form."""
    plain = trim(text)
    if plain.isascii():
        return " ".join(plain.lower().split())
    folded = unicodedata.normalize("NFKC", plain).replace("’", "'").casefold()
    return " ".join(re.sub(_TURKISH_I, "i", folded).split())


def without_accents(text: str) -> str:
    """The normalized text, as it is typed on a keyboard that has no accents."""
    plain = normalized(text)
    if plain.isascii():
        return plain
    return "".join(char for char in unicodedata.normalize("NFD", plain) if not unicodedata.combining(char))


@lru_cache(maxsize=4096)
def is_marker(text: str) -> bool:
    return normalized(text) in MARKERS


def parse_codes(text: str) -> tuple[str, ...]:
    """Typed codes, separated by semicolons or by a comma and a space, since -200,0 is one code."""
    return tuple(filter(None, map(trim, re.split(r";|,\s", text))))


def codes_text(codes: Iterable[str]) -> str:
    return "; ".join(codes)
