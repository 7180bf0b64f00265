"""Formulas: their language, against a plain evaluation, and their place in a model."""

import json
import math
import random
import shlex

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import robust_bayes as rb
from robust_bayes.choices import Choices, Question, TypedCase
from robust_bayes.readers.reading import read_table
from robust_bayes.session import Session, ask
from robust_bayes.variables import shaped

NUMBERS = [None, 0, 1, -2, 0.5, 3]
GRID = pd.DataFrame([(a, b) for a in NUMBERS for b in NUMBERS], columns=["a", "two words"])
STUDY = pd.DataFrame(
    {
        "kg": ["80", "60", "999", ""],
        "site": ["A", "b", "B ", ""],
        "smoker": ["Yes", "no", "no", ""],
        "born": ["25/12/1950", "01/02/2000", "", "01/01/1990"],
        "seen": ["2020-12-25", "2020-02-01", "2020-01-01", "1990-01-31"],
    }
)


def cells(formula, frame=STUDY):
    options = rb.VariableOptions(derive={"new": formula}, missing="999")
    return shaped(read_table(frame), options).table.column("new").cells()


def strict(function):
    def on_numbers(*values):
        try:
            result = None if None in values else float(function(*values))
        except (ArithmeticError, ValueError):
            return None
        return result if result is None or math.isfinite(result) else None

    return on_numbers


def settled_by(truth):
    return lambda *values: (
        truth if truth in [v if v is None else bool(v) for v in values] else None if None in values else not truth
    )


PLAIN = {
    "({} + {})": strict(lambda x, y: x + y),
    "({} - {})": strict(lambda x, y: x - y),
    "({} * {})": lambda x, y: 0 if 0 in (x, y) else strict(lambda x, y: x * y)(x, y),
    "({} / {})": strict(lambda x, y: x / y),
    "({} ^ {})": lambda x, y: 1 if x == 1 or y == 0 else strict(math.pow)(x, y),
    "(-{})": strict(lambda x: -x),
    "({} = {})": strict(math.isclose),
    "({} != {})": strict(lambda x, y: not math.isclose(x, y)),
    "({} < {})": strict(lambda x, y: x < y and not math.isclose(x, y)),
    "({} >= {})": strict(lambda x, y: x > y or math.isclose(x, y)),
    "({} and {})": settled_by(False),
    "({} or {} or {})": settled_by(True),
    "(not {})": strict(lambda x: not x),
    "if({}, {}, {})": lambda c, x, y: (x if x == y else None) if c is None else x if c else y,
    "min({}, {})": strict(min),
    "max({}, {}, {})": strict(max),
    "mean({}, {})": strict(lambda x, y: (x + y) / 2),
    "abs({})": strict(abs),
    "round({})": strict(lambda x: math.copysign(math.floor(abs(x) + 0.5 + 1e-12), x)),
    "log({})": strict(math.log),
    "exp({})": strict(math.exp),
    "sqrt({})": strict(math.sqrt),
    "missing({})": lambda x: x is None,
}


def random_formula(dice, depth):
    """Its text, and a function that works it out for one row."""
    if depth == 0:
        return dice.choice([("a", lambda a, b: a), ("[Two Words]", lambda a, b: b), ("2", lambda a, b: 2)])
    form, function = dice.choice(list(PLAIN.items()))
    texts, parts = zip(*(random_formula(dice, dice.randrange(depth)) for _ in range(form.count("{}"))), strict=True)
    return form.format(*texts), lambda a, b: function(*(part(a, b) for part in parts))


@pytest.mark.parametrize("seed", range(6))
def test_random_formulas_agree_with_a_plain_evaluation(seed):
    dice = random.Random(seed)
    for _ in range(60):
        text, function = random_formula(dice, 3)
        expected = np.array([function(a, b) for a in NUMBERS for b in NUMBERS], float)
        found = [
            float({"yes": 1, "no": 0, "": "nan"}.get(cell, cell))
            for cell in cells(f"if(missing(a) or 1, {text}, 0)", GRID)
        ]
        assert found == pytest.approx(expected, rel=1e-9, abs=1e-12, nan_ok=True), text


