"""Reports on a learned classifier."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ...answers import Json
from ...arrays import Floats
from ...evaluation import target_of
from ...messages import Later, numeral, tr, tr_as, tr_n, with_local_marks
from ...options import DecisionOptions
from ...phrases import listed, named, number_text, percent, quoted, with_commas
from ...reports import (
    Block,
    Facts,
    GapTest,
    Grid,
    Heading,
    Paragraph,
    Ranges,
    Span,
    Work,
    attributes_grid,
    follow_up_methods,
    follow_up_report,
    gap_chart,
    gap_facts,
    gap_patterns,
    gaps_by_class_report,
    share_bars,
)
from ...scorecards import (
    can_be_given_away,
    effect_figures,
    effects_report,
    findings,
    forest,
    model_in_full,
    panels_report,
    without_rare_states,
)
from ...variables import Cases
from .model import Classifier
from .naive_bayes.estimator import estimate

_MOST_STATES = 16
_MOST_CLASSES = 4
_MOST_RANKED = 10
_BY_CLASS = {
    "adaptive": Later(
        "Adaptive cut points are those of minimum description length (Fayyad and Irani, 1993), or the quartiles where "
        "that gives fewer than four bins."
    ),
    "smooth": Later(
        "A continuous predictor's effect was a curve over up to 64 quantiles, with steps at cut points of minimum "
        "description length (Fayyad and Irani, 1993) only where a spike called for them."
    ),
    "mdl": Later("MDL is minimum description length (Fayyad and Irani, 1993)."),
}


def statistics(classifier: Classifier, cases: Cases | None, tests: Sequence[GapTest]) -> list[Block]:
    census = classifier.census
    schema = classifier.schema
    facts = gap_facts(census.cases, len(schema.attributes), census.incomplete_cases, census.missing_entries)
    facts.insert(1, (tr_as("classes of the outcome", "Outcomes"), numeral(len(classifier.classes))))
    missing = tr("Missing outcomes, left out") if schema.without_outcome else tr("Missing outcomes")
    facts.insert(3, (missing, numeral(schema.without_outcome or census.missing_classes)))
    bars = list(_cases_by_class(classifier).items())
    unknown = (tr("(censored early)"), census.real.lost), (tr("(missing)"), census.missing_classes)
    bars += [bar for bar in unknown if bar[1]]
    sizes = share_bars(tr("Cases by outcome"), [name for name, _ in bars], [size for _, size in bars], census.cases)
    where = gap_chart(schema.attributes, census.missing_by_attribute, census.cases, cases)
    if cases is None:
        risk = [Paragraph(_risk_in_a_sentence(classifier))] if schema.horizon else []
        return [Facts(facts, headline=True), *risk, sizes, *where]
    unweighted = cases.weighted(None)
    gaps = [*where, *gaps_by_class_report(tests, unweighted), *gap_patterns(schema.attributes, cases)]
    outcome = follow_up_report(schema.horizon, cases) if schema.horizon else [sizes]
    return [Facts(facts, True, tr("The training data")), *gaps, *outcome]


def _cases_by_class(classifier: Classifier) -> dict[str, int]:
    return dict(zip(classifier.classes, classifier.census.real.classes.tolist(), strict=False))


def _risk_in_a_sentence(classifier: Classifier) -> str:
    follow_up = classifier.follow_up or {}
    return tr_n(
        "In training, the risk of {outcome} was {risk}; {count} case was censored earlier.",
        "In training, the risk of {outcome} was {risk}; {count} cases were censored earlier.",
        follow_up["censored"],
        outcome=classifier.schema.outcome_title,
        risk=percent(follow_up["risk"], 1),
    )


def aucs_alone(classifier: Classifier, aucs: Mapping[str, float | None]) -> list[Block]:
    known = [(auc, each.title) for each in classifier.schema.attributes if (auc := aucs.get(each.name)) is not None]
    rows = [(title, numeral(auc, ".2f")) for auc, title in sorted(known, key=lambda each: -each[0])[:_MOST_RANKED]]
    return [Grid(tr("The predictors that tell the most alone"), (tr("Predictor"), "AUC"), rows)] if rows else []


def settings(classifier: Classifier) -> list[Block]:
    schema = classifier.schema
    priors = classifier.priors
    census = classifier.census
    sizes = [f"{name} ({numeral(cases)})" for name, cases in _cases_by_class(classifier).items()]
    facts = [
        (tr("Classifier"), str(classifier.fit.title)),
        (tr("Outcome column"), schema.variables[-1].name),
        *([(tr("Outcome"), _risk_in_a_sentence(classifier))] if schema.horizon else []),
        *([(tr("Sampling weights"), schema.weight)] if schema.weight else []),
        (tr("Cases by outcome"), with_commas(sizes)),
        *((tr("Recalibration"), each.in_a_sentence(schema.classes)) for each in classifier.recalibrations),
    ]
    precision = with_local_marks(number_text(classifier.precision))
    uniform = tr_as("prior", "uniform")
    edited = tr("edited for {names}", names=named(priors.conditionals, 50))
    prior_facts = [
        (tr("Precision"), precision if priors.precision else tr("{value} (default)", value=precision)),
        (tr("Class prior"), with_commas(f"{name} {numeral(p, 'g')}" for name, p in priors.classes.items()) or uniform),
        (tr("Conditional priors"), edited if priors.conditionals else uniform),
    ]
    blocks = [
        *(classifier.usage.report() if classifier.usage else ()),
        Facts(facts + prior_facts * classifier.fit.has_priors, title=tr("Settings")),
    ]
    shown = [without_rare_states(classifier.scorecard, at) for at in range(len(schema.attributes))]
    blocks.append(attributes_grid(shown, census.missing_by_attribute))
    for attribute, by_class in priors.conditionals.items():
        rows = [(name, state, numeral(p, "g")) for name, row in by_class.items() for state, p in row.items()]
        header = (tr("Class"), tr("Category"), tr("Probability"))
        blocks.append(Grid(tr("Prior of {name}", name=attribute), header, rows, 2))
    return blocks


def effects(classifier: Classifier, positive: str | None) -> list[Block]:
    card = classifier.scorecard
    target = target_of(card, positive)
    if card.points or not can_be_given_away(card, target):
        return model_in_full(card, target)
    return panels_report(card, target) if classifier.fit.has_curves else effects_report(card, target)


def in_full(classifier: Classifier, positive: str | None) -> list[Block]:
    return model_in_full(classifier.scorecard, target_of(classifier.scorecard, positive))


def weights_report(classifier: Classifier) -> list[Block]:
    if classifier.scorecard.points:
        return [Heading(tr("Points")), *in_full(classifier, None)]
    if (weights := classifier.weights) is None:
        return []
    if classifier.fit.has_curves:
        return [Heading(tr("Effects")), *effects(classifier, None)]
    card = classifier.scorecard
    chart = forest(card, target_of(card, None))
    heaviest_first = sorted(card.effects, key=lambda effect: -weights[effect.name])
    rows = [(effect.title, numeral(weights[effect.name], ".3f")) for effect in heaviest_first]
    pictures = [chart] if chart.rows else []
    grid = Grid(tr("Weights"), (tr("Predictor"), tr("Weight")), rows)
    return [Heading(tr("Weights")), Paragraph.of(*findings(card, chart)), *pictures, grid]


def figures(classifier: Classifier) -> Json:
    census = classifier.census
    training = {
        "cases": census.cases,
        "attributes": classifier.attributes,
        "classes": _cases_by_class(classifier),
        "missing_classes": census.missing_classes,
        "without_outcome": classifier.schema.without_outcome,
        "incomplete_cases": census.incomplete_cases,
        "missing_entries": census.missing_entries,
        "precision": classifier.precision,
    }
    found: Json = {"training": training}
    if classifier.follow_up:
        found["follow_up"] = classifier.follow_up
    if classifier.weights:
        found["weights"] = classifier.weights
    if classifier.fit.has_curves:
        card = classifier.scorecard
        found["effects"] = effect_figures(card, target_of(card, None))
        found["pairs"] = [[axis.attribute.name for axis in pair.axes] for pair in card.pairs]
    if not classifier.fit.has_priors:
        found["left_out"] = classifier.left_out
    if classifier.selected:
        found["selected"] = classifier.selected
    if classifier.points:
        found |= {"points": classifier.points, "risk_by_points": classifier.risk_by_points}
    if classifier.recalibration:
        found["recalibration"] = classifier.recalibration
    if sampling := classifier.sampling:
        found["stability"] = {key: getattr(sampling, key) for key in ("samples", "mean_change", "changed_answers")}
    return found | (classifier.usage.figures() if classifier.usage else {})


def learned_bounds(
    classifier: Classifier, attribute: int | None
) -> tuple[tuple[str, ...], tuple[str, ...], Floats, Floats]:
    """Row labels, column labels and the bounds of one attribute, or of the class for None."""
    if attribute is None:
        card = classifier.learned_scorecard
        lower, upper = np.array(card.classes) * np.exp(card.start.reshape(3, -1)[:2] - card.intercepts)
        return classifier.classes, (tr("probability"),), lower[:, None], upper[:, None]
    card = estimate(classifier.counts, classifier.schema, classifier.priors)
    lower, upper = np.exp(card.scores[attribute].bounds(None))[:, :-1]
    return classifier.schema.attributes[attribute].shown_states, classifier.classes, lower, upper


def learned_chart(classifier: Classifier, attribute: int | None, of_interest: int = 1) -> Ranges:
    """The class of interest is the second series, whose colour it has in every plot."""
    states, classes, lower, upper = learned_bounds(classifier, attribute)
    rows = np.sort(np.argsort(-upper.max(axis=1), kind="stable")[:_MOST_STATES])
    sizes = classifier.census.classes[: len(classes)]
    columns = [0]
    title = tr("p(class)")
    if attribute is not None:
        largest = [label for label in np.argsort(-sizes, kind="stable").tolist() if label != of_interest]
        columns = sorted(largest[: _MOST_CLASSES - 1])
        columns.insert(1, of_interest)
        title = tr("p({name} | class)", name=classifier.schema.attributes[attribute].title)
    if len(rows) < len(states):
        title = tr("{title}, likeliest {shown} categories", title=title, shown=len(rows))
    if len(columns) < len(classes):
        title = tr("{title}, {shown} of {total:,} classes", title=title, shown=len(columns), total=len(classes))
    spans = [Span(classes[column], lower[rows, column].tolist(), upper[rows, column].tolist()) for column in columns]
    return Ranges(title, tr("probability"), [states[row] for row in rows], spans)


def methods(classifier: Classifier) -> list[Paragraph]:
    return [Paragraph.of(*part(classifier)) for part in (_what_was_learned, _how_it_was_learned, _what_was_assumed)]


def _what_was_learned(classifier: Classifier) -> Iterator[str | Paragraph]:
    schema = classifier.schema
    text = Later(
        "A robust Bayesian classifier (Ramoni and Sebastiani, 1999) of {outcome} was learned from {cases} and "
        "{predictors}."
    )
    if not classifier.fit.has_priors:
        text = Later(
            "A penalized logistic additive model of {outcome} was learned from {cases} and {predictors}, with "
            "intervals for the gaps after Ramoni and Sebastiani (1999)."
        )
    cases = tr_n("{count} case", "{count} cases", classifier.census.cases)
    predictors = tr_n("{count} predictor", "{count} predictors", len(schema.attributes))
    yield Paragraph(text(outcome=quoted(schema.outcome_title), cases=cases, predictors=predictors), (Work.RAMONI,))
    if schema.horizon:
        yield follow_up_methods(schema.horizon)


def _how_it_was_learned(classifier: Classifier) -> Iterator[str | Paragraph]:
    schema = classifier.schema
    priors = classifier.priors
    fit = classifier.fit
    binnings = sorted({each.binning or "typed" for each in schema.attributes if each.is_continuous})
    if "round" in binnings and fit.has_priors:
        yield tr("A round cut point is the one of most log-likelihood, moved to a round number within two percentiles.")
    kinds = {
        "equal-width": tr_as("kind of cut points", "equal-width"),
        "equal-frequency": tr_as("kind of cut points", "equal-frequency"),
        "mdl": tr_as("kind of cut points", "mdl"),
        "adaptive": tr_as("kind of cut points", "adaptive"),
        "round": tr_as("kind of cut points", "round"),
        "typed": tr_as("kind of cut points", "typed"),
    }
    cut = listed(kinds[binning] for binning in binnings if binning != "smooth")
    if cut and "smooth" in binnings:
        yield tr(
            "Some continuous predictors were discretized at {kinds} cut points, from training data alone.", kinds=cut
        )
    elif cut:
        yield tr("Continuous predictors were discretized at {kinds} cut points, from training data alone.", kinds=cut)
    yield from (Paragraph(_BY_CLASS[binning](), (Work.FAYYAD,)) for binning in binnings if binning in _BY_CLASS)
    precision = with_local_marks(number_text(classifier.precision))
    if fit.has_priors and (priors.classes or priors.conditionals):
        yield tr("The prior was edited, with precision {precision} (its imaginary cases).", precision=precision)
    elif fit.has_priors:
        yield tr("The prior was uniform, with precision {precision} (its imaginary cases).", precision=precision)
    if classifier.selected_from:
        yield tr(
            "The predictors were chosen from {total:,} by forward selection, as part of learning, and so anew in each "
            "fold.",
            total=classifier.selected_from,
        )
    yield from fit.methods(classifier.scorecard)
    yield from (each.in_a_sentence(schema.classes) for each in classifier.recalibrations)


def _what_was_assumed(classifier: Classifier) -> Iterator[str]:
    schema = classifier.schema
    random, states = ([each.name for each in schema.attributes if each.gaps == gaps] for gaps in ("random", "state"))
    assumptions = {
        Later("Whether {names} was missing was used as evidence too."): classifier.fit.companions,
        Later("Gaps in {names} were assumed to be missing at random."): random,
        Later("Gaps in {names} were taken as a category of their own."): states,
    }
    yield from (sentence(names=named(names, 100)) for sentence, names in assumptions.items() if names)
    if not (classifier.census.incomplete_cases or classifier.census.missing_classes):
        if schema.without_outcome:
            yield tr_n(
                "The outcome was missing in {count} case, which no interval covers. The other cases had no gaps.",
                "The outcome was missing in {count} cases, which no interval covers. The other cases had no gaps.",
                schema.without_outcome,
            )
        else:
            yield tr("The training data had no gaps.")
        return
    if any(assumptions.values()):
        yield tr(
            "The classifier assumes nothing else about why entries are missing, except where a result names a gap bias."
        )
    else:
        yield tr(
            "The classifier assumes nothing about why entries are missing, except where a result names a gap bias."
        )
    yield tr("Each risk has an interval that holds for every filling of the training gaps (under joint propagation).")
    yield classifier.scorecard.promise.terms(DecisionOptions())
