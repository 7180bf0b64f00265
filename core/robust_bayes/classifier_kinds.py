"""The kinds of classifier: what each is called, what it brings, and which options it takes."""

from typing import Literal, NamedTuple

from .messages import Later

KindName = Literal["paper", "weighted", "flexible", "points"]
Trend = Literal["rising", "falling", "straight"]
Binning = Literal["equal-width", "equal-frequency", "mdl", "adaptive", "smooth", "round"]


class ClassifierKind(NamedTuple):
    """`options` are the fields of `ClassifierOptions` that it reads. Its learner is entered in `learner.py`."""

    title: Later
    in_a_list: Later
    binning: Binning
    options: frozenset[str]
    compared_with: KindName = "weighted"
    is_fitted: bool = True  # whether its attributes are fitted together, and not only counted
    has_priors: bool = True  # whether it starts from the user's priors, and can be tuned; else it finds its own
    selects: int | None = None  # the number of attributes, unless the user gives one
    is_for_one_class: bool = False  # against all the rest
    relative_cost: int = 1  # of learning

    def takes_binning(self, binning: str | None) -> bool:
        return binning != "smooth" or self.binning == "smooth"


_OF_ALL_FITTED = frozenset({"caution", "most_attributes", "always_use"})
_OF_THE_ADDITIVE = _OF_ALL_FITTED | {"shape", "updatable"}
KINDS: dict[KindName, ClassifierKind] = {
    "paper": ClassifierKind(
        Later("the paper's classifier"), Later("As in the paper"), "equal-width", frozenset(), is_fitted=False
    ),
    "flexible": ClassifierKind(
        Later("the flexible classifier"),
        Later("Flexible"),
        "smooth",
        _OF_THE_ADDITIVE | {"gaps_as_evidence", "pairs"},
        has_priors=False,
        relative_cost=6,
    ),
    "weighted": ClassifierKind(
        Later("the weighted classifier"),
        Later("Weighted"),
        "adaptive",
        _OF_ALL_FITTED | {"gaps_as_evidence"},
        compared_with="paper",
    ),
    "points": ClassifierKind(
        Later("a points score"),
        Later("Points"),
        "round",
        _OF_THE_ADDITIVE,
        compared_with="flexible",
        has_priors=False,
        selects=6,
        is_for_one_class=True,
        relative_cost=6,
    ),
}