def test_random_text_is_worked_out_or_refused():
    dice, outcomes = random.Random(0), set()
    pieces = [
        *"()[]\"',;+-*/^=<>!.&% é\0\n",
        *STUDY,
        "if(",
        "days(",
        "round(",
        "max(",
        " and ",
        " not ",
        "1e999",
        "0",
        '"A"',
        '"2020-01-01"',
    ]
    table = read_table(STUDY)
    for _ in range(3000):
        try:
            shaped(table, rb.VariableOptions(derive={"x": "".join(dice.choices(pieces, k=dice.randint(0, 7)))}))
            outcomes.add("worked")
        except rb.RocError:
            outcomes.add("refused")
    assert outcomes == {"worked", "refused"}


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("kg / 2^2 - -1", ["21", "16", "", ""]),
        ("-2^2 + 2^3^2 + 0 * kg", ["508"] * 4),
        ("kg / 800 + 0.2", ["0.3", "0.275", "", ""]),
        ("round(kg / 8 / 4; 0) × 1", ["3", "2", "", ""]),
        ('site = "B"', ["no", "yes", "yes", ""]),
        ("not smoker and kg < 70 or site == 'a'", ["yes", "yes", "", ""]),
        ("smoker + (kg > 70)", ["2", "0", "", ""]),
        ('if(kg > 70, "heavy", site)', ["heavy", "b", "", ""]),
        ('if(kg > 70, "", kg)', ["", "60", "", ""]),
        ("round(years(born, seen), 1)", ["70", "20", "", "0.1"]),
        ('days(seen, "2020-12-31")', ["6", "334", "365", "11292"]),
        ('seen >= "1 Feb 2020"', ["yes", "yes", "no", "no"]),
        ("max(born, seen) + 1", ["2020-12-26", "2020-02-02", "", "1990-02-01"]),
    ],
)
def test_the_language(formula, expected):
    assert cells(formula) == expected


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("kgs * 2", 'character 1 .* no column "kgs". Perhaps "kg"'),
        ("site = North", "character 8 .* quotation marks"),
        ("(kg + 1", 'a "\\)" is missing'),
        ("kg * 1,5", "decimals with a point"),
        ("kg +", "a value is missing"),
        ("body weight", "square brackets"),
        ("1 < kg < 5", "chained"),
        ("sqr(kg)", "Try sqrt"),
        ("if(kg, 1)", "wrong number"),
        ("site * 2", '"site" holds "A"'),
        ("seen > 2020-01-01", "a date is compared"),
        ('seen > "01/02/2020"', "either way round"),
        ("days(kg, seen)", "needs two dates"),
        ("__import__('os')", "no function"),
        ("1 + 1", "reads no column"),
        ("kg" + " " * 5000 + "+ 1", "limit is 4,000"),
        ("(" * 500 + "kg", "steps deep"),
        ("kg" + "+1" * 500, "steps deep"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_named(formula, message):
    with pytest.raises(rb.RocError, match=message):
        cells(formula)


@pytest.fixture
def study(tmp_path):
    dice = np.random.default_rng(0)
    frame = pd.DataFrame({"kg": dice.normal(80, 15, 400).round(), "cm": dice.normal(170, 9, 400).round()})
    frame = frame.assign(age=dice.integers(10, 80, 400), site=dice.choice(list("ABC"), 400))
    frame["ill"] = np.where(frame["kg"] / (frame["cm"] / 100) ** 2 + dice.normal(0, 4, 400) > 28, "yes", "no")
    frame.to_csv(tmp_path / "study.csv", index=False)
    return frame, tmp_path / "study.csv"


PREPARED = ("--derive", "m = cm / 100", "--derive", "BMI = kg / m^2", "--derive", 'age = if(age >= 50, "old", "young")')
UNUSED = ("--ignore", "kg", "--ignore", "cm", "--ignore", "m", "--ignore", "site")


def test_a_saved_model_takes_raw_values_from_a_file_and_from_a_typed_case(study, roc_json, tmp_path):
    frame, path = study
    roc_json("learn", path, "--class", "ill", *PREPARED, *UNUSED, "--where", "kg > 60", "-o", tmp_path / "m.roc")
    model, kept = rb.load(tmp_path / "m.roc"), frame[frame["kg"] > 60]
    by_hand = pd.DataFrame(
        {"age": np.where(kept["age"] >= 50, "old", "young"), "BMI": kept["kg"] / (kept["cm"] / 100) ** 2}
    )
    expected = rb.predict(rb.learn(by_hand.assign(ill=kept["ill"]), "ill"), by_hand).probabilities
    assert np.allclose(rb.predict(model, path).probabilities, expected)
    assert [field.name for field in model.schema.fields] == ["age", "kg", "cm"]
    typed = [word for name in ("age", "kg", "cm") for word in ("--case", f"{name}={kept[name].iloc[0]}")]
    (case,) = roc_json("predict", tmp_path / "m.roc", *typed)["explanations"]
    assert case["probability"] == pytest.approx(expected[0])
    assert (
        "only from cases in which kg > 60" in roc_json("predict", tmp_path / "m.roc", "--case", "kg=55")["warnings"][0]
    )
    assert 'A formula needs "cm"' in " ".join(note.text for note in rb.predict(model, frame.drop(columns="cm")).notes)
    assert rb.update(model, path).census.cases == 2 * len(kept)


def test_held_out_rows_are_a_test_file_and_the_report_counts_each_filter(study, roc, roc_json, tmp_path):
    frame, path = study
    flags = ("--where", "age >= 18", "--where", "kg < 110", "--hold-out", 'site = "C"', *PREPARED[:4], "--baselines")
    outputs = ("--log", tmp_path / "log.txt", "--save-project", tmp_path / "p.rocp")
    found = roc_json("learn", path, "--class", "ill", *flags, *outputs)
    adults = frame[frame["age"] >= 18]
    kept = adults[adults["kg"] < 110].assign(
        m=lambda each: each["cm"] / 100, BMI=lambda each: each["kg"] / each["m"] ** 2
    )
    is_held = kept["site"] == "C"
    assert found["auc"] == pytest.approx(rb.predict(rb.learn(kept[~is_held], "ill"), kept[is_held]).quality.auc)
    log = (tmp_path / "log.txt").read_text("utf-8")
    counts = {"age >= 18": len(frame) - len(adults), "kg < 110": len(adults) - len(kept), 'site = "C"': is_held.sum()}
    assert all(f"{condition} {cases} " in " ".join(log.split()) for condition, cases in counts.items())
    command = next(line for line in log.splitlines() if line.strip().startswith("roc "))
    assert roc_json(*shlex.split(command)[1:])["auc"] == roc_json("run", tmp_path / "p.rocp")["auc"] == found["auc"]
    variables = rb.VariableOptions(derive={"m": "cm / 100", "BMI": "kg / m^2"}, where=flags[1:4:2], hold_out=flags[5])
    assert rb.validate_held_out(path, "ill", variables=variables).quality.auc == found["auc"]


def test_a_replaced_column_is_not_converted_twice_for_the_rival_models(study, roc_json):
    flags = ("learn", study[1], "--class", "ill", "--test", study[1], "--baselines", "--classifier", "weighted")
    plain, converted = (roc_json(*flags, *more)["baselines"] for more in ((), ("--derive", "kg = kg * 4")))
    assert [each["auc"] for each in converted] == pytest.approx([each["auc"] for each in plain], abs=1e-6)


def test_a_formula_follows_a_renamed_column_into_the_form(study):
    columns = {"kg": rb.ColumnOptions(name="weight"), "x": rb.ColumnOptions(name="double")}
    variables = rb.VariableOptions(columns=columns, derive={"x": "2 * weight"})
    session = Session(Choices(paths=(str(study[1]),), class_name="ill", variables=variables)).learned()
    assert [field.name for field in session.model.schema.fields] == ["weight", "cm", "age", "site"]
    typed = ask(session, Question(TypedCase({"weight": "90"}))).results[-1].cases
    assert np.allclose(typed.lower, rb.predict(session.model, pd.DataFrame({"kg": [90]})).lower)
    assert typed.matched.table.column("double").cells() == ["180"]


def test_what_is_derived_from_the_class_is_no_attribute_and_the_class_s_sources_are_named(study):
    variables = rb.VariableOptions(derive={"flag": "ill + 0", "twice": "flag * 2 + age"})
    assert rb.learn(study[0], "ill", variables=variables).attributes == ("kg", "cm", "age", "site")
    notes = rb.learn(study[0], "old", variables=rb.VariableOptions(derive={"old": "age > 60 or ill"})).notes
    assert any('same values as "age" and "ill"' in note.text and note.warning for note in notes)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--derive", "age = kg"), 'column "age" already'),
        (("--derive", "kg * 2"), "NAME = FORMULA"),
        (("--derive", "kg = kg * 2", "--derive", "kg = kg + 1"), "name of its own"),
        (("--where", "age > 200"), "No row"),
        (("--hold-out", "age > 0"), "every row"),
    ],
)
def test_useless_steps_are_refused(study, refusal, flags, message):
    assert message in refusal("learn", study[1], "--class", "ill", *flags)


