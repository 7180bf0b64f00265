// One case's answer, and what its unknown values could still do to it.
/* global added, addedByUnknowns, cellChancesFor, cellOf, decisionOf, derivedText, evidenceOf, isUnknown */
/* global likelyCompletions, logSum */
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

const withState = (states, at, state) => states.map((own, other) => (other === at ? state : own));

// Evidence that contains every completion's, relative to the leading class.
function hullOf(model, states, open, leader) {
  const { attributes, effects } = model;
  const blanked = states.map((state, at) => (open.includes(at) ? attributes[at].size + 3 : state));
  const reaches = open.flatMap((at) => {
    const readers = effects.filter((effect) => effect.axes.some((axis) => axis.attribute === at && axis.readsValue));
    const tried = possibleStates(attributes[at]).map((state) => withState(blanked, at, state));
    return readers.length
      ? extremes(
          tried.map((each) => added(evidenceOf(model, readers, each))),
          leader,
        )
      : [];
  });
  const pairs = effects
    .filter(({ axes, table }) => table.length && axes.length === 2)
    .filter(({ axes }) => axes.every((axis) => axis.readsValue && open.includes(axis.attribute)))
    .map((pair) =>
      extremes(
        pair.table.map((row, cell) => scoresIn(model, pair, cell)),
        leader,
      ),
    );
  const known = extremes([added([model.start, ...evidenceOf(model, effects, blanked)])], leader);
  const hull = added([known, ...reaches, ...pairs]);
  hull.lower[leader] = hull.upper[leader] = 0;
  return propagated(model.classLower, model.classUpper, hull);
}

// Under a threshold, all the classes but its own are one answer.
function sideOf({ kind, positive }, decision) {
  return kind !== "threshold" || decision < 0 || decision === positive ? decision : Number(positive === 0);
}

// An answer stands if the hull of all completions gives it too.
function couldFlip(model, states, open, decision) {
  const { rule } = model;
  const leader = rule.kind === "threshold" ? rule.positive : Math.max(decision, 0);
  const strict = rule.kind === "weak" ? { ...rule, kind: "stochastic" } : rule;
  const sure = decisionOf(strict, hullOf(model, states, open, leader));
  return decision < 0 || sideOf(rule, sure) !== sideOf(rule, decision);
}

// The chance of each of an attribute's possible states.
function stateChances(model, states, at, risks) {
  const attribute = model.attributes[at];
  if (attribute.frequencies)
    return attribute.frequencies.map((row) => sum(row.map((share, label) => share * risks[label])));
  const { axis, chances } = cellChancesFor(model, states, at);
  const cells = possibleStates(attribute).map((state) => (axis ? axis.cells[state] : 0));
  return cells.map((cell) => chances[cell] / cells.filter((other) => other === cell).length);
}

// The unknown attributes: first the one likeliest to change the answer, and then the one that moves the risks most.
function nextTests(model, states, open, risks, decision) {
  const tests = open.map((at) => {
    const test = { name: model.attributes[at].name, title: model.attributes[at].title, chance: 0, swing: 0 };
    const possible = possibleStates(model.attributes[at]);
    stateChances(model, states, at, risks).forEach((chance, place) => {
      const after = posteriorOf(model, withState(states, at, possible[place]));
      if (sideOf(model.rule, decisionOf(model.rule, after)) !== sideOf(model.rule, decision)) test.chance += chance;
      test.swing += chance * sum(risksOf(after).map((risk, label) => Math.abs(risk - risks[label])));
    });
    return test;
  });
  return tests.sort((first, second) => Math.round(1e9 * (second.chance - first.chance)) || second.swing - first.swing);
}

function likelyRange(model, states, focus) {
  const risks = likelyCompletions(model, states).map((completed) => {
    const best = plus(model.classLower, model.start.best);
    for (const effect of model.effects) {
      const row = effect.table[cellOf(effect, completed)];
      if (row) best.forEach((score, at) => (best[at] = score + row[2 * best.length + at]));
    }
    return risksOf({ best })[focus];
  });
  risks.sort((first, second) => first - second);
  return LIKELY.map((share) => risks[Math.floor(share * (risks.length - 1))]);
}

// What the unknown values could still do to the class in focus, and to the answer.
function pendingOf(model, states, posterior, decision, focus) {
  const open = [...states.keys()].filter(
    (at) => model.attributes[at].gap && isUnknown(model.attributes[at], states[at]),
  );
  const hull = hullOf(model, states, open, focus);
  const now = addedByUnknowns(model, states) ? posterior : hull;
  return {
    lower: probability(Math.min(hull.lowerOdds[focus], now.lowerOdds[focus])),
    upper: probability(Math.max(hull.upperOdds[focus], now.upperOdds[focus])),
    likely: model.profiles && open.length ? likelyRange(model, states, focus) : null,
    couldFlip: open.length > 0 && couldFlip(model, states, open, decision),
    unknown: nextTests(model, states, open, risksOf(posterior), decision),
  };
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
function logFactor(model, scores, target) {
  const rest = without(model.classLower, target);
  return scores.best[target] - logSum(plus(without(scores.best, target), rest)) + logSum(rest);
}

// `given` maps each field's name to its text, to "" if it was not measured, or to null if it is unknown.
function answerFor(model, given) {
  const texts = new Map(given);
  const blanks = given.filter(([, text]) => text === null).map(([name]) => name);
  for (const formula of model.derived) texts.set(formula.name, derivedText(formula, texts));
  const states = model.attributes.map((attribute) => {
    const state = stateOf(attribute, texts.get(attribute.name));
    const isBlank = attribute.fields.some((name) => blanks.includes(name));
    return isBlank && state === attribute.size ? attribute.size + 2 : state; // a blank is no evidence of a gap
  });
  const posterior = posteriorOf(model, states);
  const risks = risksOf(posterior);
  const decision = decisionOf(model.rule, posterior);
  const focus = model.isAboutOneClass ? model.target : risks.indexOf(Math.max(...risks));
  const evidence = model.effects.map((effect) => {
    const cell = cellOf(effect, states);
    const points = effect.points && effect.points[cell === null ? effect.points.length - 1 : cell];
    const isWithheld = effect.withheld.includes(cell);
    const factor = logFactor(model, scoresIn(model, effect, cell), focus);
    return { effect, isKnown: cell !== null && !isWithheld, isWithheld, points, logFactor: factor };
  });
  return {
    texts,
    states,
    risks,
    evidence,
    lower: posterior.lowerOdds.map(probability),
    upper: posterior.upperOdds.map(probability),
    decision,
    focus,
    pending: pendingOf(model, states, posterior, decision, focus),
    points: model.hasPoints ? sum(evidence.map((each) => each.points)) : null,
    otherSamples: inOtherSamples(model.sampling, focus, risks),
  };
}
