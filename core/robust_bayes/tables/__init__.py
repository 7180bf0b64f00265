"""The Table: distinct texts and their codes."""

from .builder import Piece, TableBuilder, check_width
from .dates import (
    DAYS_A_YEAR,
    days_of,
    has_short_years,
    is_day_first,
    latest_short_year,
    placeholders_among,
    proven_day_first,
)
from .files import STANDARD_INPUT, File, Held, Packed, explained, sha256
from .joining import joined
from .numbers import (
    CURRENCIES,
    ambiguous_number,
    as_in_any_language,
    decimal_votes,
    is_number,
    marked_numbers,
    parse_fraction,
    parse_number,
    parse_number_list,
    parse_numbers,
    with_plain_digits,
)
from .spelling import MARKERS, codes_text, is_marker, normalized, parse_codes, trim, without_accents
from .table import Column, Declared, Table
