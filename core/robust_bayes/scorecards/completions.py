"""What a case's unknown attributes still allow. A completion gives each of them a state."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import compress, pairwise, product

import numpy as np

from ..arrays import Bools, Floats, Ints, distinct_rows, pieces
from ..decisions import NextTest, Pending, PossibleResult, posterior, rules
from ..messages import ENGLISH, in_language, tr, with_local_marks
from ..options import DecisionOptions
from ..phrases import number_text
from ..variables import Cases, Variable
from .disclosure import rare_states
from .effects import OTHER, Grouped
from .scorecard import Scorecard

_MOST_ENUMERATED = 2**14
_PIECE_CELLS = 2**21
_LIKELY = (0.05, 0.95)
_RIVALS_TRIED = 3  # by their extreme completions, before all are enumerated
Reduction = Callable[[Floats, Floats, Ints], np.ndarray]
"""From lower and upper scores, cases by states by classes, and each case's key, to a result for each case."""


class Completions:
    """Here, cases are arrays of states, attributes by cases."""

    def __init__(self, card: Scorecard, options: DecisionOptions) -> None:
        self._card = card.under(options.gap_bias)
        self._classes = card.schema.classes
        self._options = options
        self._attributes = card.schema.attributes
        # Where a gap is a state it is the last one, and it is not a result that could still come in.
        self._sizes = np.array([attribute.gap for attribute in self._attributes])
        self._piece = _PIECE_CELLS // (len(card.effects) + 3 * len(self._classes)) + 1
        self._readers: dict[int, list[int]] = defaultdict(list)  # the effects that read each attribute's value
        for effect in card.weighted_effects:
            for attribute in card.effects[effect].value_positions:
                self._readers[attribute].append(effect)
        self._pairs = [at for at in card.weighted_effects if len(card.effects[at].value_positions) == 2]

    def could_flip(self, cases: Cases, rows: Ints) -> Bools:
        """Whether some completion gets another answer. Where that cannot be settled, it could."""
        return np.concatenate([self._flips(self._states(cases, rows[each])) for each in pieces(len(rows), self._piece)])

    def pending(self, cases: Cases, case: int) -> Pending:
        states = self._states(cases, np.array([case]))
        size = len(self._classes)
        # Each class leads in turn, and is compared with itself as 1 to 1.
        hulls = self._hull(states.repeat(size, axis=1), np.arange(size))
        hulls[np.arange(size), size + np.arange(size)] = 0
        ranges = posterior.joint(self._card.classes, hulls)
        lower, upper = (tuple(ends.diagonal().tolist()) for ends in (ranges.lower, ranges.upper))
        loose = tuple(self._card.effects[pair].title for pair, lacking in self._open_pairs(states) if lacking[0])
        open_values = sum(1 for _ in self._open(states))
        if self._card.unknowns.added(states) is not None:  # a mean over the profiles can lie outside every completion
            now = self._card.propagated(states)
            lower = tuple(np.minimum(lower, now.lower[:, 0]).tolist())
            upper = tuple(np.maximum(upper, now.upper[:, 0]).tolist())
        likely = self._likely(states) if open_values else ()
        return Pending(lower, upper, bool(self._flips(states)[0]), self._next_tests(states), loose, open_values, likely)

    def _likely(self, case: Ints) -> tuple[tuple[float, float], ...]:
        """For each class, the middle 90% of the best estimates once all the results are in."""
        if (completed := self._card.unknowns.completions(case)) is None:
            return ()
        estimates = np.exp(self._card.propagated(completed).log_estimates)
        return tuple(map(tuple, np.quantile(estimates, _LIKELY, axis=1, method="lower").T.tolist()))

    def _states(self, cases: Cases, rows: Ints) -> Ints:
        """A category that was never seen is no unknown value, if it joins the rare ones."""
        states = np.array([cases.states(attribute, rows) for attribute in self._attributes], np.int16)
        for position, attribute in enumerate(self._attributes):
            axis = self._card.own_axis(position)
            if isinstance(axis, Grouped) and axis.other is not None:
                states[position, states[position] == attribute.unseen] = axis.first_states[axis.other]
        return states

    def _unknown(self, states: Ints) -> Bools:
        return np.asarray(states >= self._sizes[:, None])

    def _open(self, states: Ints) -> Iterator[tuple[int, Bools]]:
        """Yields each attribute that matters, with the cases that lack it."""
        unknown = self._unknown(states)
        for attribute in np.flatnonzero(unknown.any(axis=1)).tolist():
            if attribute in self._readers:
                yield attribute, unknown[attribute]

    def _open_pairs(self, states: Ints) -> Iterator[tuple[int, Bools]]:
        """Yields each pair, with the cases that lack both of its attributes."""
        for pair in self._pairs:
            positions = self._card.effects[pair].value_positions
            yield pair, np.asarray((states[positions] >= self._sizes[positions, None]).all(axis=0))

    def _blanked(self, states: Ints) -> Ints:
        """A copy in which the unknown attributes no longer count as missing, and give no evidence yet."""
        return np.where(self._unknown(states), [[attribute.pending] for attribute in self._attributes], states)

    def _answers(self, states: Ints) -> Ints:
        return self._sides(
            rules.decide(self._card.propagated(states, self._options.propagation), self._options, self._classes)
        )

    def _sides(self, decisions: Ints) -> Ints:
        """Under a threshold, all the classes but its own are one answer."""
        if self._options.threshold is None or len(self._classes) == 2:
            return decisions
        positive = rules.threshold_class(self._options, self._classes)
        return np.where((decisions == positive) | (decisions == rules.UNDECIDED), decisions, int(positive == 0))

    def _over_states(self, attribute: int, states: Ints, keys: Ints, reduce: Reduction) -> np.ndarray:
        """Reduces the evidence that each state of an attribute would add to each case.

        That evidence depends only on the cells of the attribute's partners in pairs, so like cases are worked out once.
        """
        effects = self._readers[attribute]
        size = self._sizes[attribute]
        partners = [axis for at in effects for axis in self._card.effects[at].axes if axis.position != attribute]
        cells = [np.minimum(axis.cells(states[axis.position]), axis.size) for axis in partners]
        first, which = distinct_rows(np.vstack([keys, *cells]).T)
        results = []
        for piece in pieces(len(first), _PIECE_CELLS // (size * len(self._classes)) + 1):
            tried = {axis.position: states[axis.position, first[piece], None] for axis in partners}
            tried[attribute] = np.arange(size)[None]
            evidence = sum((self._card.evidence(tried, effect) for effect in effects), np.zeros(1))
            lower, upper, _ = np.split(np.broadcast_to(evidence, (len(first[piece]), *evidence.shape[1:])), 3, axis=2)
            results.append(reduce(lower, upper, keys[first[piece]]))
        return np.asarray(np.concatenate(results)[which])

    def _hull(self, states: Ints, leaders: Ints) -> Floats:
        """Evidence that contains every completion's, relative to each case's leading class.

        Evidence adds, so each unknown attribute adds its extremes. A pair of unknown attributes adds its extremes
        too, which they may not reach at the same states: the hull is then wider than it need be.
        """
        blanked = self._blanked(states)
        lower, upper, _ = np.hsplit(self._card.known_evidence(blanked), 3)
        extremes = _extremes(lower[:, None], upper[:, None], leaders)
        for attribute, lacking in self._open(states):
            extremes[lacking] += self._over_states(attribute, blanked[:, lacking], leaders[lacking], _extremes)
        for pair, lacking in self._open_pairs(states):
            lower, upper, _ = np.hsplit(self._card.table(pair)[:-1], 3)
            for leader in np.unique(leaders[lacking]):
                extremes[lacking & (leaders == leader)] += _extremes(lower[None], upper[None], leader[None])
        least, most = np.hsplit(extremes, 2)
        least[np.arange(len(leaders)), leaders] = 0
        return np.hstack([least, most, least])  # there is no best estimate, and none is read

    def _flips(self, states: Ints) -> Bools:
        size = len(self._classes)
        flips = np.zeros(states.shape[1], bool)
        incomplete = np.flatnonzero(self._unknown(states).any(axis=0))
        if not len(incomplete):
            return flips
        states = states[:, incomplete]
        now = self._card.propagated(states, self._options.propagation)
        answers = self._sides(rules.decide(now, self._options, self._classes))
        leaders = np.where(answers == rules.UNDECIDED, rules.likeliest(now), answers)
        if self._options.threshold is not None and size > 2:
            leaders[:] = rules.threshold_class(self._options, self._classes)
        # With two classes and no open pair, a rule reads the lower log-odds, the upper or their sum.
        needs_search = np.any(
            [np.full(len(answers), size > 2), *(each for _, each in self._open_pairs(states))], axis=0
        )
        is_open = np.ones(len(answers), bool)
        if needs_search.any() and (size == 2 or self._options.propagation == "joint"):
            is_open = ~self._stands(states, answers, leaders)
        others = np.where(np.arange(size)[:, None] == leaders, -np.inf, now.most)
        closest_first = np.argsort(-others, axis=0, kind="stable")[: min(size - 1, _RIVALS_TRIED)]
        for rivals, kind, sign in product(closest_first, range(3), (1, -1)):
            if len(at := np.flatnonzero(is_open & ~flips[incomplete])):
                contests = leaders[at].astype(np.intp) * size + rivals[at]
                extreme = self._completed(states[:, at], contests, partial(_extreme_state, kind, sign))
                flips[incomplete[at]] = self._answers(extreme) != answers[at]
        for case in np.flatnonzero(needs_search & is_open & ~flips[incomplete]).tolist():
            flips[incomplete[case]] = self._any_differs(states[:, [case]], answers[case])
        return flips

    def _stands(self, states: Ints, answers: Ints, leaders: Ints) -> Bools:
        """A decision that wider intervals give is also that of every interval inside them."""
        hull = posterior.joint(self._card.classes, self._hull(states, leaders))
        strict = self._options.with_rule("pairwise" if self._options.rule == "pairwise" else "stochastic")
        sure = self._sides(rules.decide(hull, self._options if self._options.by_costs else strict, self._classes))
        return np.asarray((answers != rules.UNDECIDED) & (sure == answers))

    def _completed(self, states: Ints, contests: Ints, choose: Reduction) -> Ints:
        completed = self._blanked(states)
        for attribute, lacking in self._open(states):
            completed[attribute, lacking] = self._over_states(
                attribute, completed[:, lacking], contests[lacking], choose
            )
        return completed

    def _any_differs(self, case: Ints, answer: int) -> bool:
        attributes = [attribute for attribute, _ in self._open(case)]
        sizes = self._sizes[attributes]
        if np.log2(sizes).sum() > np.log2(_MOST_ENUMERATED):
            return True
        for numbers in pieces(int(sizes.prod()), self._piece):
            completed = self._blanked(case).repeat(numbers.stop - numbers.start, axis=1)
            if attributes:
                completed[attributes] = np.unravel_index(np.r_[numbers], sizes)
            if (self._answers(completed) != answer).any():
                return True
        return False

    def _next_tests(self, case: Ints) -> tuple[NextTest, ...]:
        card = self._card
        unknown = np.flatnonzero(self._unknown(case)[:, 0]).tolist()
        if not unknown:
            return ()
        now = np.exp(card.propagated(case).log_estimates[:, 0])
        answer = self._answers(case)[0]
        results = [(attribute, state) for attribute in unknown for state in range(self._sizes[attribute])]
        chances = np.concatenate([card.unknowns.chances(case, now, attribute) for attribute in unknown])
        found: dict[int, list[PossibleResult]] = defaultdict(list)
        words = (*self._classes, None)
        labels = {
            at: list(zip(self._attributes[at].states, self._attributes[at].shown_states, strict=True)) for at in unknown
        }
        for piece in pieces(len(results), self._piece):
            tried = case.repeat(piece.stop - piece.start, axis=1)
            for at, (attribute, state) in enumerate(results[piece]):
                tried[attribute, at] = state
            after = card.propagated(tried, self._options.propagation)
            answers = rules.decide(after, self._options, self._classes)
            changes = (self._sides(answers) != answer).tolist()
            shares = np.array([np.exp(after.log_estimates), after.lower, after.upper]).transpose(2, 0, 1).tolist()
            for at, (attribute, state) in enumerate(results[piece]):
                outcome = chances[piece].item(at), words[answers[at]], changes[at]
                (exact, shown) = labels[attribute][state]
                (best, lower, upper) = map(tuple, shares[at])
                found[attribute].append(PossibleResult(exact, *outcome, best, lower, upper, shown))
        tests = [
            NextTest.of(self._attributes[at].name, self._attributes[at].title, self._with_one_other(at, found[at]))
            for at in unknown
        ]
        ranked = sorted(
            zip(tests, unknown, strict=True), key=lambda pair: (-round(pair[0].chance, 12), -pair[0].swing(now))
        )
        return tuple(_in_values(test, self._attributes[at]) for test, at in ranked)

    def _with_one_other(self, position: int, results: list[PossibleResult]) -> list[PossibleResult]:
        """Rare categories that share their scores are one result."""
        is_rare = rare_states(self._card, position)[: len(results)] & self._card.is_pooled
        rare = list(compress(results, is_rare))
        return [*compress(results, ~is_rare), PossibleResult.joined(OTHER, rare)] if rare else results


def _in_values(test: NextTest, attribute: Variable) -> NextTest:
    """Joins a curve's many cells into a few ranges: where the answer is the same, or if it always is, into thirds."""
    if not attribute.is_smooth or not attribute.cut_points:
        return test
    results = test.results
    cuts = [at for at, (below, above) in enumerate(pairwise(results)) if below.predicted != above.predicted]
    thirds = np.searchsorted(np.cumsum([result.chance for result in results]), (1 / 3, 2 / 3))
    cuts = cuts or np.unique(thirds.clip(max=len(results) - 2)).tolist()
    ends = [number_text(attribute.about(cut)) for cut in cuts]
    with in_language(ENGLISH):  # a state is data
        states = _ranges(ends)
    runs = (results[start + 1 : stop + 1] for start, stop in pairwise([-1, *cuts, len(results) - 1]))
    joined = zip(map(PossibleResult.joined, states, runs), _ranges(ends), strict=True)
    return test._replace(results=tuple(result._replace(shown=shown) for result, shown in joined))


def _ranges(ends: list[str]) -> list[str]:
    ends = list(map(with_local_marks, ends))
    between = (tr("about {low} to {high}", low=low, high=high) for low, high in pairwise(ends))
    return [tr("up to about {value}", value=ends[0]), *between, tr("above about {value}", value=ends[-1])]


def _extremes(lower: Floats, upper: Floats, leaders: Ints) -> Floats:
    """Over the states, each class's least score less the leader's most, and then its most less the leader's least."""
    leader_lower, leader_upper = (scores[np.arange(len(leaders)), :, leaders, None] for scores in (lower, upper))
    return np.hstack([(lower - leader_upper).min(axis=1), (upper - leader_lower).max(axis=1)])


def _extreme_state(kind: int, sign: int, lower: Floats, upper: Floats, contests: Ints) -> Ints:
    """The state with the extreme lower odds, upper odds, or sum of both, of a contest's leader against its rival."""
    cases = np.arange(len(contests))
    leaders, rivals = np.divmod(contests, lower.shape[2])
    low = lower[cases, :, leaders] - upper[cases, :, rivals]
    high = upper[cases, :, leaders] - lower[cases, :, rivals]
    return np.asarray((sign * (low, high, low + high)[kind]).argmin(axis=1))
