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


_NEGATIVE = "(n[eé]g(ati(ve?|v[oa]|f|ef))?|отрицательн\\w+|阴性|陰性|음성)"


def is_of_no_interest(label: str) -> bool:
    """Whether a class says that nothing was found or seen, as "no", "2 = No", "not ill" and "censored" do."""
    text = re.sub(r"^\d+\W+", "", normalized(label))
    return (
        says_no(text)
        or is_censored(label)
        or bool(re.match(rf"(no|not|non|sin)[ ,_-]+[^\W\d]|未|没有|{_NEGATIVE}$", text))
    )


def usual_positive(classes: Sequence[str]) -> int:
    """Of two classes, the one of interest if none is named: the second, unless only that is of no interest."""
    is_dull = is_of_no_interest(classes[1]) or negates(classes[1], classes[0])
    return 0 if is_dull and not is_of_no_interest(classes[0]) else 1


def negates(name: str, other: str) -> bool:
    """As "notckd" does "ckd"."""
    word, other_word = (re.sub(r"[\W_]", "", each.lower()) for each in (name, other))
    return bool(other_word) and word in (f"{negation}{other_word}" for negation in ("no", "non", "not"))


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


_MOST_BANDS = 100


class Band(NamedTuple):
    """A range of numbers, and whether it holds its ends."""

    low: float
    high: float
    has_low: bool = True
    has_high: bool = True


def band_of(label: str) -> Band | None:
    """The range that a label such as "<=20", "20-50", "(20, 50]" or "$50,000 or more" names."""
    text = normalized(label)
    if match := re.fullmatch(r"([(\[])(-?\d+(?:\.\d+)?), ?(-?\d+(?:\.\d+)?)([)\]])", text):
        return Band(float(match[2]), float(match[3]), match[1] == "[", match[4] == "]")
    text = re.sub(r"[$€£¥₹]|(?<=\d)[,\s](?=\d{3})", "", text).strip()
    if (match := re.fullmatch(r"(\d+)(\D+(\d+)k\b.*)", text)) and float(match[1]) < float(match[3]):
        text = f"{match[1]}k{match[2].removeprefix('k')}"  # as in "25-50k"
    text = re.sub(r"(\d+(?:\.\d+)?)k\b", lambda match: f"{1000 * float(match[1]):f}", text)
    number = r" *(\d+(?:\.\d+)?) *"
    if match := re.fullmatch(rf"(<=|≤|up to|<|under|below|(?:less|fewer|younger) than|menos de){number}\D*", text):
        return Band(-math.inf, float(match[2]), has_high=match[1] in ("<=", "≤", "up to"))
    if match := re.fullmatch(rf"(>=|≥|at least|>|over|above|(?:more|greater|older) than|más de){number}\D*", text):
        return Band(float(match[2]), math.inf, has_low=match[1] in (">=", "≥", "at least"))
    if match := re.fullmatch(rf"{number}\D*((or|and) (less|fewer|under|below|younger)|o menos|以下)\D*", text):
        return Band(-math.inf, float(match[1]))
    if match := re.fullmatch(rf"{number}\D*(\+|(or|and) (more|over|above|older|up)|o más|以上)\D*", text):
        return Band(float(match[1]), math.inf)
    match = re.fullmatch(rf"{number}(?:[-–—~]|to|a){number}\D*", text)
    return Band(float(match[1]), float(match[2])) if match else None


def _starts(labels: Sequence[str]) -> list[float | None]:
    """Where each band starts. Among bands, as in "0", "1-2" and "3+", a bare number is one too."""
    bands = list(map(band_of, labels))
    bare = [float(label) if label.isdecimal() else None for label in labels] if any(bands) else [None] * len(labels)
    return [
        number if not band else band.low if band.has_low else math.nextafter(band.low, math.inf)
        for band, number in zip(bands, bare, strict=True)
    ]


def _scale_among(labels: Sequence[str]) -> list[str]:
    """The labels that form a scale of answers, or of bands, from its low end. It may leave out one or two."""
    if len(labels) > _MOST_BANDS:
        return []
    keys = [normalized(label).replace(" ", "_") for label in labels]
    steps = ({word: at for at, step in enumerate(scale.split("|")) for word in step.split()} for scale in _SCALES)
    orders: list[Sequence[float | None]] = [list(map(_agreement, labels)), _starts(labels)]
    for ranks in (*orders, *([scale.get(key) for key in keys] for scale in steps)):
        known = sorted((rank, label) for rank, label in zip(ranks, labels, strict=True) if rank is not None)
        if len(dict(known)) == len(known) >= max(2 if ranks is orders[1] else 3, len(labels) - 2):
            return [label for _, label in known]
    return []


def in_natural_order(labels: Sequence[str]) -> Sequence[str]:
    """A scale runs from its low end. Others, such as "Don't know", come last."""
    return list(dict.fromkeys((*_scale_among(labels), *labels)))


def top_of_scale(labels: Sequence[str]) -> str | None:
    """The high end, if the labels are a scale. A code apart from the others, as 9 is from 1 to 5, is not on it."""
    numbers = sorted((int(match[0]), label) for label in labels if (match := re.match(r"-?\d{1,9}\b", label)))
    run = [label for at, (number, label) in enumerate(numbers) if number == numbers[0][0] + at]
    scale = _scale_among(labels) or run
    return scale[-1] if len(scale) > 2 else None


def is_middling(label: str) -> bool:
    return _agreement(label) == 0 or normalized(label) in ("medium", "moderate", "middle", "intermediate", "medio")
