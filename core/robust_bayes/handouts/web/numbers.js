// Reads a number as people type it, by RoC's own patterns.
/* global normalized */
/* exported isOutside, readings */
"use strict";

const BEYOND = 1e-6; // ">100" lies this share beyond 100
const OTHER_SIGNS = { "٫": ".", "٬": ",", "٪": "%" };
const FLAG = /\s*(?:[↑↓▲▼*!]+|\(?(?:HH?|LL?|high|low)\)?)$/;

const isOutside = (number, ends) => ends.length > 0 && (number < ends[0] || number > ends[1]);

// Unicode keeps each script's digits in a run from zero.
function plainDigit(digit) {
  let place = 0;
  while (/\p{Nd}/u.test(String.fromCodePoint(digit.codePointAt(0) - place - 1))) place++;
  return String(place % 10);
}

function withPlainDigits(text) {
  return text
    .replace(/[！-～]/g, (wide) => wide.normalize("NFKC"))
    .replace(/\p{Nd}/gu, plainDigit)
    .replace(/[٫٬٪]/g, (sign) => OTHER_SIGNS[sign]);
}

function valueUnder(patterns, mark, text) {
  if (!new RegExp(patterns[mark]).test(text)) return NaN;
  const digits = text.replace("−", "-").replace(new RegExp(`[^-0-9eE${mark}]`, "g"), "");
  const value = Number(digits.replace(",", "."));
  return text.includes("%") ? Number((value / 100).toFixed(13)) : value;
}

// The text less a unit that the field knows, and what that unit multiplies by.
function withoutUnit(text, units) {
  const [, amount, word] = /^(.*\d)\s*([^\d\s.,%].*?)\.?$/.exec(text) || [];
  const known = word && [normalized(word), normalized(word).replace(/s$/, "")].find((each) => units[each] > 0);
  if (known) return [amount, units[known]];
  return FLAG.test(text) && word ? withoutUnit(text.replace(FLAG, ""), units) : [text, 1];
}

// What a text may mean: no number, one, or two where its comma or point may be either mark. RoC's reading is first.
function readings(patterns, field, typed) {
  const [, limit, rest] = /^([<>]=?|=[<>]|≤|≥|)\s*([^]*)$/.exec(withPlainDigits(typed.trim()));
  const marks = patterns.usual === "." ? [".", ","] : [",", "."];
  const isBare = marks.some((mark) => isFinite(valueUnder(patterns, mark, rest)));
  const [amount, factor] = isBare ? [rest, 1] : withoutUnit(rest, field.units);
  const side = Number(limit === ">") - Number(limit === "<");
  const values = marks.map((mark) => Number((factor * valueUnder(patterns, mark, amount)).toPrecision(15)));
  return [...new Set(values.filter(isFinite))].map((value) => value + side * BEYOND * (Math.abs(value) || 1));
}
