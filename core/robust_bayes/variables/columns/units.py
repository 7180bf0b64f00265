"""Units that convert exactly, and the words for them."""

from typing import NamedTuple

from ...messages import Later
from ...tables import DAYS_A_YEAR, without_accents


class Unit(NamedTuple):
    """`size` is in days, grams or millimetres."""

    name: str
    quantity: str
    size: float


_WORDS = {
    Unit("hours", "time", 1 / 24): "h hr hour hora heure stunde stunden ora ore uur saat 小时",
    Unit("days", "time", 1): "d day dia jour tag tage tagen giorno giorni dag dagen gun дней дня день 天 日",
    Unit("weeks", "time", 7): "w wk week semana semaine woche wochen settimana settimane weken hafta недель 周",
    Unit("months", "time", DAYS_A_YEAR / 12): (
        "mo mon mth month mes meses mois monat monate monaten mese mesi maand maanden ay месяцев мес 月 个月"
    ),
    Unit("years", "time", DAYS_A_YEAR): (
        "y yr year ano anio an annee jahr jahre jahren anno anni jaar yil yas лет года год 岁 年"
    ),
    Unit("g", "mass", 1): "g gram",
    Unit("kg", "mass", 1000): "kg kilo kilogram",
    Unit("lb", "mass", 453.59237): "lb pound",
    Unit("oz", "mass", 28.349523125): "oz ounce",
    Unit("mm", "length", 1): "mm",
    Unit("cm", "length", 10): "cm",
    Unit("m", "length", 1000): "m metre meter",
    Unit("in", "length", 25.4): "in inch inches",
    Unit("ft", "length", 304.8): "ft foot feet",
}
UNITS_BY_WORD = {word: unit for unit, words in _WORDS.items() for word in words.split()}
TIME_UNITS = {unit.name: unit for unit in _WORDS if unit.quantity == "time"}
_SHOWN = {
    each.english: each
    for each in (
        Later("minutes"),
        Later("hours"),
        Later("days"),
        Later("weeks"),
        Later("months"),
        Later("years"),
        Later("inches"),
        Later("a share"),
        Later("per cent"),
    )
}


def unit_named(word: str, beside: Unit | None = None) -> Unit | None:
    """The unit that a word names. `beside` a unit of time, "m" is months."""
    plain = without_accents(word).rstrip(".")
    if plain == "m" and beside and beside.quantity == "time":
        return TIME_UNITS["months"]
    return UNITS_BY_WORD.get(plain) or (UNITS_BY_WORD.get(plain.removesuffix("s")) if len(plain) > 2 else None)


def unit_in_words(name: str) -> str:
    """A symbol, or a user's own unit, stays as it is."""
    return _SHOWN[name]() if name in _SHOWN else name
