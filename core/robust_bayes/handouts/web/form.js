// The form: a control for each field, and what each entry means. Users' text only ever enters the page as text.
/* global isMissing, isOutside, readings */
/* exported entries, rangeWarning, readEntry, showHint */
"use strict";

const model = JSON.parse(document.getElementById("model").textContent);

// A message is found for translation only as a literal in double quotes, outside any template string.
const _ = (text, values = {}) => (model.messages[text] || text).replace(/{(\w+)}/g, (whole, name) => values[name]);
const withLocalMark = (number) => String(number).replace(".", model.decimalMark);
const shortNumber = (number) => withLocalMark(Number(number.toPrecision(6)));

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function controlFor(field, id) {
  if (field.kind === "choice") {
    const labels = [_("unknown"), ...field.options.map(([, label]) => label)];
    return element("select", { id }, ...labels.map((label) => element("option", {}, label)));
  }
  // A phone's decimal keypad may have no minus sign.
  const inputMode = field.kind === "number" && field.extent[0] >= 0 ? "decimal" : "text";
  return element("input", { id, inputMode, type: field.kind === "date" ? "date" : "text", placeholder: _("unknown") });
}

const entries = model.fields.map((field, at) => {
  const control = controlFor(field, `field-${at}`);
  const hint = element("div", { id: `hint-${at}` });
  const tick = element("input", { type: "checkbox" });
  const marks = field.isMarked ? [element("label", { className: "tick" }, tick, _("not measured"))] : [];
  control.setAttribute("aria-describedby", hint.id);
  const label = element("label", { htmlFor: control.id }, field.title);
  document.getElementById("fields").append(label, control, hint, ...marks);
  return { field, control, hint, tick };
});

// A warning on a number outside the training range. One that is far outside `stops` the answer.
function rangeWarning({ title, extent, limits }, number) {
  if (!isOutside(number, extent)) return {};
  const values = { name: title, value: shortNumber(number), low: shortNumber(extent[0]), high: shortNumber(extent[1]) };
  return isOutside(number, limits)
    ? { warning: _("{name}: {value} is far outside {low} to {high}. Check it and its unit.", values), stops: true }
    : { warning: _("{name}: {value} is outside the range that was learned from, {low} to {high}.", values) };
}

// A comma is not asked about where only RoC's reading is in range, nor a point unless only the other reading is.
function isAmbiguous(field, typed, numbers) {
  const [own, other] = numbers.map((number) => !isOutside(number, field.extent));
  const isPlain = model.numbers.usual === "." && !typed.includes(",");
  if (own && /,000\b/.test(typed) && model.numbers.usual === ".") return false; // nobody writes 15 as 15,000
  return numbers.length > 1 && (isPlain ? other && !own : other || !own);
}

// `text` is null for an unknown value, and "" for one that was not measured. `shown` is for the printout.
function readEntry({ field, control, tick }) {
  control.disabled = tick.checked;
  if (tick.checked) return { text: "", shown: _("not measured") };
  if (field.kind === "choice") {
    const [text, shown] = field.options[control.selectedIndex - 1] || [null];
    return { text, shown };
  }
  const typed = control.value.trim();
  if (!typed || isMissing(typed, field.missing)) return { text: null };
  if (field.kind !== "number") return { text: typed, shown: typed };
  const numbers = readings(model.numbers, field, typed);
  const name = field.title;
  if (!numbers.length) return { text: null, warning: _("{name}: that is not a number.", { name }), stops: true };
  if (isAmbiguous(field, typed, numbers)) {
    const [first, second] = numbers.map(shortNumber);
    const warning = _("{name}: is that {first} or {second}?", { name, first, second });
    return { text: null, warning, stops: true, choices: numbers };
  }
  return { text: String(numbers[0]), shown: typed, ...rangeWarning(field, numbers[0]) };
}

// A choice is typed with a fourth decimal, or none, which no grouping of thousands can have.
function choiceButton(control, number) {
  const button = element("button", { type: "button" }, shortNumber(number));
  button.addEventListener("click", () => {
    control.value = Number.isInteger(number) ? String(number) : number.toFixed(4);
    control.dispatchEvent(new Event("input", { bubbles: true }));
    control.focus();
  });
  return button;
}

function showHint({ field, control, hint }, { warning, choices = [] }) {
  const [low, high] = (field.extent || []).map(shortNumber);
  const text = warning || (field.kind === "number" ? _("Learned from about {low} to {high}", { low, high }) : "");
  if (hint.dataset.text === text) return; // a button that is being pressed must stay
  hint.dataset.text = hint.textContent = text;
  hint.className = warning ? "hint warning" : "hint";
  if (choices.length)
    hint.append(element("div", { className: "buttons" }, ...choices.map((each) => choiceButton(control, each))));
}
