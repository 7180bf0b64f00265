"""The bad news of a validation. A caution is saved by its kind and values, so every hand-out can tell it."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from .messages import Later, tr

_CLAUSES = {
    "repeated subjects": Later("rows with the same {name} are not kept together, so these figures may flatter"),
    "copies": Later("many rows are copies, so these figures may flatter"),
    "leak": Later("{names} may be a leak"),
    "leaks": Later("{names} may be leaks"),
    "outcomes left out": Later("{share} of the cases were left out for want of an outcome, and may differ"),
    "no predictors": Later("{share} of the cases have none of its predictors"),
    "few events": Later("with only {cases} of {outcome}, every figure is uncertain"),
    "rare outcomes": Later("{outcomes} fewer than {cases} cases, too few to judge"),
    "too good": Later("an AUC of 1 is rare, so make sure that the outcome was not defined by these predictors"),
    "behind": Later("it ranks the cases worse than {models}"),
    "too extreme": Later("its probabilities are too extreme, with a calibration slope of {slope}"),
    "too cautious": Later("its probabilities are too cautious, with a calibration slope of {slope}"),
    "worse in subgroups": Later("it does worse for {subgroups}"),
    "no better than guessing": Later("it is no better than always answering {outcome}"),
    "no better at this threshold": Later(
        "it is no better than always answering {outcome}, though another threshold may still be of use"
    ),
    "blind": Later("this rule does no better than answering blindly"),
    "seldom found": Later("this rule finds {share} of the cases of {outcome}, and a lower threshold would find more"),
    "flags normal cases": Later(
        "it flags most normal cases, as happens with a column of ids, or with the paper's unscaled SVM on columns of "
        "large numbers"
    ),
    "misses outliers": Later("it flags the others hardly more often than the normal cases"),
}
OF_THE_RULE = frozenset(
    {Later("no better than guessing"), Later("no better at this threshold"), "blind", Later("seldom found")}
)


class Caution(NamedTuple):
    kind: str
    values: Mapping[str, str] = {}

    @property
    def exists(self) -> bool:
        return self.kind in _CLAUSES and set(re.findall(r"{(\w+)}", _CLAUSES[self.kind])) == self.values.keys()

    @property
    def clause(self) -> str:
        return _CLAUSES[self.kind].format_map(self.values)


def be_wary(cautions: Iterable[Caution]) -> str:
    """The cautions in a sentence, if there are any."""
    clauses = dict.fromkeys(caution.clause for caution in cautions)
    return tr("Be wary: {clauses}.", clauses="; ".join(clauses)) if clauses else ""
