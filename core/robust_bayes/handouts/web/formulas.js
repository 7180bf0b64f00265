// Works out a derived variable from its parsed formula, as RoC does.
// A value has a number, a word, both (as "yes" is 1), or neither, which is a gap.
/* exported derivedText, holds, isMissing, normalized, parseNumber */
"use strict";

const GAP = { number: NaN, word: null, is: "plain" };
const DAY = 86400000;
const DAY_OF_1970 = 719163;
const DAYS_A_YEAR = 365.25;

function normalized(text) {
  const folded = text.normalize("NFKC").replace(/’/g, "'").toLowerCase();
  return folded
    .replace(/\u0131|i\u0307/g, "i")
    .trim()
    .split(/\s+/)
    .join(" ");
}

// A number as the script writes it, or as a category spells it. Anything else is NaN.
function parseNumber(text) {
  const plain = text.trim().replace("−", "-").replace(",", ".");
  return /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(plain) && isFinite(plain) ? Number(plain) : NaN;
}

function isMissing(text, missing) {
  return text === null || missing.words.includes(normalized(text)) || missing.numbers.includes(parseNumber(text));
}

// Twelve significant digits, so that 0.1 + 0.2 is 0.3.
function tidied(number) {
  return Math.abs(number) < 1e12 ? Number(number.toPrecision(12)) : number;
}

function rounded(number, decimals = 0) {
  const scale = 10 ** Math.round(decimals);
  return (Math.sign(number) * Math.floor(tidied(Math.abs(number) * scale) + 0.5)) / scale;
}

const ARITHMETIC = {
  "+": (first, second) => first + second,
  "-": (first, second) => first - second,
  "*": (first, second) => (first === 0 || second === 0 ? 0 : first * second),
  "/": (first, second) => first / second,
  "^": (base, power) => (base === 1 ? 1 : base ** power),
  negative: (number) => -number,
  min: Math.min,
  max: Math.max,
  mean: (...numbers) => numbers.reduce((sum, number) => sum + number) / numbers.length,
  abs: Math.abs,
  round: rounded,
  log: Math.log,
  exp: Math.exp,
  sqrt: Math.sqrt,
  days: (start, end) => end - start,
  years: (start, end) => (end - start) / DAYS_A_YEAR,
};

const ORDERS = {
  "<": (first, second) => first < second,
  "<=": (first, second) => first <= second,
  ">": (first, second) => first > second,
  ">=": (first, second) => first >= second,
};

const isGap = (value) => isNaN(value.number) && value.word === null;
const truthOf = (value) => Math.abs(Math.sign(value.number));
const truth = (isTrue, isUnknown = false) => ({ number: isUnknown ? NaN : Number(isTrue), word: null, is: "truth" });

function areEqual(first, second) {
  return tidied(first.number) === tidied(second.number) || (first.word !== null && first.word === second.word);
}

function readValue(text, read) {
  if (isMissing(text, read.missing)) return { ...GAP, is: read.isDate ? "date" : "plain" };
  if (read.isDate) return { number: Date.parse(text) / DAY + DAY_OF_1970, word: null, is: "date" };
  if (!isNaN(parseNumber(text))) return { number: parseNumber(text), word: null, is: "plain" };
  const meaning = read.numbers.find(([word]) => word === normalized(text));
  return { number: meaning ? meaning[1] : NaN, word: normalized(text), text, is: "plain" };
}

// One true part settles an "or", and one false part an "and".
function joined(kind, truths) {
  const isSettled = truths.includes(Number(kind === "or"));
  return truth(isSettled === (kind === "or"), !isSettled && truths.some(isNaN));
}

function chosen(node, condition, first, second) {
  const isBlank = (part) => part.kind === "constant" && part.number === null && !part.word;
  const kinds = new Set([first, second].filter((_, at) => !isBlank(node.parts[at + 1])).map((value) => value.is));
  const value = isNaN(condition) && !areEqual(first, second) ? GAP : condition === 0 ? second : first;
  return { ...value, is: kinds.size === 1 ? [...kinds][0] : "plain" };
}

function calculated(kind, parts) {
  const number = ARITHMETIC[kind](...parts.map((part) => part.number));
  const dates = parts.filter((part) => part.is === "date").length;
  const isDate = ["min", "max"].includes(kind) ? dates > 0 : dates === 1;
  return { number: isFinite(number) ? number : NaN, word: null, is: isDate ? "date" : "plain" };
}

function evaluated(node, columns) {
  if (node.kind === "column") return columns.get(node.name);
  if (node.kind === "constant")
    return { ...node, number: node.number === null ? NaN : node.number, word: node.word || null };
  const parts = node.parts.map((part) => evaluated(part, columns));
  const [first, second] = parts;
  switch (node.kind) {
    case "missing":
      return truth(isGap(first));
    case "not":
      return truth(truthOf(first) === 0, isNaN(first.number));
    case "and":
    case "or":
      return joined(node.kind, parts.map(truthOf));
    case "if":
      return chosen(node, truthOf(first), second, parts[2]);
    case "=":
    case "!=":
      return truth(areEqual(first, second) === (node.kind === "="), parts.some(isGap));
  }
  if (!(node.kind in ORDERS)) return calculated(node.kind, parts);
  return truth(ORDERS[node.kind](tidied(first.number), tidied(second.number)), isNaN(first.number + second.number));
}

// `texts` maps each name to its text, or to null if it is unknown.
function resultOf(formula, texts) {
  const textOf = (name) => (texts.has(name) ? texts.get(name) : null);
  return evaluated(
    formula.tree,
    new Map(formula.reads.map((read) => [read.spelled, readValue(textOf(read.name), read)])),
  );
}

function derivedText(formula, texts) {
  const value = resultOf(formula, texts);
  if (value.word !== null) return value.text;
  if (isNaN(value.number)) return null;
  if (value.is === "truth") return value.number ? "yes" : "no";
  if (value.is === "date") return new Date((Math.floor(value.number) - DAY_OF_1970) * DAY).toISOString().slice(0, 10);
  return String(tidied(value.number));
}

// True, false, or null if a gap leaves it open.
function holds(formula, texts) {
  const answer = formula.reads.every((read) => texts.has(read.name)) ? truthOf(resultOf(formula, texts)) : NaN;
  return isNaN(answer) ? null : answer === 1;
}
