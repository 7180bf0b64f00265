// What a case's unknown values probably are. A profile is a kind of case, and the known values weigh the profiles.
/* global cellOf, isUnknown, logSum, plus, probability, sum */
/* exported addedByUnknowns, cellChancesFor, likelyCompletions */
"use strict";

const scaledToOne = (numbers) => times(numbers, 1 / sum(numbers));
const times = (numbers, factor) => numbers.map((number) => number * factor);
const chancesByEffect = new Map();

// Profiles by cells, for the effect at this place.
function cellChances(model, at) {
  if (!chancesByEffect.has(at)) {
    const { bins, parts, shares } = model.profiles.effects[at];
    const byCell = (row) => scaledToOne(bins.map((bin, cell) => row[bin] * (parts[cell] + 1e-9)));
    chancesByEffect.set(at, shares.map(byCell));
  }
  return chancesByEffect.get(at);
}

function profileWeights(model, states) {
  let logs = model.profiles.sizes.map(Math.log);
  model.effects.forEach((effect, at) => {
    const cell = model.profiles.effects[at] ? cellOf(effect, states) : null;
    if (cell !== null) logs = logs.map((log, profile) => log + Math.log(cellChances(model, at)[profile][cell]));
  });
  const total = logSum(logs);
  return logs.map((log) => Math.exp(log - total));
}

function ownEffect(model, { attribute, readsValue }) {
  return model.effects.findIndex(
    ({ axes }) => axes.length === 1 && axes[0].attribute === attribute && axes[0].readsValue === readsValue,
  );
}

// For one case, the chance of each cell of an attribute's own effect.
function cellChancesFor(model, states, attribute) {
  const at = ownEffect(model, { attribute, readsValue: true });
  if (at < 0) return { chances: [1] };
  const weights = profileWeights(model, states);
  const chances = cellChances(model, at).map((row, profile) => times(row, weights[profile]));
  return { axis: model.effects[at].axes[0], chances: chances.reduce(plus) };
}

// In one profile: the cells of an axis that a case could be in, each with its chance.
function possibleCells(model, axis, states, profile) {
  const known = axis.cells[states[axis.attribute]];
  if (known !== null) return [[known, 1]];
  const own = ownEffect(model, axis);
  const ownCells = model.effects[own].axes[0].cells;
  const chances = new Array(axis.size).fill(0);
  cellChances(model, own)[profile].forEach((chance, cell) => (chances[axis.cells[ownCells.indexOf(cell)]] += chance));
  return [...chances.entries()];
}

// A cell's scores as they were learned: of two classes against the first, and of more against their mean.
function learnedScores(model, effect, cell) {
  const best = times(effect.table[cell].slice(2 * model.classes.length), 1 / model.profiles.slope);
  const centre = best.length === 2 ? best[0] : sum(best) / best.length;
  return best.map((score) => score - centre);
}

function chancesInProfile(model, states, profile, known, open) {
  let means = known;
  let variances = times(known, 0);
  for (const effect of open) {
    const [rows, columns = [[0, 1]]] = effect.axes.map((axis) => possibleCells(model, axis, states, profile));
    const width = effect.axes.length === 2 ? effect.axes[1].size : 1;
    const mean = times(known, 0);
    const square = times(known, 0);
    for (const [row, rowChance] of rows) {
      for (const [column, columnChance] of columns) {
        learnedScores(model, effect, row * width + column).forEach((score, at) => {
          mean[at] += rowChance * columnChance * score;
          square[at] += rowChance * columnChance * score * score;
        });
      }
    }
    means = plus(means, mean);
    variances = variances.map((variance, at) => variance + Math.max(square[at] - mean[at] ** 2, 0));
  }
  const flattening = (variance) => Math.sqrt(1 + (Math.PI * variance) / 8);
  if (means.length === 2) {
    const logOdds = (means[1] - means[0]) / flattening(variances[1]);
    return [probability(-logOdds), probability(logOdds)];
  }
  const leader = means.indexOf(Math.max(...means));
  const margins = means.map((mean, at) => (mean - means[leader]) / flattening(variances[at] + variances[leader]));
  return scaledToOne(margins.map(Math.exp));
}

// What the unknown values add to each class's score, or null.
function addedByUnknowns(model, states) {
  const { profiles, effects } = model;
  const open = effects.filter((effect) => cellOf(effect, states) === null);
  if (!profiles || !profiles.slope || !open.length) return null;
  const known = effects
    .filter((effect) => !open.includes(effect))
    .map((effect) => learnedScores(model, effect, cellOf(effect, states)))
    .reduce(plus, profiles.start);
  const chances = profileWeights(model, states)
    .map((weight, profile) => times(chancesInProfile(model, states, profile, known, open), weight))
    .reduce(plus);
  const logs = chances.map((chance, at) => Math.log(chance + 1e-300) - known[at]);
  return logs.map((log) => profiles.slope * (log - logs[0]));
}

// The place among these chances that a number from 0 to 1 falls in.
function drawn(chances, spread) {
  let left = spread * sum(chances);
  const place = chances.findIndex((chance) => (left -= chance) < 0);
  return place < 0 ? chances.length - 1 : place;
}

// Many likely ways to complete a case, by the same fixed sequence as RoC's.
function likelyCompletions(model, states) {
  const { profiles, attributes, effects } = model;
  const weights = profileWeights(model, states);
  const open = effects
    .map(({ axes: [axis] }, at) => ({ axis, at, attribute: attributes[axis.attribute] }))
    .filter(
      ({ axis, at, attribute }) =>
        profiles.effects[at] && axis.readsValue && isUnknown(attribute, states[axis.attribute]),
    );
  return Array.from({ length: profiles.draws }, (_, draw) => {
    const spread = (stride) => (stride * (draw + 1)) % 1;
    const profile = drawn(weights, spread(profiles.stride));
    const completed = [...states];
    for (const { axis, at, attribute } of open) {
      const chances = cellChances(model, at)[profile].map((chance, cell) =>
        cell === axis.cells[attribute.gap] ? 0 : chance,
      );
      completed[axis.attribute] = axis.cells.indexOf(drawn(chances, spread(profiles.strides[axis.attribute])));
    }
    return completed;
  });
}
