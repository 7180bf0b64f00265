// Shows the answer at every change, and copies or prints it.
/* global _, answerFor, element, entries, holds, model, parseNumber, rangeWarning, readEntry, shortNumber, showHint */
/* global withLocalMark */
"use strict";

const MOST_EVIDENCE = 6;
const FAINTEST = 0.05; // in log-odds

const byId = (id) => document.getElementById(id);
const paragraph = (text, className = "") => element("p", { className }, text);
const row = (name, value) => element("p", { className: "row" }, element("span", {}, name), element("span", {}, value));
const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const labelled = (name, value) => _("{name}: {value}", { name, value });
const sentences = (...texts) => texts.filter(Boolean).join(" ");
const chance = (risk) => (risk < 0.005 ? "<1%" : risk >= 0.995 ? ">99%" : `${Math.round(100 * risk)}%`);

function rangeText(...ends) {
  const [low, high] = ends.map(chance);
  return low === high ? low : _("{low} to {high}", { low, high });
}

function bar(from, to, className = "") {
  const made = element("span", { className });
  Object.assign(made.style, { left: `${100 * from}%`, width: className === "mark" ? "" : `${100 * (to - from)}%` });
  return made;
}

function track(name, low, high, className) {
  const { threshold } = model.rule;
  const marks = threshold ? [bar(threshold, threshold, "mark")] : [];
  return [row(name, rangeText(low, high)), element("div", { className: "track" }, bar(low, high, className), ...marks)];
}

function crowd(risk) {
  const marked = Math.round(100 * risk);
  const dots = Array.from({ length: 100 }, (item, at) => element("span", { className: at < marked ? "marked" : "" }));
  const picture = element("div", { className: "crowd" }, ...dots);
  picture.setAttribute("role", "img");
  picture.setAttribute("aria-label", chance(risk));
  return picture;
}

function headline({ focus, risks }) {
  const values = { outcome: model.answers[focus], chance: chance(risks[focus]) };
  return capitalized(
    model.isAboutOneClass ? _("{outcome}: {chance}", values) : _("Likeliest: {outcome}, {chance}", values),
  );
}

function action({ decision, focus, pending }) {
  if (decision < 0) return _("Too close to call.");
  const side = decision === model.target ? model.rule.above : model.rule.below;
  const other = !model.isAboutOneClass && decision !== focus;
  return sentences(
    other && _("Take it as {outcome}.", { outcome: model.answers[decision] }),
    side,
    pending.couldFlip && _("The unknown values may change that."),
  );
}

function whatIsOpen({ decision, pending }) {
  if (!pending.unknown.length) return "";
  const range = rangeText(...(pending.likely || [pending.lower, pending.upper]));
  const reach = pending.likely
    ? _("With all values in, probably {range}.", { range })
    : _("With all values in, {range}.", { range });
  const isWorthIt = pending.couldFlip || decision < 0;
  return sentences(reach, isWorthIt && _("Find out {name} next.", { name: pending.unknown[0].title }));
}

function shownValue(answer, { attribute: at, readsValue }) {
  const attribute = model.attributes[at];
  const state = answer.states[at];
  if (state === attribute.size) return _("not measured");
  if (state >= attribute.gap) return state === attribute.size + 1 ? _("any other") : _("unknown");
  if (!readsValue) return _("measured");
  return attribute.kind === "continuous"
    ? shortNumber(parseNumber(answer.texts.get(attribute.name)))
    : attribute.labels[state];
}

function evidenceParts(answer) {
  const label = ({ effect }) =>
    effect.axes.map((axis) => labelled(model.attributes[axis.attribute].title, shownValue(answer, axis))).join("; ");
  if (model.hasPoints) {
    const rows = answer.evidence.map((each) => row(label(each), each.points));
    return [element("h2", {}, _("The points")), ...rows, row(_("Total"), answer.points)];
  }
  const strongest = answer.evidence
    .filter((each) => each.isKnown && Math.abs(each.logFactor) >= FAINTEST)
    .sort((first, second) => Math.abs(second.logFactor) - Math.abs(first.logFactor))
    .slice(0, MOST_EVIDENCE);
  const reach = 2 * Math.max(1, ...strongest.map((each) => Math.abs(each.logFactor)));
  const parts = strongest.flatMap((each) => {
    const end = 0.5 + each.logFactor / reach;
    const side = end < 0.5 ? bar(end, 0.5, "against") : bar(0.5, end);
    const word = end < 0.5 ? _("lowers it") : _("raises it");
    return [row(label(each), word), element("div", { className: "track" }, side, bar(0.5, 0.5, "mark"))];
  });
  return parts.length ? [element("h2", {}, _("What weighs most")), ...parts] : [];
}

