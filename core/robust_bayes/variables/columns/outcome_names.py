"""What a column's name says of it: that it records an event, or a time that ends with one."""

import re

from ...tables import normalized
from .kinds import words_of_name
from .units import unit_named
from .vocabulary import is_censored, meaning_of

# Without accents, as `words_of_name` gives them. A stem with \w* also matches words that were run together.
_EVENTS = {
    "death": (
        r"\w*(death|dead(?!line)|mortal(ity|idad|idade|ite|ita|itat))\w*|died|deceased|surviv(al|ed|or)|alive|expired"
        r"|vital|os|fallec\w+|muert[eoa]|defuncion|exitus|obito|mort[eo]?|dece[sd]\w*|tod|tot|verstorben|gestorben"
        r"|overleden|olum|zgon|смерть|умер|\w*死亡\w*"
    ),
    "relapse": (
        r"relapsed?|recur(red|rence|rencia)?|progress(ed|ion)|metastasis|[drp]fs|recaida|re[cz]idiv[aeo]?|rechute|nuks"
        r"|рецидив|\w*(复发|再発)\w*"
    ),
    "readmission": r"readmi(t|tted|ssion)|reingreso",
    "other": r"status|event[o]?|censor(ed)?|outcome|churn(ed)?|dropout|default|estado|desenlace|desfecho|statut|esito",
}
_OTHER_OUTCOMES = (
    r"bad|default(ed|er)?|delinquent|churn(ed)?|attrition|exited|fraud(ulent|e)?|spam|dropout|converted|disease"
    r"|outcome|target|class|malo|moroso|mora|impago|incumplimiento|abandono|resultado|desenlace|clase|objetivo"
    r"|diagnostico|\w*(违约|流失|欺诈|逾期|结局|结果|标签|诊断)\w*"
)
# The words that may stand beside an event's in the name of a record of it.
_BESIDE = (
    r"\d+|[dmy]|yrs?|days?|months?|years?|any|all|cause|of|in|is|by|within|at|hosp(ital)?|icu|flag|date|type|local"
    r"|de|en|por|causa|fecha|data|datum"
)
_TIME_WORDS = r"time|tiempo|tempo|temps|zeit|tijd|sure(si)?|duration|duracion|duracao|duree|dauer|durata"
# In these, TIME stands for a unit of time or for one of those words.
_FOLLOW_UP = (
    r"follow ?up|surv(ival)? ?(time|days|weeks|months|years)|last (seen|contact)|\b(fu ?time|tte|lenfol|fup)\b"
    r"|\bTIME (to|until|till|hasta|ate|bis|jusqu)\b.*(death|event|relapse|recurrence|progression|censor|discharge"
    r"|muerte|fallec|obito|recaida|alta|tod|deces)|\bperson TIME"
    r"|\b(fu|os|[drp]fs|dss|pfi|censor(ing)?|surv(ival)?) TIME"
    r"|\b(fu|os|[drp]fs|dss|pfi)(time|days|months|years)\b|\bTIME (of )?(fu|survived|alive|observed|at risk)\b"
    r"|seguimi?ento|acompanhamento|\bsuivi\b|nachbeobachtung|beobachtungs(zeit|dauer)|\btakip\b|\bizlem\b|obserwacji"
    r"|supervivencia|sobrevida|\bsurvie\b|uberlebens?(zeit|dauer)|sopravvivenza|overleving|sagkalim"
    r"|наблюдения|выживаемост|随访|生存(时间|期)|追跡|観察期間"
)
_BARE_TIME = r"(([drpst]|obs|event|death|relapse|study) ?)?(TIME|time|days)( (in|en))?( TIME)?|os|[drp]fs|fu"
_STAY = r"(s|icu |hosp(ital)? )?los( TIME)?|(length|TIME) of stay.*|estancia.*|verweildauer"
_OTHER_ENDINGS = r"transplant\w*|discharged?|competing|event|other|cause|stroke|infarction|failure|prepaid"
_WITHOUT = frozenset({"not", "without", "free", "unknown", "sin", "sem", "sans", "kein", "keine", "ohne", "survived"})
_APART = frozenset({"other", "non", "unrelated", "competing", "without", "otra", "otras", "outra", "autre", "andere"})
_SURVIVAL = r"cens|cnsr|alive|surviv|survie|superviv|sobreviv|uberleb|overlev|sopravviv|выжи"
_FORESEEN = r"\b(prior|previous|predicted|expected|planned|score)\b"


