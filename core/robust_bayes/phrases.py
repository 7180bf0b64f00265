"""Small pieces of the sentences that the engine writes."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from os.path import commonprefix
from typing import Literal

from .messages import numeral, tr, tr_as, with_local_marks


def one_line(text: str) -> str:
    """Users' text without the characters that would break a line, drive a terminal, or spoil XML."""
    if text.isprintable():
        return text
    text = re.sub("[\ud800-\udfff\ufffe\uffff]", "\N{REPLACEMENT CHARACTER}", text)
    return "".join(" " if unicodedata.category(char) in ("Cc", "Zl", "Zp") else char for char in text)


def shortened(text: str, length: int) -> str:
    return one_line(text if len(text) <= length else text[: length - 1] + "…")


def abridged(text: str, length: int) -> str:
    """Shortened in the middle, as the questions of a survey often differ only at their ends."""
    head = (length - 1) // 3
    return one_line(text if len(text) <= length else f"{text[:head]}…{text[head + 1 - length :]}")


def abridged_apart(texts: Sequence[str], length: int) -> list[str]:
    """Each abridged. Those that would then look alike start from the word at which they differ."""
    alike = defaultdict(set)
    for text in texts:
        alike[abridged(text, length)].add(text)
    shown: dict[str, str] = {}
    for cut, group in alike.items():
        shared = commonprefix(list(group))  # noqa: RUF071 (these are no paths)
        start = max(shared.rfind(" ") + 1, len(shared) - length // 2)
        shown |= {text: shortened(f"…{text[start:]}", length) if len(group) > 1 else cut for text in group}
    return [shown[text] for text in texts]


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def quoted(text: str) -> str:
    return f'"{abridged(text, 80)}"'


def code_with_label(code: str, labels: Mapping[str, str]) -> str:
    """Such as "9 (Refused)". A label that recurs in its column already ends with its code."""
    label = labels.get(code, "").removesuffix(f"({code})").strip()
    return f"{code} ({label})" if label and label != code else code


def listed(items: Iterable[object], most: int = 8, conjunction: Literal["and", "or"] = "and") -> str:
    """'a, b and c', or 'a, b and 7 more'."""
    words = [str(item) for item in items]
    if len(words) > most:
        words[most:] = [tr("{count:,} more", count=len(words) - most)]
    if len(words) < 2:
        return "".join(words)
    first = with_commas(words[:-1])
    if conjunction == "or":
        return tr("{first} or {last}", first=first, last=words[-1])
    return tr("{first} and {last}", first=first, last=words[-1])


def with_commas(items: Iterable[str]) -> str:
    return tr_as("between the items of a list", ", ").join(items)


def named(names: Iterable[str], most: int = 8) -> str:
    return listed(map(quoted, names), most)


def percent(rate: float | None, digits: int = 2) -> str:
    """A percentage that never rounds to 0% or 100%."""
    if rate is None:
        return tr("n/a")
    step = 10.0 ** -(digits + 2)
    form = f".{digits}%"
    if 1e-12 < rate < step / 2:
        return f"<{numeral(step, form)}"
    return f">{numeral(1 - step, form)}" if 1e-12 < 1 - rate <= step / 2 else numeral(rate, form)


def chance_text(probability: float) -> str:
    """An estimated probability in whole per cent, never 0% or 100%."""
    return percent(min(max(probability, 1e-9), 1 - 1e-9), 0)


def number_text(value: float) -> str:
    """The shortest spelling that reads back as `value`, in any language."""
    return repr(float(value) + 0.0).removesuffix(".0")


def short_number(value: float) -> str:
    """Four significant digits, or all those before the decimal point."""
    return with_local_marks(number_text(round(value) if 999 < abs(value) < 1e15 else float(f"{value:.4g}")))


def roundest(low: float, high: float, near: float) -> float:
    """The number with the fewest digits from `low` up to, but not including, `high`. Of several, the nearest."""
    size = max(abs(low), abs(high))
    if not (low < high and 1e-290 < size < 1e290):
        return near
    first = -math.ceil(math.log10(size)) - 1
    for digits in range(first, first + 17):
        candidates = (round(near + step * 10.0**-digits, digits) + 0.0 for step in (0, -1, 1))
        if inside := [candidate for candidate in candidates if low <= candidate < high]:
            return min(inside, key=lambda candidate: abs(candidate - near))
    return near


def with_interval(value: float | None, interval: tuple[float, float] | None, form: str = ".3f") -> str:
    """A figure, and its confidence interval in brackets. The form "%" gives per cent."""
    if value is None:
        return "–"
    shown, *ends = (f"{100 * each:.1f}" if form == "%" else f"{each:{form}}" for each in (value, *(interval or ())))
    shown, *ends = (re.sub(r"^[-+](?=0\.0+$)", "", text) for text in (shown, *ends))  # nothing has no sign
    shown, *ends = map(with_local_marks, (shown, *ends))
    text = percent(value, 1) if form == "%" else shown
    if len(set(ends)) > 1:
        text = tr("{value} ({low} to {high})", value=text, low=ends[0], high=ends[1])
    return text.replace("-", "−")


def interval_text(lower: float, upper: float, digits: int = 4) -> str:
    low = numeral(lower, f".{digits}f")
    high = numeral(upper, f".{digits}f")
    return low if low == high else f"{low} – {high}"


def p_text(p: float) -> str:
    return with_local_marks("<0.001" if p < 0.001 else f"{p:.3f}")
