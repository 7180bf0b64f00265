"""What a plot needs in the reader's language: the numbers and dates of its axes, and fonts."""

from __future__ import annotations

import logging
import re
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any

from ..messages import Later, language, with_local_marks
from .library import load_matplotlib

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MONTHS = (
    *(Later("Jan"), Later("Feb"), Later("Mar"), Later("Apr"), Later("May"), Later("Jun")),
    *(Later("Jul"), Later("Aug"), Later("Sep"), Later("Oct"), Later("Nov"), Later("Dec")),
)
_DATES = {  # by whether there is a year, and a day
    (True, True): Later("{year}-{month_name}-{day}"),
    (True, False): Later("{year}-{month_name}"),
    (False, True): Later("{month_name}-{day}"),
}
# Before matplotlib 3.11, a collection goes by its first face alone: hence JP, HK and TC, which have the glyphs too.
_CHINESE_FONTS = (
    *("Noto Sans CJK SC", "Microsoft YaHei", "Hiragino Sans GB", "PingFang SC", "Heiti SC", "Noto Sans SC"),
    *("Source Han Sans SC", "WenQuanYi Micro Hei", "WenQuanYi Zen Hei", "SimHei", "SimSun", "STHeiti"),
    *("Noto Sans CJK JP", "PingFang HK", "Heiti TC", "Droid Sans Fallback", "Arial Unicode MS"),
)
# In English, as no other text can then be drawn.
_NO_FONT = "Chinese needs a font: install Noto Sans CJK SC (fonts-noto-cjk), and start RoC again."


@cache
def _fonts(needs_chinese: bool) -> list[str]:
    library = load_matplotlib().font_manager
    manager = library.fontManager
    logging.getLogger(library.__name__).setLevel(logging.ERROR)  # or it warns of each font that has no bold
    if needs_chinese and not any(font.name in _CHINESE_FONTS for font in manager.ttflist):
        manager.ttflist = library.FontManager().ttflist  # the cached list lacks any that were installed since
    installed = {font.name for font in manager.ttflist}
    chinese = [name for name in _CHINESE_FONTS if name in installed][:1]
    names = dict.fromkeys(("DejaVu Sans", *chinese, "Malgun Gothic", "Arial Unicode MS"))
    return [name for name in names if name in installed]


def fonts() -> list[str]:
    return _fonts(language() == "zh")


def mark_dates(axes: Axes, most: int) -> None:
    dates = load_matplotlib().dates
    axes.xaxis.set_major_locator(locator := dates.AutoDateLocator(minticks=2, maxticks=most))
    formatter = dates.ConciseDateFormatter(locator)
    for forms in (formatter.formats, formatter.zero_formats, formatter.offset_formats):
        forms[:] = [form.replace("%b", "M%m") for form in forms]  # strftime would name it in the system's language
    axes.xaxis.set_major_formatter(_respelled(formatter, lambda text: re.sub(r"(\d+-)?M(\d\d)(-\d\d)?", _date, text)))


def _date(found: re.Match[str]) -> str:
    year, month, day = (part.strip("-") for part in found.groups(""))
    name, form = _MONTHS[int(month) - 1](), _DATES.get((bool(year), bool(day)))
    return form(year=year, month_name=name, day=day) if form else name


def _respelled(formatter: Any, spell: Callable[[str], str]) -> Any:
    ticks, offset = formatter.format_ticks, formatter.get_offset
    formatter.format_ticks = lambda values: list(map(spell, ticks(values)))
    formatter.get_offset = lambda: spell(offset())
    return formatter


def localize(figure: Figure) -> None:
    """Gives the reader's marks to the ticks that matplotlib spells, and says so if a font is lacking."""
    ticker = load_matplotlib().ticker
    for formatter in {axis.get_major_formatter() for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)}:
        if isinstance(formatter, ticker.ScalarFormatter | ticker.StrMethodFormatter):
            _respelled(formatter, with_local_marks)
    if language() == "zh" and set(_CHINESE_FONTS).isdisjoint(fonts()):
        figure.text(0.5, 0.5, _NO_FONT, ha="center", color="black", backgroundcolor="white", wrap=True)
