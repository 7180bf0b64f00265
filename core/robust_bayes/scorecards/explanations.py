"""Why this answer? Each effect's evidence for one class against its closest rival."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from ..arrays import Floats
from ..decisions import Evidence, Explanation, posterior, rules
from ..messages import tr, with_local_marks
from ..options import DecisionOptions
from ..phrases import listed, named, number_text
from ..variables import FEWEST_NAMED, Cases
from .completions import Completions
from .effects import Axis, Grouped, States
from .scorecard import Scorecard
from .tipping_points import tipping_points


def explain(unlimited: Scorecard, cases: Cases, case: int, options: DecisionOptions) -> Explanation:
    card = unlimited.under(options.gap_bias)
    classes = unlimited.schema.classes
    rows = np.array([case])
    states = card.states_of(cases, rows)
    found = card.propagated(states, options.propagation)
    decision = int(rules.decide(found, options, classes)[0])
    is_undecided = decision == rules.UNDECIDED
    best_guess = rules.likeliest if card.is_calibrated else rules.weak
    leading = int(best_guess(found)[0]) if is_undecided else decision
    rival = int(np.argmax(np.where(np.arange(len(classes)) == leading, -np.inf, found.most[:, 0])))

    def log_odds(logs: Floats) -> tuple[float, float]:
        lower, upper = logs.reshape(-1, len(classes))[:2]
        return float(lower[leading] - upper[rival]), float(upper[leading] - lower[rival])

    evidence = []
    (*gaps, unlabelled) = card.training_gaps.values()
    for at, effect in enumerate(card.effects):
        is_known = effect.cells(states).item() < effect.size
        values = [_value(axis, cases, case) for axis in effect.axes] if is_known else []
        exact = " and ".join(value[0] for value in values)
        shown = listed(value[1] for value in values)
        missing = sum(gaps[attribute] for attribute in effect.value_positions)
        lower, upper = log_odds(card.evidence(states, at))
        evidence.append(Evidence(effect.name, exact if is_known else None, lower, upper, missing, effect.title, shown))
    unknown = None
    if (added := card.unknowns.added(states)) is not None:
        unknown = Evidence(
            "unknown values", "", *log_odds(np.tile(added, 2)), 0, tr("what is unknown, as it probably is")
        )
    is_blank = all(item.state is None for item in evidence)
    start = tr("starting point") if card.intercepts.any() else tr("class frequencies")
    prevalence = dict(zip(classes, card.shares, strict=True))
    risks = np.exp(found.log_estimates[:, 0]).tolist()
    return Explanation(
        decision=None if is_undecided else classes[decision],
        leading=classes[leading],
        rival=classes[rival],
        candidates=tuple(compress(classes, rules.candidates(found)[:, 0])),
        prior=Evidence(
            "class frequencies", "", *log_odds(np.log(card.classes) + card.start.reshape(3, -1)[:2]), unlabelled, start
        ),
        evidence=tuple(evidence),
        blamed=tuple(_blamed(card, evidence, states, options)) if is_undecided else (),
        blames_classes=is_undecided and unlabelled > 0,
        intervals={name: (found.lower.item(at), found.upper.item(at)) for at, name in enumerate(classes)},
        probabilities=dict(zip(classes, risks, strict=True)),
        likeliest=classes[rules.likeliest(found)[0]],
        tipping_point=tipping_points(unlimited, cases, rows).item(),
        pending=Completions(unlimited, options).pending(cases, case),
        cautions=tuple(_cautions(card, evidence, states)),
        prevalence=prevalence if (is_blank if unknown else _rests_on_intercepts(card, evidence)) else None,
        unknown=unknown,
        other_samples=card.sampling.by_class(classes, risks) if card.sampling else {},
        points=int(card.total_points(states).item()) if card.points else None,
        promise=card.promise,
        is_recalibrated=bool(card.population),
        words={name: card.schema.class_in_words(name) for name in classes},
        risk_of={classes[1]: card.schema.horizon.words} if card.schema.horizon else {},
    )


def _value(axis: Axis, cases: Cases, case: int) -> tuple[str, str]:
    """What an axis reads in a case, exactly and as shown: its number on a curve, and otherwise its state."""
    attribute = axis.attribute
    coded = cases.columns[axis.attribute.name]
    number = coded.numbers[coded.codes[case]]
    state = cases.states(attribute, slice(case, case + 1))
    if axis.is_smooth and not np.isnan(number):
        text = number_text(float(f"{number:.6g}"))
        return text, with_local_marks(text)
    shown = axis.labels[int(axis.cells(state).item())]
    if isinstance(axis, Grouped) and not attribute.is_continuous and state.item() < attribute.size:
        shown = attribute.states[int(state.item())]
    if not attribute.shown_cuts or type(axis) is not Axis:
        return shown, shown
    exact = attribute.states[int(state.item())]
    is_misplaced = np.searchsorted(attribute.shown_cuts, number) != state.item()  # between a cut and its rounding
    return exact, exact if is_misplaced else shown


def _single_attributes(card: Scorecard) -> dict[int, int]:
    """The effects in use that read the value of one attribute alone, each with that attribute."""
    singles = (at for at in card.weighted_effects if len(card.effects[at].axes) == 1)
    return {at: position for at in singles for position in card.effects[at].value_positions}


def _rests_on_intercepts(card: Scorecard, evidence: Sequence[Evidence]) -> bool:
    """Whether most of the weight is unknown. The intercepts were fitted to fuller cases, and may then mislead."""
    effects = list(_single_attributes(card))
    unknown = [at for at in effects if evidence[at].state is None]
    return bool(card.intercepts.any() and 2 * card.weights[unknown].sum() > card.weights[effects].sum())


def _cautions(card: Scorecard, evidence: Sequence[Evidence], states: States) -> Iterator[str]:
    """Yields reasons why the best estimate may be further off than its interval shows."""
    rare = [
        f"{evidence[at].title}: {evidence[at].shown}"
        for at, attribute in _single_attributes(card).items()
        if not card.schema.attributes[attribute].is_smooth
        if evidence[at].state and card.census.by_state[attribute][states[attribute]].sum() < FEWEST_NAMED
    ]
    if rare and not card.is_pooled:
        yield tr(
            "Fewer than {fewest} training cases had {values}, so that evidence is weak.",
            fewest=FEWEST_NAMED,
            values=named(rare, 4),
        )


def _blamed(card: Scorecard, evidence: Sequence[Evidence], states: States, options: DecisionOptions) -> list[Evidence]:
    """Takes the widest effects at their best estimates, one by one, until the case is decided."""
    blamed: list[int] = []
    total = card.total_evidence(states)
    for at in sorted(range(len(evidence)), key=lambda at: evidence[at].lower - evidence[at].upper):
        if evidence[at].training_gaps and evidence[at].upper - evidence[at].lower > rules.MARGIN:
            blamed.append(at)
            total -= card.doubt(states, at)
            narrowed = posterior.joint(card.classes, total)
            if options.propagation == "iterative":
                narrowed = replace(card, settled=blamed).propagated(states, "iterative")
            if rules.decide(narrowed, options, card.schema.classes)[0] != rules.UNDECIDED:
                break
    return [evidence[at] for at in blamed]