function warningsOn(answer) {
  const outside = model.filters
    .filter((filter) => holds(filter, answer.texts) === false)
    .map(({ text }) => ({
      warning: _("It is only for cases in which {conditions}.", { conditions: text }),
      stops: true,
    }));
  const derived = model.attributes.flatMap((attribute, at) => {
    const text = answer.texts.get(attribute.name);
    if (!text || !model.derived.some((formula) => formula.name === attribute.name)) return [];
    const value = isNaN(parseNumber(text)) ? text : withLocalMark(text);
    const warning = _("{name} comes to {value}, which is rare or new.", { name: attribute.title, value });
    return answer.states[at] === attribute.size + 1 ? { warning } : rangeWarning(attribute, parseNumber(text));
  });
  const withheld = answer.evidence
    .filter((each) => each.isWithheld)
    .map(({ effect }) => effect.axes.map((axis) => model.attributes[axis.attribute].title).join(", "))
    .map((name) => ({ warning: _("{name}: too few cases were like this one, so it is not used.", { name }) }));
  return [...outside, ...derived, ...withheld];
}

function detailsOf(answer) {
  const { focus, pending, risks } = answer;
  const hasDoubt = chance(answer.lower[focus]) !== chance(answer.upper[focus]);
  const others = risks.length > 2 ? model.answers.map((name, at) => row(name, chance(risks[at]))) : [];
  return [
    element("h2", {}, _("Of 100 cases like this")),
    crowd(risks[focus]),
    ...others,
    ...(pending.likely ? track(_("Likely, with all values in"), ...pending.likely, "") : []),
    ...(pending.unknown.length ? track(_("Possible, with all values in"), pending.lower, pending.upper, "faint") : []),
    ...(hasDoubt ? track(_("Gaps in the training data allow"), answer.lower[focus], answer.upper[focus], "faint") : []),
    ...(answer.otherSamples ? track(_("In resamples of the training data"), ...answer.otherSamples, "faint") : []),
    ...evidenceParts(answer),
  ];
}

function beforeAnything() {
  const rows = model.answers.map((name, at) => row(capitalized(name), chance(model.shares[at])));
  const shown = model.isAboutOneClass ? [rows[model.target], crowd(model.shares[model.target])] : rows;
  return [element("h2", {}, _("Before anything is known")), ...shown];
}

function fill(id, parts) {
  byId(id).textContent = "";
  byId(id).append(...parts.filter((part) => part.textContent || part.children.length));
}

function update(event) {
  const read = entries.map(readEntry);
  entries.forEach((entry, at) => showHint(entry, read[at]));
  const answer = answerFor(
    model,
    entries.map(({ field }, at) => [field.name, read[at].text]),
  );
  const problems = [...read, ...warningsOn(answer)].filter((each) => each.warning);
  const warnings = problems.map((each) => paragraph(each.warning, "warning"));
  const isBlank = read.every((each) => each.text === null);
  const isStopped = problems.some((each) => each.stops);
  let summary = [paragraph(headline(answer), "lead"), paragraph(action(answer)), paragraph(whatIsOpen(answer), "hint")];
  if (isStopped) summary = [paragraph(_("No answer yet"), "lead")];
  else if (isBlank) summary = [paragraph(_("Give what you know, and leave the rest unknown."))];
  fill("summary", [...summary, ...warnings]);
  fill("details", isStopped ? [] : isBlank ? beforeAnything() : detailsOf(answer));
  fill(
    "values",
    entries.map(({ field }, at) => paragraph(labelled(field.title, read[at].shown || _("unknown")))),
  );
  byId("copy").disabled = byId("print").disabled = isStopped || isBlank;
  byId("copy").textContent = _("Copy");
  document.documentElement.style.scrollPaddingBottom = `${byId("summary").offsetHeight + 8}px`;
  const edited = entries.find(({ control }) => event && control === event.target);
  if (edited) edited.hint.scrollIntoView({ block: "nearest" });
}

// In the page's language, and the reader's own variety of it, since those differ in the order of day and month.
function stamp() {
  const { lang } = document.documentElement;
  const locale = navigator.languages.find((each) => each.split("-")[0] === lang) || lang;
  byId("date").textContent = new Date().toLocaleString(locale);
}

// The clipboard's newer interface is missing on an intranet without https.
function copy() {
  stamp();
  const parts = document.querySelectorAll("h1, #date, #summary p, #values p");
  const area = element("textarea", { value: Array.from(parts, (part) => part.textContent).join("\n") });
  byId("copy").after(area);
  area.select();
  if (document.execCommand("copy")) byId("copy").textContent = _("Copied");
  area.remove();
  byId("copy").focus();
}

function clear() {
  byId("form").reset();
  update();
  if (entries.length) entries[0].control.focus();
  window.scrollTo(0, 0);
}

byId("clear").textContent = _("Clear");
byId("print").textContent = _("Print");
byId("form").addEventListener("input", update);
byId("form").addEventListener("change", () => update());
byId("form").addEventListener("submit", (event) => event.preventDefault());
byId("clear").addEventListener("click", clear);
byId("copy").addEventListener("click", copy);
byId("print").addEventListener("click", () => window.print());
window.addEventListener("beforeprint", stamp);
update();