def test_gaps_that_a_formula_makes_or_meets_are_told(study, describe):
    frame, path = study
    frame.assign(cm=frame["cm"].mask(frame.index < 7)).to_csv(path, index=False)
    warnings = " ".join(describe(path, "--derive", "x = log(age - 15)", "--where", "cm > 0")["warnings"])
    assert f"no result in {(frame['age'] <= 15).sum()} rows" in warnings
    assert "In 7 rows, a gap leaves it open" in warnings


def test_a_saved_formula_is_checked_as_it_is_loaded(study, tmp_path):
    rb.save(rb.learn(study[0], "ill", variables=rb.VariableOptions(derive={"x": "kg * 2"})), path := tmp_path / "m.roc")
    text = path.read_text("utf-8")
    assert json.loads(text)["model"]["schema"]["steps"][0]["formula"] == "kg * 2"
    for formula in ("cm * 2", "exec(kg)"):
        path.write_text(text.replace("kg * 2", formula), "utf-8")
        with pytest.raises(rb.RocError, match="formula"):
            rb.load(path)


def test_a_missing_code_is_for_the_raw_values_and_not_for_the_results(study, describe):
    found = describe(
        study[1], "--missing", "age=40", "--missing", 0, "--derive", "age = age + 20", "--derive", "x = kg * 0"
    )
    assert found["missing_entries"] == (study[0]["age"] == 40).sum()


