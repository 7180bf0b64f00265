"""The bad news of a validation. A caution is saved by its kind and values, so every hand-out can tell it."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from .messages import Later, numeral, tr, tr_as, tr_n
from .phrases import abridged, listed, named, percent, quoted, shortened, with_interval

Value = str | int | float | tuple[str, ...] | dict[str, float]
"""Users' names, numbers, or AUCs by name: the same in every language."""

MODEL_NAMES = {
    "commonest": Later("the training shares alone"),
    "logistic": Later("logistic regression"),
    "splines": Later("logistic regression with splines"),
    "boosting": Later("gradient boosting"),
    "paper": Later("the paper's classifier"),
    "flexible": Later("the flexible classifier"),
    "weighted": Later("the weighted classifier"),
    "drop": Later("naive Bayes on complete cases"),
    "skip": Later("naive Bayes skipping gaps"),
    "state": Later("naive Bayes with gaps as a state"),
    "impute": Later("naive Bayes with imputation"),
}

_CLAUSES = {
    "repeated subjects": Later("rows with the same {name} are not kept together, so these figures may flatter"),
    "copies": Later("many rows are copies, so these figures may flatter"),
    "leak": Later("{names} may be a leak"),
    "leaks": Later("{names} may be leaks"),
    "outcomes left out": Later("{share} of the cases were left out for want of an outcome, and may differ"),
    "no predictors": Later("{share} of the cases have none of its predictors"),
    "few events": Later("with only {cases} of {outcome}, every figure is uncertain"),
    "rare outcome": Later("{count} outcome has fewer than {cases}, too few to judge"),
    "rare outcomes": Later("{count} outcomes have fewer than {cases}, too few to judge"),
    "too good": Later("an AUC of 1 is rare, so make sure that the outcome was not defined by these predictors"),
    "behind": Later("it ranks the cases worse than {models}"),
    "behind scores": Later("it ranks the cases worse than {scores}"),
    "uneven rows": Later("its measures count rows, and subjects with one outcome have more of them"),
    "too extreme": Later("its probabilities are too extreme, with a calibration slope of {slope}"),
    "too cautious": Later("its probabilities are too cautious, with a calibration slope of {slope}"),
    "worse in subgroups": Later("it does worse for {subgroups}"),
    "no better than guessing": Later("it is no better than always answering {outcome}"),
    "no better at this threshold": Later(
        "it is no better than always answering {outcome}, though another threshold may still be of use"
    ),
    "blind": Later("this rule does no better than answering blindly"),
    "seldom found": Later(
        "this rule finds only {share} of the cases of {outcome}, and a lower threshold would find more"
    ),
    "never found": Later("this rule finds none of the cases of {outcome}, and a lower threshold would find more"),
    "flags normal cases": Later(
        "it flags most normal cases, as happens with a column of ids, or with the paper's unscaled SVM on columns of "
        "large numbers"
    ),
    "misses outliers": Later("it flags the others hardly more often than the normal cases"),
}
OF_THE_RULE = {"no better than guessing", "no better at this threshold", "blind", "seldom found", "never found"}


class Caution(NamedTuple):
    kind: str
    values: Mapping[str, Value] = {}

    @property
    def exists(self) -> bool:
        clause = _CLAUSES.get(self.kind)
        if clause is None or set(re.findall(r"{(\w+)}", clause.english)) != self.values.keys():
            return False
        return all(_text(key, value) for key, value in self.values.items())

    @property
    def clause(self) -> str:
        return _CLAUSES[self.kind](**{key: _text(key, value) for key, value in self.values.items()})


def _text(key: str, value: object) -> str | None:
    """A value in the reader's language, or None if it does not suit its key."""
    match key, value:
        case _, bool():
            return None
        case "name" | "outcome", str(name):
            return quoted(name)
        case "outcome", (str(column), str(code)):
            return f"{abridged(column, 60)} = {shortened(code, 24)}"
        case "names" | "subgroups", tuple(names) if all(isinstance(each, str) for each in names):
            return named(names, 8 if key == "names" else 4)
        case "count" | "cases", int(count) if 0 < count < 1e18:
            return numeral(count) if key == "count" else tr_n("{count} case", "{count} cases", count)
        case "share", int(share) | float(share) if 0 <= share <= 1:
            return percent(share, 0)
        case "slope", int(slope) | float(slope) if abs(slope) < 1e300:
            return with_interval(slope, None, ".2f")
        case "models", dict(aucs) if _are_shares(aucs.values()) and aucs.keys() <= MODEL_NAMES.keys():
            return with_aucs(aucs, lambda name: MODEL_NAMES[name](), 3)
        case "scores", dict(aucs) if _are_shares(aucs.values()):
            return with_aucs(aucs, quoted, 3)
    return None


def _are_shares(values: Iterable[object]) -> bool:
    return all(_text("share", value) for value in values)


def with_aucs(aucs: Mapping[str, float], in_words: Callable[[str], str], most: int) -> str:
    return listed((tr("{name} (AUC {auc:.3f})", name=in_words(name), auc=auc) for name, auc in aucs.items()), most)


def be_wary(cautions: Iterable[Caution]) -> str:
    """The cautions in a sentence, if there are any."""
    clauses = tr_as("between clauses", "; ").join(dict.fromkeys(caution.clause for caution in cautions))
    return tr("Be wary: {clauses}.", clauses=clauses) if clauses else ""
