"""What an xlsx sheet's XML shows and its values do not: rows struck through, and the names of error values."""

import re
import zipfile
from collections import Counter

_FILLED = rb'<c r="[A-Z]{1,3}([0-9]{1,7})"(?:[^>]*? s="([0-9]{1,6})")?[^>]*(?<!/)>'
_ERROR = rb'<c r="([A-Z]{1,3})([0-9]{1,7})"[^>]*? t="e"[^>]*>(?:<f[^<]*(?:</f>)?)?<v>(#[^<]{1,20})</v>'


def struck_styles(archive: zipfile.ZipFile) -> set[bytes]:
    """The numbers of the cell styles whose font is struck through."""
    if "xl/styles.xml" not in archive.namelist() or b"strike" not in (content := archive.read("xl/styles.xml")):
        return set()
    from xml.etree.ElementTree import fromstring

    styles = fromstring(content)
    marks = (font.find("{*}strike") for font in styles.iterfind("{*}fonts/{*}font"))
    fonts = {str(at) for at, mark in enumerate(marks) if mark is not None and mark.get("val") not in ("0", "false")}
    return {b"%d" % at for at, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")) if style.get("fontId") in fonts}


def column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * int(26**place) for place, letter in enumerate(reversed(letters)))


class Marks:
    """`errors` has each error value by its row and column, from 1."""

    def __init__(self, struck: set[bytes] | None = None) -> None:
        self._struck, self._lead = struck, Counter[int]()
        self.errors: dict[tuple[int, int], str] = {}

    def read(self, text: bytes) -> None:
        for row, style in re.findall(_FILLED, text) if self._struck else ():
            self._lead[int(row)] += 1 if style in (self._struck or ()) else -1
        for letters, row, name in re.findall(_ERROR, text) if b't="e"' in text else ():
            self.errors[int(row), column_number(letters)] = name.decode("utf-8", "replace")

    @property
    def struck_rows(self) -> set[int]:
        """Those in which at least half of the filled cells are struck through."""
        return {row for row, lead in self._lead.items() if lead >= 0}
