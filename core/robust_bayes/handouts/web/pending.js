// One case's answer, and what its unknown values could still do to it.
/* global added, addedByUnknowns, cellOf, decisionOf, derivedText, evidenceOf, isUnknown, likelyCompletions, logSum */
/* global plus, posteriorOf, probability, propagated, risksOf, scoresIn, stateOf, sum, without */
/* exported answerFor */
"use strict";

const LIKELY = [0.05, 0.95];

// Over some alternatives, each class's least and greatest score relative to the leading class.
function extremes(alternatives, leader) {
  const over = (pick, own, its) =>
    alternatives[0].lower.map((_, at) =>
      alternatives.map((each) => each[own][at] - each[its][leader]).reduce((a, b) => pick(a, b)),
    );
  const lower = over(Math.min, "lower", "upper");
  return { lower, upper: over(Math.max, "upper", "lower"), best: lower };
}

const possibleStates = ({ gap, size, hasOther }) => [...new Array(gap).keys(), ...(hasOther ? [size + 1] : [])];

// The range of the target's risk over all values that the unknown attributes could take, and what each could add.
function pendingOf(model, states) {
  const { attributes, effects, target } = model;
  const isOpen = (at) => isUnknown(attributes[at], states[at]);
  const blanked = states.map((state, at) => (isOpen(at) ? attributes[at].size + 3 : state));
  const open = [];
  attributes.forEach((attribute, at) => {
    const readers = effects.filter((effect) => effect.axes.some((axis) => axis.attribute === at && axis.readsValue));
    if (!isOpen(at) || !readers.length || !attribute.gap) return;
    const tried = possibleStates(attribute).map((state) => blanked.map((own, other) => (other === at ? state : own)));
    const reach = extremes(
      tried.map((each) => added(evidenceOf(model, readers, each))),
      target,
    );
    open.push({
      title: attribute.title,
      reach,
      swing: Math.max(
        ...without(
          reach.upper.map((high, rival) => high - reach.lower[rival]),
          target,
        ),
      ),
    });
  });
  const openPairs = effects
    .filter(
      (effect) => effect.axes.length === 2 && effect.axes.every((axis) => axis.readsValue && isOpen(axis.attribute)),
    )
    .filter((pair) => pair.table.length)
    .map((pair) =>
      extremes(
        pair.table.map((_, cell) => scoresIn(model, pair, cell)),
        target,
      ),
    );
  const known = extremes([added([model.start, ...evidenceOf(model, effects, blanked)])], target);
  const hull = added([known, ...open.map((each) => each.reach), ...openPairs]);
  hull.lower[target] = hull.upper[target] = 0;
  const { lowerOdds, upperOdds } = propagated(model.classLower, model.classUpper, hull);
  const unknown = open.sort((first, second) => second.swing - first.swing).map((each) => each.title);
  const now = addedByUnknowns(model, states) ? posteriorOf(model, states) : { lowerOdds, upperOdds };
  return {
    lower: probability(Math.min(lowerOdds[target], now.lowerOdds[target])),
    upper: probability(Math.max(upperOdds[target], now.upperOdds[target])),
    likely: model.profiles && unknown.length ? likelyRange(model, states) : null,
    unknown,
  };
}

function likelyRange(model, states) {
  const risks = likelyCompletions(model, states).map((each) => risksOf(posteriorOf(model, each))[model.target]);
  risks.sort((first, second) => first - second);
  return LIKELY.map((share) => risks[Math.floor(share * (risks.length - 1))]);
}

function inOtherSamples(sampling, target, risks) {
  if (!sampling || (sampling.target !== target && risks.length > 2)) return null;
  const risk = Math.min(Math.max(risks[sampling.target], 1e-12), 1 - 1e-12);
  const logOdds = Math.log(risk / (1 - risk));
  const knots = sampling.log_odds;
  const after = knots.findIndex((knot) => knot > logOdds);
  const change = (side) => {
    if (after <= 0) return side[after ? side.length - 1 : 0];
    const share = (logOdds - knots[after - 1]) / (knots[after] - knots[after - 1]);
    return (1 - share) * side[after - 1] + share * side[after];
  };
  const ends = [
    Math.min(probability(logOdds + change(sampling.below)), risk),
    Math.max(probability(logOdds + change(sampling.above)), risk),
  ];
  return sampling.target === target ? ends : [1 - ends[1], 1 - ends[0]];
}

// What an effect multiplies the target's odds by, in logs, against the other classes in their usual mix.
function logFactor(model, scores) {
  const rest = without(model.classLower, model.target);
  return scores.best[model.target] - logSum(plus(without(scores.best, model.target), rest)) + logSum(rest);
}

// `given` maps each field's name to its text, or to null if it is unknown.
function answerFor(model, given) {
  const texts = new Map(given);
  for (const formula of model.derived) texts.set(formula.name, derivedText(formula, texts));
  const states = model.attributes.map((attribute) => stateOf(attribute, texts.get(attribute.name)));
  const posterior = posteriorOf(model, states);
  const risks = risksOf(posterior);
  const evidence = model.effects.map((effect) => {
    const cell = cellOf(effect, states);
    const points = effect.points && effect.points[cell === null ? effect.points.length - 1 : cell];
    const isWithheld = effect.withheld.includes(cell);
    const factor = logFactor(model, scoresIn(model, effect, cell));
    return { effect, isKnown: cell !== null && !isWithheld, isWithheld, points, logFactor: factor };
  });
  return {
    texts,
    states,
    risks,
    evidence,
    lower: posterior.lowerOdds.map(probability),
    upper: posterior.upperOdds.map(probability),
    decision: decisionOf(model.rule, posterior),
    pending: pendingOf(model, states),
    points: model.hasPoints ? sum(evidence.map((each) => each.points)) : null,
    otherSamples: inOtherSamples(model.sampling, model.target, risks),
  };
}
