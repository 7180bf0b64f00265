"""A case whose results are not all in: what they could still do, and which to get next."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats
from ..messages import Later, tr, tr_n
from ..phrases import abridged, chance_text, named, percent, quoted, shortened
from ..reports import Block, Grid, Paragraph

_MOST_TESTS = 3
_MOST_RESULTS = 12
_LONGEST_RANGE = 22


class PossibleResult(NamedTuple):
    """A state that an unknown attribute may turn out to have, with the case's answer, estimates and bounds then."""

    state: str
    chance: float
    predicted: str | None
    changes_answer: bool
    probability: tuple[float, ...]
    lower: tuple[float, ...]
    upper: tuple[float, ...]
    shown: str  # the state, with its cut points in round digits

    @classmethod
    def joined(cls, state: str, results: Sequence["PossibleResult"]) -> "PossibleResult":
        """One result for several that have the same answer."""
        _, chances, predicted, changes_answer, probabilities, lower, upper, _ = zip(*results, strict=True)
        mean = np.average(probabilities, axis=0, weights=np.add(chances, 1e-300))
        estimates, least, most = (tuple(each.tolist()) for each in (mean, np.min(lower, axis=0), np.max(upper, axis=0)))
        return cls(state, sum(chances), predicted[0], changes_answer[0], estimates, least, most, state)


class NextTest(NamedTuple):
    """`chance` is the probability that this attribute alone changes the answer."""

    name: str
    title: str
    chance: float
    results: tuple[PossibleResult, ...]

    @classmethod
    def of(cls, name: str, title: str, results: Sequence[PossibleResult]) -> "NextTest":
        chance = sum((result.chance for result in results if result.changes_answer), 0.0)
        return cls(name, title, min(chance, 1.0), tuple(results))

    def swing(self, now: Floats) -> float:
        """The expected absolute change in the best estimates."""
        moves = np.abs(np.array([result.probability for result in self.results]) - now).sum(axis=1)
        return float(moves @ [result.chance for result in self.results])


def _range_text(ends: Sequence[float]) -> str:
    low, high = map(chance_text, ends)
    return low if low == high else tr("{low} to {high}", low=low, high=high)


class Pending(NamedTuple):
    """`lower` and `upper` bound each class over all states of the unknown attributes, each of which is a next test."""

    lower: tuple[float, ...]
    upper: tuple[float, ...]
    could_flip: bool
    next_tests: tuple[NextTest, ...]
    loose_pairs: tuple[str, ...] = ()  # those with both attributes unknown, for which the bounds may be too wide
    open_values: int = 0  # the unknown values that the classifier gives any weight
    likely: tuple[tuple[float, float], ...] = ()  # each class's middle 90% over the completions, if there are profiles

    def figures(self) -> dict[str, Any]:
        tests = [test._asdict() | {"results": [each._asdict() for each in test.results]} for test in self.next_tests]
        return self._asdict() | {"next_tests": tests}

    @property
    def caution(self) -> str:
        if not (self.open_values or self.could_flip):
            return ""
        unknown = self.open_values or len(self.next_tests)
        if self.could_flip:
            return tr_n(
                "But its {count} unknown value could change the answer.",
                "But its {count} unknown values could change the answer.",
                unknown,
            )
        if any(test.chance for test in self.next_tests):
            return tr_n(
                "Once its {count} unknown value is in, the answer will be the same, though it may change on the way.",
                "Once its {count} unknown values are all in, the answer will be the same, though it may change on the "
                "way.",
                unknown,
            )
        return tr_n(
            "Its {count} unknown value cannot change that.", "Its {count} unknown values cannot change that.", unknown
        )

    def in_words(self, focus: int, name: str) -> str:
        """States the range of the class at `focus`, and the next test."""
        low, high = chance_text(self.lower[focus]), chance_text(self.upper[focus])
        if low == high:
            reach = Later("With all results in, the probability of {outcome} stays at {low}.")
        elif self.likely:
            reach = Later(
                "With all results in, the probability of {outcome} is likely to be {range}, and could be from {low} "
                "to {high}."
            )
        else:
            reach = Later("With all results in, the probability of {outcome} could be from {low} to {high}.")
        likely = _range_text(self.likely[focus]) if self.likely else ""
        text = reach(outcome=quoted(name), low=low, high=high, range=likely)
        first = self.next_tests[0]
        if first.chance:
            advice = Later("Get {predictor} next: the chance that it changes the answer is {chance}.")
        elif self.could_flip:
            advice = Later("No one result changes the answer alone; {predictor} would tell the most.")
        else:
            return text
        return f"{text} {advice(predictor=quoted(first.title), chance=percent(first.chance, 0))}"

    @property
    def looseness(self) -> str:
        if not self.loose_pairs:
            return ""
        pairs = named(self.loose_pairs, 3)
        return tr("That range may be a little too wide, since both predictors of {pairs} are unknown.", pairs=pairs)

    def report(self, focus: int, name: str) -> list[Block]:
        if not (self.open_values or self.could_flip):
            return []
        tests = [test for test in self.next_tests[:_MOST_TESTS] if test.chance]
        if not tests and self.could_flip:
            tests = [self.next_tests[0]]
        rows = []
        for test in tests:
            likeliest = sorted(test.results, key=lambda result: -result.chance)[:_MOST_RESULTS]
            for at, result in enumerate(result for result in test.results if result in likeliest):
                answer = result.predicted or tr("undecided")
                answer = tr("{answer} (new)", answer=answer) if result.changes_answer else answer
                shares = (chance_text(result.chance), _range_text((result.lower[focus], result.upper[focus])))
                rows.append(("" if at else abridged(test.title, 40), result.shown, answer, *shares))
        ranges = 1 if all(len(row[1]) <= _LONGEST_RANGE for row in rows) else None
        header = (tr("Test"), tr("If it is"), tr("Answer"), tr("Chance"), f"p({shortened(name, 9)})")
        grids = [Grid(tr("What the next result would mean"), header, rows, 3, whole_column=ranges)] if rows else []
        return [Paragraph.of(self.in_words(focus, name), self.looseness), *grids]