def test_a_column_that_only_a_formula_reads_keeps_its_warnings(study, describe):
    frame, path = study
    frame.assign(age=frame["age"].mask(frame.index < 9, 999)).to_csv(path, index=False)
    assert '"999" may be a missing code' in describe(path, "--derive", "age = age / 10")["notes"]
    assert 'is "North", which it never was' in describe(path, "--where", 'site != "North"')["notes"]
    model = rb.learn(frame, "ill", variables=rb.VariableOptions(derive={"site": 'site = "A"', "age": "age > 65"}))
    notes = " ".join(note.text for note in rb.predict(model, frame.assign(site="Aa", age=999)).notes)
    assert all(words in notes for words in ('"site" holds "Aa"', '"age" is far outside'))


def test_a_labelled_column_is_not_compared_with_its_codes(study, refusal, tmp_path):
    frame = study[0].assign(sex=study[0].index % 2 + 1.0)
    pyreadstat.write_sav(frame, tmp_path / "s.sav", variable_value_labels={"sex": {1.0: "female", 2.0: "male"}})
    assert 'Write "male"' in refusal("describe", tmp_path / "s.sav", "--where", "sex != 2")


def test_a_new_file_s_dates_are_read_one_way_and_its_blank_column_is_worked_out():
    frame = pd.concat([STUDY] * 3).assign(seen="31/12/2020", y=list("ab") * 6)
    model = rb.learn(frame, "y", variables=rb.VariableOptions(derive={"stay": "days(born, seen)"}))
    new = pd.DataFrame({"born": ["03/04/2021"], "seen": ["03/14/2021"], "stay": [None]})
    assert rb.predict(model, new).matched.table.column("stay").cells() == ["10"]
