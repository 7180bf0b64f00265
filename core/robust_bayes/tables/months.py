"""The names of the months, from the Unicode CLDR."""

from collections import defaultdict
from collections.abc import Mapping, Set
from functools import cache

from .spelling import without_accents

LANGUAGES = (
    *("en", "es", "pt", "fr", "de", "de_AT", "it", "nl", "sv", "da", "nb", "fi", "is", "pl", "cs", "sk", "hu", "ro"),
    *("hr", "sl", "sr", "sr_Latn", "bg", "ru", "uk", "el", "tr", "ca", "et", "lv", "lt", "id", "ms", "sw", "ar", "he"),
)
_SHORTEST_ABBREVIATION = 3
_ONLY_IN_EXCEL = {"de": {"mrz": 3}}


@cache
def _months_in(language: str) -> dict[str, int]:
    """Each name, and each start of one that fits a single month."""
    from babel import Locale

    months = defaultdict(set)
    for by_width in Locale.parse(language).months.values():
        for number, name in (*by_width["wide"].items(), *by_width["abbreviated"].items()):
            word = without_accents(name).rstrip(".").split()[-1]
            for length in range(_SHORTEST_ABBREVIATION, len(word) + 1):
                months[word[:length]].add(number)
    return _unambiguous(months) | _ONLY_IN_EXCEL.get(language, {})


def _unambiguous(months: Mapping[str, set[int]]) -> dict[str, int]:
    return {word: min(numbers) for word, numbers in months.items() if len(numbers) == 1}


def month_numbers(words: Set[str]) -> dict[str, int]:
    """The month of each word, by the languages that know most of them: "listopad" is October in one, and not in all."""
    if not words:
        return {}
    if words <= _months_in("en").keys():
        return _months_in("en")
    languages = list(map(_months_in, LANGUAGES))
    most = max(len(words & language.keys()) for language in languages)
    likeliest = [language for language in languages if len(words & language.keys()) == most]
    months = {}
    for word in words:
        knowing = likeliest if any(word in language for language in likeliest) else languages
        months[word] = {language[word] for language in knowing if word in language}
    return _unambiguous(months)
