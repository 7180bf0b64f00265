// Builds the form, and shows the answer at every change. Users' text only ever enters the page as text.
/* global answerFor, holds, parseNumber */
"use strict";

const model = JSON.parse(document.getElementById("model").textContent);
const MOST_EVIDENCE = 9;

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const paragraph = (text, className = "") => element("p", { className }, text);
const shortNumber = (number) => String(Number(number.toPrecision(5)));
const extentText = (extent) => extent.map(shortNumber).join(" to ");
const isOutside = (number, extent) => extent.length > 0 && (number < extent[0] || number > extent[1]);

function chance(risk) {
  return risk < 0.005 ? "<1%" : risk >= 0.995 ? ">99%" : `${Math.round(100 * risk)}%`;
}

const rangeText = (low, high) => [...new Set([chance(low), chance(high)])].join(" to ");

function controlFor(field, id) {
  if (field.kind === "choice") {
    return element(
      "select",
      { id },
      element("option", {}, "unknown"),
      ...field.options.map(([, label]) => element("option", {}, label)),
    );
  }
  // A phone's decimal keypad may have no minus sign.
  const inputMode = field.kind === "number" && field.extent[0] >= 0 ? "decimal" : "text";
  return element("input", { id, inputMode, type: field.kind === "date" ? "date" : "text", placeholder: "unknown" });
}

const entries = model.fields.map((field, at) => {
  const control = controlFor(field, `field-${at}`);
  const hint = element("div", { id: `hint-${at}` });
  control.setAttribute("aria-describedby", hint.id);
  document.getElementById("fields").append(element("label", { htmlFor: control.id }, field.title), control, hint);
  return { field, control, hint };
});

// The entry's text, or null if it is unknown or unreadable; and what is wrong with it, if anything.
function readEntry({ field, control }) {
  if (field.kind === "choice") return [control.selectedIndex ? field.options[control.selectedIndex - 1][0] : null, ""];
  const text = control.value.trim();
  if (!text || field.kind !== "number") return [text || null, ""];
  const number = parseNumber(text);
  if (isNaN(number)) return [null, "That is not a number, so it counts as unknown."];
  if (isOutside(number, field.extent)) {
    return [text, `${shortNumber(number)} is outside the training range, ${extentText(field.extent)}. Check the unit.`];
  }
  const couldBeThousands = /^[1-9]\d{0,2},\d{3}$/.test(text) && !isOutside(1000 * number, field.extent);
  return [text, couldBeThousands ? `The comma is read as a decimal mark: ${number}.` : ""];
}

function showHint({ field, hint }, problem) {
  hint.className = problem ? "hint warning" : "hint";
  hint.textContent = problem || (field.kind === "number" ? `Learned from ${extentText(field.extent)}` : "");
}

function bar(from, to, className = "") {
  const made = element("span", { className });
  Object.assign(made.style, { left: `${100 * from}%`, width: className === "mark" ? "" : `${100 * (to - from)}%` });
  return made;
}

const row = (name, value) => element("p", { className: "row" }, element("span", {}, name), element("span", {}, value));

function riskTrack(name, low, high, className) {
  const { threshold, positive } = model.rule;
  const marks = threshold && positive === model.target ? [bar(threshold, threshold, "mark")] : [];
  return [row(name, rangeText(low, high)), element("div", { className: "track" }, bar(low, high, className), ...marks)];
}

function crowd(risk) {
  const marked = Math.round(100 * risk);
  const dots = Array.from({ length: 100 }, (_, at) => element("span", { className: at < marked ? "marked" : "" }));
  const picture = element("div", { className: "crowd" }, ...dots);
  picture.setAttribute("role", "img");
  picture.setAttribute("aria-label", `${marked} of 100 dots are filled`);
  return picture;
}

function answerWord(answer) {
  const { rule, answers } = model;
  if (answer.decision < 0) return rule.undecided;
  if (rule.kind === "threshold") {
    const side = answer.decision === rule.positive ? "above" : "below";
    return `the risk of ${answers[rule.positive]} is ${side} the threshold of ${shortNumber(100 * rule.threshold)}%`;
  }
  return answers[answer.decision];
}

function firmness(answer) {
  const { rule } = model;
  if (answer.decision < 0) return "The rule gives no answer: the gaps in the training data could tip it either way.";
  const isGuaranteed = rule.kind !== "weak" && !(rule.isIterative && model.classes.length > 2);
  if (!isGuaranteed) return "That answer is a best guess.";
  return `On what is known, that answer stands ${rule.assumption}. ${rule.terms}`;
}

function pendingParts({ pending }) {
  if (!pending.unknown.length) return [];
  const count = pending.unknown.length === 1 ? "One value is" : `${pending.unknown.length} values are`;
  const advice = `${count} unknown; "${pending.unknown[0]}" could move the risk most.`;
  const caution =
    !pending.likely && 2 * pending.unknown.length > model.attributes.length
      ? " With so little known, go by this range."
      : "";
  return [
    ...(pending.likely ? riskTrack("Likely, with all values in", ...pending.likely, "") : []),
    ...riskTrack(pending.likely ? "Possible" : "With all values in", pending.lower, pending.upper, "faint"),
    paragraph(advice + caution, "hint"),
  ];
}