def _with_times_marked(name: str) -> str:
    def is_time(word: str) -> bool:
        unit = unit_named(word) if len(word) > 1 else None
        return bool(re.fullmatch(_TIME_WORDS, word) or (unit and unit.quantity == "time"))

    return " ".join("TIME" if is_time(word) else word for word in words_of_name(name))


def events_in(*texts: str) -> set[str]:
    """The kinds of event that these names speak of: "death", "relapse", "readmission" or "other"."""
    words = [word for text in texts for word in words_of_name(text)]
    return {event for event, pattern in _EVENTS.items() if any(re.fullmatch(pattern, word) for word in words)}


def events_recorded_by(name: str) -> set[str]:
    """Those of a name that speaks of nothing else, as "death in hospital" and unlike "mortality score"."""
    allowed = "|".join((_BESIDE, *_EVENTS.values()))
    return events_in(name) - {"other"} if all(re.fullmatch(allowed, word) for word in words_of_name(name)) else set()


def outcome_likeness(name: str) -> int:
    """2 for a name such as "is_fraud", 1 for one that says more, as "loan default" does, and otherwise 0."""
    words = [word for word in words_of_name(name) if not re.fullmatch(_BESIDE, word)]
    fits = [bool(re.fullmatch(_OTHER_OUTCOMES, word) or events_in(word) - {"other"}) for word in words]
    return 0 if not any(fits) or re.search(_FORESEEN, " ".join(words)) or names_a_follow_up(name) else 1 + all(fits)


def names_a_follow_up(name: str) -> bool:
    text = _with_times_marked(name)
    return bool(re.search(_FOLLOW_UP, text) and not re.search(_FORESEEN, text))


def names_a_bare_time(name: str) -> bool:
    """Whether it is a name such as "days", which beside an event is likely the time until then."""
    is_of_the_calendar = unit_named(name) and not normalized(name).endswith("s")  # as "year" is, unlike "years"
    return not is_of_the_calendar and bool(re.fullmatch(f"{_BARE_TIME}|{_STAY}", _with_times_marked(name)))


def names_a_time(name: str) -> bool:
    """Whether it may be a time to an event or to a last contact."""
    return names_a_follow_up(name) or names_a_bare_time(name)


def is_plainly_an_event(status: str) -> bool:
    """Whether a status says that something happened which ends a follow-up, as "died" and unlike "no relapse"."""
    words = words_of_name(status)
    is_denied = meaning_of(words[0]) == "no" or _WITHOUT.intersection((words[0], words[-1]))
    if is_denied or is_censored(words[0], or_alive=True):
        return False
    return bool(events_in(status) - {"other"}) or any(re.fullmatch(_OTHER_ENDINGS, word) for word in words)


def names_survival(name: str) -> bool:
    """Whether a yes in this column may mean that nothing happened, as in "alive" and "censored"."""
    return any(re.match(_SURVIVAL, word) or is_censored(word, or_alive=True) for word in words_of_name(name))


def may_be_one_event(status: str, event: str) -> bool:
    """As "died" and "died in hospital" may be "dead", and "other death" is not."""
    is_set_apart = any(_APART.intersection(words_of_name(each)) for each in (status, event))
    is_of_its_kind = bool(events_in(status) & events_in(event) - {"other"})
    return is_of_its_kind and is_plainly_an_event(status) and not is_set_apart


def names_part_of_an_outcome(name: str) -> bool:
    return names_a_time(name) or bool(events_recorded_by(name))
