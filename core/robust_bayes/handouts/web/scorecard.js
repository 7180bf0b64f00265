// Reads a scorecard: from a case's values to its risks, their intervals, and the saved rule's answer.
// Evidence is three lists of log scores, each with one for every class: lower, upper and best.
/* global addedByUnknowns, isMissing, normalized, parseNumber */
/* exported decisionOf, isUnknown, posteriorOf, probability, risksOf, stateOf */
"use strict";

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const plus = (first, second) => first.map((number, at) => number + second[at]);
const without = (items, place) => items.filter((_, at) => at !== place);
const probability = (logOdds) => 1 / (1 + Math.exp(-logOdds));

function logSum(logs) {
  const top = Math.max(...logs);
  return top === -Infinity ? top : top + Math.log(sum(logs.map((log) => Math.exp(log - top))));
}

// A new decimal of an ordinal attribute takes the nearest state. A new whole number among whole ones may be a code.
function nearestState(attribute, number) {
  const known = attribute.keys.map(([key, state]) => [parseNumber(key), state]).filter(([value]) => !isNaN(value));
  const isCode = Number.isInteger(number) && known.every(([value]) => Number.isInteger(value));
  known.sort(([first], [second]) => Math.abs(first - number) - Math.abs(second - number) || first - second);
  return attribute.kind === "ordinal" && !isNaN(number) && !isCode && known.length ? known[0] : undefined;
}

// After the states come the gap, unless it is a state, and then a value that was never seen.
function stateOf(attribute, text) {
  if (isMissing(text, attribute.missing)) return attribute.gap;
  const number = parseNumber(text);
  if (attribute.kind === "continuous") {
    return isNaN(number) ? attribute.size + 1 : attribute.cuts.filter((cut) => cut < number).length;
  }
  const found =
    attribute.keys.find(([key]) => key === text) ||
    attribute.keys.find(([key]) => key === normalized(text) || parseNumber(key) === number) ||
    nearestState(attribute, number);
  return found ? found[1] : attribute.size + 1;
}

// The effect's cell for these states, or null if they give no evidence.
function cellOf(effect, states) {
  const cells = effect.axes.map((axis) => axis.cells[states[axis.attribute]]);
  return cells.includes(null) ? null : cells.reduce((cell, next, at) => cell * effect.axes[at].size + next, 0);
}

function scoresIn(model, effect, cell) {
  const size = model.classes.length;
  const row = cell === null ? new Array(3 * size).fill(0) : effect.table[cell];
  return { lower: row.slice(0, size), upper: row.slice(size, 2 * size), best: row.slice(2 * size) };
}

function added(parts) {
  const total = (side) => parts.map((part) => part[side]).reduce(plus);
  return { lower: total("lower"), upper: total("upper"), best: total("best") };
}

const isUnknown = (attribute, state) => state >= attribute.gap && !(attribute.hasOther && state === attribute.size + 1);
const risksOf = (posterior) => posterior.best.map((log) => Math.exp(log - logSum(posterior.best)));

const evidenceOf = (model, effects, states) => effects.map((effect) => scoresIn(model, effect, cellOf(effect, states)));

// Beyond two classes, the cases without a class can all go to one rival only.
function propagated(classLower, classUpper, evidence) {
  const least = plus(classLower, evidence.lower);
  const most = plus(classUpper, evidence.upper);
  const slack = most.map((log, at) => log + Math.log(-Math.expm1(Math.min(classLower[at] - classUpper[at], 0))));
  const rivals = (at) => logSum([...without(plus(classLower, evidence.upper), at), Math.max(...without(slack, at))]);
  return {
    least,
    most,
    best: plus(classLower, evidence.best),
    lowerOdds: least.map((log, at) => log - rivals(at)),
    upperOdds: most.map((log, at) => log - logSum(without(least, at))),
  };
}

function posteriorOf(model, states) {
  const unknown = addedByUnknowns(model, states);
  const start = unknown ? added([model.start, { lower: unknown, upper: unknown, best: unknown }]) : model.start;
  const joint = propagated(
    model.classLower,
    model.classUpper,
    added([start, ...evidenceOf(model, model.effects, states)]),
  );
  if (!model.rule.isIterative) return joint;
  const oddsOf = (logs) => logs.map((log) => log - Math.log1p(-Math.exp(log)));
  const logsOf = (odds) => odds.map((each) => -logSum([0, -each]));
  const known = evidenceOf(
    model,
    model.effects.filter((effect) => cellOf(effect, states) !== null),
    states,
  );
  let step = { lowerOdds: oddsOf(model.classLower), upperOdds: oddsOf(model.classUpper) };
  for (const evidence of start.lower.some(Boolean) ? [start, ...known] : known) {
    step = propagated(logsOf(step.lowerOdds), logsOf(step.upperOdds), evidence);
  }
  return { ...joint, lowerOdds: step.lowerOdds, upperOdds: step.upperOdds };
}

// Whether a decision with these savings is the cheaper one, however the gaps are filled.
function isCheaper(posterior, savings, margin) {
  const logs = savings.map((saving, at) => (saving > 0 ? posterior.least[at] : posterior.most[at]));
  const scale = Math.max(...logs.filter((_, at) => savings[at] !== 0));
  const terms = savings.map((saving, at) => (saving ? saving * Math.exp(logs[at] - scale) : 0));
  return sum(terms) > margin * sum(terms.map((term) => Math.max(-term, 0)));
}

// The class that the rule decides, or -1.
function decisionOf(rule, posterior) {
  const { least, most, best, lowerOdds, upperOdds } = posterior;
  const { margin, positive, costs } = rule;
  const firstNear = (scores) => scores.findIndex((score) => score >= Math.max(...scores) - margin);
  if (rule.kind === "stochastic")
    return lowerOdds.findIndex((odds, at) => odds > Math.max(...without(upperOdds, at)) + margin);
  if (rule.kind === "pairwise") {
    const remaining = most.map((log) => log + margin >= Math.max(...least));
    return remaining.filter(Boolean).length === 1 ? remaining.indexOf(true) : -1;
  }
  if (rule.kind === "weak") {
    const scores = lowerOdds.map((odds, at) => (best.length - 1) * probability(odds) - probability(-upperOdds[at]));
    return firstNear(scores);
  }
  if (rule.kind === "threshold" && best.length > 2) {
    const limit = Math.log(rule.threshold / (1 - rule.threshold));
    if (lowerOdds[positive] > limit + margin) return positive;
    return upperOdds[positive] < limit - margin
      ? firstNear(best.map((log, at) => (at === positive ? -Infinity : log)))
      : -1;
  }
  const beats = (own, other) =>
    isCheaper(
      posterior,
      other.map((cost, at) => cost - own[at]),
      margin,
    );
  return costs.findIndex((own, at) => without(costs, at).every((other) => beats(own, other)));
}