function shownValue(answer, at) {
  const attribute = model.attributes[at];
  const number = parseNumber(answer.texts.get(attribute.name) || "");
  if (answer.states[at] >= attribute.gap) return "unknown";
  return attribute.kind === "continuous" ? shortNumber(number) : attribute.labels[answer.states[at]];
}

function evidenceParts(answer) {
  const label = ({ effect }) => {
    const values = effect.axes.filter((axis) => axis.readsValue).map((axis) => shownValue(answer, axis.attribute));
    return values.length
      ? `${effect.title}: ${values.join(" and ")}`
      : `${effect.title}: ${shownValue(answer, effect.axes[0].attribute) === "unknown" ? "yes" : "no"}`;
  };
  if (model.hasPoints) {
    return [
      element("h2", {}, "The points"),
      ...answer.evidence.map((each) => row(label(each), each.points)),
      row("Total", answer.points),
    ];
  }
  const known = answer.evidence
    .filter((each) => each.isKnown)
    .sort((a, b) => Math.abs(b.logFactor) - Math.abs(a.logFactor));
  const reach = 2 * Math.max(1, ...known.map((each) => Math.abs(each.logFactor)));
  const parts = known.slice(0, MOST_EVIDENCE).map((each) => {
    const [end, factor] = [0.5 + each.logFactor / reach, Math.exp(Math.abs(each.logFactor))];
    const side = end < 0.5 ? bar(end, 0.5, "against") : bar(0.5, end);
    const effect = `${end < 0.5 ? "÷" : "×"}${factor.toFixed(factor < 10 ? 1 : 0)}`;
    return element(
      "div",
      {},
      row(label(each), effect),
      element("div", { className: "track" }, side, bar(0.5, 0.5, "mark")),
    );
  });
  return [element("h2", {}, "What each value does to the odds"), ...parts];
}

function warningsOn(answer) {
  const warnings = model.filters
    .filter((filter) => holds(filter, answer.texts) === false)
    .map((filter) => `It was learned only from cases in which ${filter.text}, unlike this one.`);
  model.attributes.forEach((attribute, at) => {
    const text = answer.texts.get(attribute.name);
    if (text === null || !model.derived.some((formula) => formula.name === attribute.name)) return;
    if (answer.states[at] > attribute.size)
      warnings.push(`${attribute.title} comes to ${text}, which was never seen, and is not used.`);
    else if (isOutside(parseNumber(text), attribute.extent)) {
      const range = extentText(attribute.extent);
      warnings.push(`${attribute.title} comes to ${shownValue(answer, at)}, outside the training range, ${range}.`);
    }
  });
  for (const { effect } of answer.evidence.filter((each) => each.isWithheld))
    warnings.push(`Too few training cases were like this one in ${effect.title}, so that is not used.`);
  return warnings;
}

function detailsOf(answer) {
  const { target, classes } = model;
  const others = classes.length > 2 ? classes.map((name, at) => row(name, chance(answer.risks[at]))) : [];
  const samples = answer.otherSamples
    ? [`In resamples of the training cases, a risk like this ran from ${rangeText(...answer.otherSamples)}.`]
    : [];
  return [
    element("h2", {}, `Of 100 cases like this, ${chance(answer.risks[target]).replace("%", "")} have ${model.outcome}`),
    crowd(answer.risks[target]),
    paragraph(`Answer: ${answerWord(answer)}. ${firmness(answer)}`),
    ...riskTrack("Training gaps allow", answer.lower[target], answer.upper[target], ""),
    ...pendingParts(answer),
    ...[...samples, `The rule is ${model.rule.text}. These ranges are no confidence intervals.`].map((text) =>
      paragraph(text, "hint"),
    ),
    ...(others.length ? [element("h2", {}, "Every class"), ...others] : []),
    ...evidenceParts(answer),
  ];
}

function update() {
  const read = entries.map(readEntry);
  entries.forEach((entry, at) => showHint(entry, read[at][1]));
  const answer = answerFor(
    model,
    entries.map(({ field }, at) => [field.name, read[at][0]]),
  );
  const [details, summary] = ["details", "summary"].map((id) => document.getElementById(id));
  details.textContent = "";
  if (read.every(([text]) => text === null)) {
    summary.textContent = "Give what you know, and leave the rest unknown.";
    details.append(
      element("h2", {}, `Before anything is known, the risk is ${chance(model.share)}`),
      crowd(model.share),
    );
    return;
  }
  const warnings = warningsOn(answer);
  const points = answer.points === null ? "" : `${answer.points} points. `;
  const soFar = answer.pending.unknown.length
    ? ` so far (${rangeText(...(answer.pending.likely || [answer.pending.lower, answer.pending.upper]))} with all values in)`
    : "";
  const check = warnings.length || read.some(([, problem]) => problem) ? " See the warning." : "";
  const risk = chance(answer.risks[model.target]);
  summary.textContent = `${points}Risk ${risk}${soFar}. Answer: ${answerWord(answer)}.${check}`;
  details.append(...warnings.map((text) => paragraph(text, "warning")), ...detailsOf(answer));
}

const form = document.getElementById("form");
form.addEventListener("input", update);
form.addEventListener("change", update);
form.addEventListener("reset", () => setTimeout(update));
form.addEventListener("submit", (event) => event.preventDefault());
update();
