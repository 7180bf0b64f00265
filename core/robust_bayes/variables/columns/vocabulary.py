"""Words that mean the same, and answers that have an order, in the languages that surveys commonly come in."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from ...tables import normalized, without_accents


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_SYNONYMS = (
    {
        "no": _words(
            "no n 0 false f nein non não nao nee nej nei nie falsch faux falso unchecked hayir ei ne nem nu tidak không"
            " нет ні не όχι لا לא 否 不 无 没有 いいえ なし 아니오 아니요"
        ),
        "yes": _words(
            "yes y 1 true t ja j oui si sí sì sim tak wahr vrai verdadero vero checked evet kyllä ano áno igen da ya có"
            " да так \u03bd\u03b1\u03b9 نعم כן 是 有 はい あり 예 네"
        ),
    },
    {
        "female": _words("female f w woman girl weiblich frau femme féminin mujer femenino feminino femmina vrouw"),
        "male": _words("male m man boy männlich mann homme masculin hombre masculino maschio"),
    },
)


def meaning_of(word: str) -> str:
    """Yes or no, in English, for a word that means one of them."""
    return next((meaning for meaning, words in _SYNONYMS[0].items() if normalized(word) in words), "")


def says_no(label: str) -> bool:
    """Whether it is a word for no. A 0, or an F, is only a code."""
    return meaning_of(label) == "no" and normalized(label) not in ("0", "f")


def usual_positive(classes: Sequence[str]) -> int:
    """Of two classes, the one of interest if none is named: the second, unless that is a word for no."""
    return 0 if says_no(classes[1]) and not says_no(classes[0]) else 1


_NOT_SEEN = (
    r"(right[- ])?cens(ored|oring|or|ure|urad[oa]|urato)?|zensiert|lost.*|ltfu|withdr[ae]w(n|al)?( consent)?"
    r"|perdid[oa].*|perdue? de vue"
)
_NOT_YET = (
    r"(still )?alive|living|none|no event|ongoing|(event|disease|relapse)[- ]free|viv[oa]|vivante?|lebend|lebt"
    r"|levend|in leven|sag|hayatta|жив|存活|生存"
)


def is_censored(label: str, or_alive: bool = False) -> bool:
    """Whether a status says that the outcome was not seen; `or_alive`, also that it had not come yet."""
    words = f"{_NOT_SEEN}|{_NOT_YET}" if or_alive else _NOT_SEEN
    return bool(re.fullmatch(rf"(\d\W+)?({words})", without_accents(label)))


def synonyms_among(labels: Sequence[str]) -> dict[str, str]:
    """Maps synonyms to their meaning, if all labels mean yes or no, or female or male."""
    for pair in _SYNONYMS:
        meanings = {word: meaning for meaning, words in pair.items() for word in words}
        if all(normalized(label).rstrip(".") in meanings for label in labels):
            return meanings | {label: meanings[normalized(label).rstrip(".")] for label in labels}
    return {}


_SCALES = (
    "never nie jamais nunca mai nooit | almost_never hardly_ever | rarely seldom selten rarement raramente zelden"
    " | occasionally gelegentlich | sometimes manchmal parfois a_veces às_vezes soms | often frequently oft häufig"
    " souvent a_menudo spesso vaak | very_often usually most_of_the_time sehr_oft | almost_always"
    " | always immer toujours siempre sempre altijd",
    "not_at_all | a_little slightly | somewhat | moderately | quite_a_bit | very a_lot very_much | extremely",
)
_FOR = _words(
    "agree satisfied likely important good easy happy useful helpful stimme trifft zufrieden wahrscheinlich wichtig gut"
    " d'accord satisfait bon acuerdo satisfecho bueno concordo satisfeito d'accordo soddisfatto eens tevreden goed"
)
_AGAINST = _words(
    "disagree dissatisfied unsatisfied unlikely unimportant poor bad difficult unhappy unhelpful lehne unzufrieden"
    " unwahrscheinlich unwichtig schlecht désaccord insatisfait mauvais desacuerdo insatisfecho malo discordo"
    " insatisfeito disaccordo insoddisfatto oneens ontevreden slecht"
)
_NEITHER = _words(
    "neutral neither undecided fair average unsure weder teils teils/teils teils-teils unentschieden mittel neutre ni"
    " regular neutro nem né neutrale neutraal noch"
)
_NOT = _words("not nicht pas no não non niet")
_STRONGLY = _words(
    "strongly very completely totally extremely all voll völlig sehr ganz gar überhaupt tout très totalement"
    " totalmente muy muito molto completamente tutto helemaal zeer volledig"
)
_SOMEWHAT = _words("somewhat slightly tend rather partly fairly eher plutôt algo parcialmente abbastanza enigszins")


def _agreement(label: str) -> int | None:
    """A label's agreement, from −3 (strongly against) to 4 (excellent)."""
    words = set(re.split(r"[\s,]+", normalized(label)))
    if words & _NEITHER:
        return 0
    if not words & (_FOR | _AGAINST):
        return 4 if "excellent" in words else None
    side = -1 if bool(words & _AGAINST) != bool(words & _NOT) else 1
    return side * (1 if words & _SOMEWHAT else 3 if words & _STRONGLY else 2)


class Band(NamedTuple):
    """A range of numbers, and whether it holds its ends."""

    low: float
    high: float
    has_low: bool = True
    has_high: bool = True


def band_of(label: str) -> Band | None:
    """The range that a label such as "<=20", "20-50" or "$50,000+" names."""
    text = re.sub(r"[$€£]|(?<=\d),(?=\d{3})", "", normalized(label))
    number = r" ?(\d+(?:\.\d+)?) ?"
    if match := re.fullmatch(rf"(<=|≤|<|under|below|less than){number}\D*", text):
        return Band(-math.inf, float(match[2]), has_high=match[1] in ("<=", "≤"))
    if match := re.fullmatch(rf"(>=|≥|>|over|above){number}\D*", text):
        return Band(float(match[2]), math.inf, has_low=match[1] in (">=", "≥"))
    match = re.fullmatch(rf"{number}(?:\+|(?:-|–|to){number})\D*", text)
    return Band(float(match[1]), float(match[2] or math.inf)) if match else None


def in_natural_order(labels: Sequence[str]) -> Sequence[str]:
    """A scale of answers, or of bands, runs from its low end. One or two others, such as "Don't know", come last."""
    if not 3 <= len(labels) <= 12:
        return labels
    keys = [normalized(label).replace(" ", "_") for label in labels]
    steps = ({word: at for at, step in enumerate(scale.split("|")) for word in step.split()} for scale in _SCALES)
    orders: list[Sequence[float | None]] = [
        list(map(_agreement, labels)),
        [band.low if (band := band_of(label)) else None for label in labels],
    ]
    for ranks in (*orders, *([scale.get(key) for key in keys] for scale in steps)):
        known = [rank for rank in ranks if rank is not None]
        if len(set(known)) == len(known) >= max(3, len(labels) - 2):
            rank_of = {label: math.inf if rank is None else rank for label, rank in zip(labels, ranks, strict=True)}
            return sorted(labels, key=rank_of.__getitem__)
    return labels
