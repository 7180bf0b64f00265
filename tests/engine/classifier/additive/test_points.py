"""Selection of few attributes, the points score, and its printed card."""

import re

import docx
import numpy as np
import pandas as pd
import pytest

import robust_bayes as rb
from robust_bayes.reports import Grid
from robust_bayes.scorecards import model_in_full

POINTS = rb.ClassifierOptions(classifier="points")
ZERO_IS_A_GAP = dict.fromkeys(("plas", "pres", "skin", "insu", "mass"), rb.ColumnOptions(missing="0"))
NO_PREDICTORS = dict.fromkeys((3, 23, 25, 26, 27, 28), rb.ColumnOptions(kind="ignored"))
NINE_SETS = {
    "uci/hepatitis.data": (1, {}),
    "uci/horse-colic.data": (24, {"columns": NO_PREDICTORS}),
    "wild/chronic_kidney_disease_full.arff": ("last", {}),
    "uci/crx.data": ("last", {}),
    "arff/diabetes.arff": ("last", {"columns": ZERO_IS_A_GAP}),
    "wild/titanic_train.csv": ("Survived", {}),
    "arff/vote.arff": ("last", {}),
    "arff/credit-g.arff": ("last", {}),
    "wild/bank.csv": ("last", {"missing": "unknown"}),
}


def patients(seed, cases=900, gaps=0.1):
    """Age matters most, then the ward and the dose. The rest is noise."""
    dice = np.random.default_rng(seed)
    frame = pd.DataFrame({name: dice.normal(size=cases).round(2) for name in ("shoe", "hat", "dose")})
    frame["age"], frame["ward"] = dice.integers(20, 90, cases), dice.choice(["east", "west", "north"], cases)
    log_odds = (frame["age"] - 60) / 12 + 1.5 * (frame["ward"] == "east") + frame["dose"] * 0.7
    outcome = np.where(dice.logistic(size=cases) < log_odds, "ill", "well")
    return frame.mask(dice.random(frame.shape) < gaps).assign(y=outcome)


@pytest.fixture
def on_patients(tmp_path):
    patients(0).to_csv(tmp_path / "patients.csv", index=False)
    return tmp_path / "patients.csv", "--class", "y", "--positive", "ill", "--classifier"


def test_the_points_score_keeps_its_auc_on_nine_public_sets(shared):
    alike = {"options": POINTS, "reading": rb.ReadOptions(skip_bad_rows=True)}
    aucs = [
        rb.cross_validate(shared / name, column, variables=rb.VariableOptions(**more), **alike).quality.auc
        for name, (column, more) in NINE_SETS.items()
    ]
    assert np.mean(aucs) >= 0.87


def test_five_of_400_noise_attributes_validate_at_chance():
    options, aucs = rb.ClassifierOptions(classifier="weighted", most_attributes=5), []
    for seed in range(10):
        dice = np.random.default_rng(seed)
        noise = pd.DataFrame(dice.choice(["a", "b"], (120, 400))).add_prefix("x").assign(y=np.arange(120) % 2)
        aucs.append(rb.cross_validate(noise, "y", options=options).quality.auc)
    assert np.mean(aucs) == pytest.approx(0.5, abs=0.06)
    assert rb.predict(rb.learn(noise, "y", options=options), noise).quality.auc > 0.7  # what selection outside claims


@pytest.mark.parametrize("kind", ["weighted", "flexible", "points"])
def test_selection_takes_the_strongest_first_and_keeps_what_it_must(kind, tmp_path):
    few = rb.learn(patients(0), "y", options=rb.ClassifierOptions(classifier=kind, most_attributes=3))
    assert few.selected[0] == "age"
    assert set(few.selected) == {"age", "ward", "dose"}
    rb.save(few, tmp_path / "few.roc")
    loaded, new = rb.load(tmp_path / "few.roc"), patients(1, 50)
    assert loaded.selected == few.selected
    assert rb.predict(loaded, new).probabilities == pytest.approx(rb.predict(few, new).probabilities)
    assert not [note for note in rb.predict(few, new[["age", "ward", "dose"]]).notes if "hat" in note.text]
    forced = rb.ClassifierOptions(classifier=kind, most_attributes=2, always_use=("hat",))
    assert list(rb.learn(patients(0), "y", options=forced).selected) == ["hat", "age"]


def test_the_curve_marks_the_smallest_good_set(on_patients, roc_json):
    found = roc_json("validate", *on_patients, "weighted", "--fewest")
    fewest = found["fewest"]
    assert (fewest["attributes"], fewest["selected"][0]) == (3, "age")
    assert fewest["in_folds"] == dict.fromkeys(("age", "ward", "dose"), 5)
    two = roc_json("validate", *on_patients, "weighted", "--most-attributes", 2)
    assert [fewest["curve"][at]["auc"] for at in (1, -1)] == pytest.approx([two["auc"], found["auc"]])


def test_the_cost_of_points_is_against_the_flexible_classifier(on_patients, roc, roc_json):
    unrounded = roc_json("validate", *on_patients, "flexible")["auc"]
    points = roc_json("validate", *on_patients, "points")
    assert points["points_cost"]["auc_difference"] == pytest.approx(points["auc"] - unrounded)
    assert f"no rounding the AUC is {unrounded:.3f}" in " ".join(roc("validate", *on_patients, "points").out.split())


def read_card(path):
    """The lines of each predictor, and the printed risk of each total."""
    points, risks = (
        [[cell.text for cell in row.cells] for row in each.rows[1:]] for each in docx.Document(path).tables
    )
    lines, name = {}, None
    for title, value, own in (row[at : at + 3] for at in range(0, len(points[0]), 3) for row in points):
        if value:
            lines.setdefault(name := title or name, []).append((value, int(own)))
    spans = [re.split("–|\\s→\\s", cell) for row in risks for cell in row if cell]
    return lines, {total: risk for *ends, risk in spans for total in range(int(ends[0]), int(ends[-1]) + 1)}


def meets(value, words):
    if pd.isna(value):
        return words == "unknown"
    if isinstance(value, str):
        return value in re.split(", | or ", words)
    limits = dict(re.findall(r"(over|up to) (-?[\d.]+)", words.replace("−", "-")))
    return bool(limits) and float(limits.get("over", "-inf")) < value <= float(limits.get("up to", "inf"))


def test_adding_up_the_printed_card_gives_the_total_and_the_risk(tmp_path):
    score, cases = rb.learn(patients(0), "y", options=POINTS, positive="ill"), patients(1, 300, gaps=0.3)
    rb.save_score_card(score, tmp_path / "card.docx")
    lines, risks = read_card(tmp_path / "card.docx")
    answers = rb.to_frame(rb.predict(score, cases, deciding=rb.DecisionOptions(estimates=True)))
    for case, (_, answer) in zip(cases.to_dict("records"), answers.iterrows(), strict=True):
        met = [[own for words, own in lines[name] if meets(case[name], words)] for name in lines]
        assert all(len(each) == 1 for each in met)
        total = sum(each[0] for each in met)
        assert total == answer["points"]
        assert float(risks[total].strip("<>%")) == pytest.approx(
            100 * answer["probability(ill)"], abs=0.51 + (risks[total][0] in "<>") / 2
        )
        assert score.risk_by_points[total] == pytest.approx(answer["probability(ill)"])
    assert max(own for _, own in lines["age"]) == 10
    assert all(min(own for _, own in each) == 0 for each in lines.values())
    assert all(int(cut) == float(cut) for words, _ in lines["age"] for cut in re.findall(r"[\d.]+", words))


def test_the_card_has_a_line_for_the_total(tmp_path):
    rb.save_score_card(rb.learn(patients(0), "y", options=POINTS), tmp_path / "card.html")
    assert "Total: ___" in (tmp_path / "card.html").read_text("utf-8")


def test_typed_cut_points_stand_on_the_card():
    variables = rb.VariableOptions(columns={"age": rb.ColumnOptions(cut_points=(40, 65))})
    score = rb.learn(patients(0), "y", options=POINTS, variables=variables)
    assert len(score.points["age"]) == 4
    assert score.schema.attributes[0].cut_points == (40, 65)


def test_a_points_score_of_many_classes_is_one_against_the_rest(shared):
    score = rb.learn(shared / "arff/iris.arff", "last", options=POINTS, positive="Iris-virginica")
    assert len(score.classes) == 2
    assert "Iris-virginica" in score.classes
    answers = rb.predict(score, shared / "arff/iris.arff")
    assert answers.score.labelled == 150
    assert answers.quality.auc > 0.95


def test_a_threshold_with_many_classes_is_for_one_against_the_rest(shared):
    path, rule = shared / "arff/anneal.orig.arff", rb.DecisionOptions(threshold=0.3, positive="3")
    answers = rb.predict(
        rb.learn(path, "last", options=rb.ClassifierOptions(classifier="weighted")), path, deciding=rule
    )
    frame = rb.to_frame(answers)
    above, below = frame["lower(3)"] > 0.3, frame["upper(3)"] < 0.3
    assert above.any()
    assert below.any()
    assert ((frame["predicted"] == "3") == above).all()
    assert (answers.undecided == ~(above | below)).all()


def test_a_reader_can_work_out_a_flexible_risk_from_the_report():
    frame = patients(0, 3000)
    frame.loc[(frame["ward"] == "west") & (frame["dose"] < -0.3), "y"] = "ill"
    classifier = rb.learn(frame, "y", options=rb.ClassifierOptions(classifier="flexible"))
    assert classifier.scorecard.pairs
    how, *grids = model_in_full(classifier.scorecard, 0)
    cases = patients(1, 60, gaps=0)

    def number(text):
        return float(text.replace("−", "-"))

    def first_met(value, labels):
        if isinstance(value, str):
            return labels.index(value)
        return next(at for at, label in enumerate(labels) if label[0] == ">" or value <= number(label[2:]))

    def score_in(grid: Grid, case):
        values = [case[name] for name in grid.title.split(" for ")[1].split(" × ")]
        if len(values) == 2:
            row = grid.rows[first_met(values[0], [row[0] for row in grid.rows])]
            return number(row[1 + first_met(values[1], grid.header[1:])])
        lines = [row[at : at + 2] for at in range(0, len(grid.header), 2) for row in grid.rows if row[at]]
        return number(lines[first_met(values[0], [label for label, _ in lines])][1])

    start = number(re.match(r"Start at (\S+),", how.text)[1])
    sums = np.array([start + sum(score_in(grid, case) for grid in grids) for case in cases.to_dict("records")])
    assert 1 / (1 + np.exp(-sums)) == pytest.approx(rb.predict(classifier, cases).probabilities[:, 0], abs=0.005)


def test_the_command_line_writes_both_handouts_and_refuses_what_it_cannot(on_patients, roc, refusal, tmp_path):
    model, page, card = (tmp_path / name for name in ("score.roc", "page.html", "card.html"))
    assert "needs a points score" in refusal("learn", *on_patients, "weighted", "--score-card", card, "-o", model)
    assert not model.exists()
    assert "For a PDF" in refusal("learn", *on_patients, "points", "--score-card", tmp_path / "card.pdf")
    assert roc("learn", *on_patients, "points", "--threshold", 0.2, "--save-rule", "-o", model).code == 0
    assert "Say what to write" in refusal("export", model)
    assert roc("export", model, "--calculator", page, "--score-card", card, "--note", "Adults <only>").code == 0
    for text in (each.read_text(encoding="utf-8") for each in (page, card)):
        assert all(part in text for part in ("Adults &lt;only&gt;", "In a cross-validation on 900", "no approved"))
    assert re.search(r"\d+ points or more: Above the threshold of 20%", text)


def test_no_card_goes_up_and_down_on_monotone_truth():
    for seed in range(20):
        points = rb.learn(patients(seed, 600), "y", options=POINTS, positive="ill").points
        for name in {"age", "dose"} & points.keys():
            assert (np.diff(list(points[name].values())[:-1]) >= 0).all()


def test_a_clear_turn_stays_on_the_card():
    frame = patients(0, gaps=0)
    frame["y"] = np.where(np.random.default_rng(0).logistic(size=900) < 2 * frame["dose"] ** 2 - 2, "ill", "well")
    first, *middle, last, _ = rb.learn(frame, "y", options=POINTS, positive="ill").points["dose"].values()
    assert min(first, last) > min(middle) + 5


def test_points_go_to_the_nearest_whole_number():
    """The odds are 1/10, 15/7 and 10. In logs, b lies 6.65 tenths along."""
    sizes = {
        ("a", "ill"): 40,
        ("a", "well"): 400,
        ("b", "ill"): 150,
        ("b", "well"): 70,
        ("c", "ill"): 300,
        ("c", "well"): 30,
    }
    frame = pd.DataFrame([case for case, size in sizes.items() for _ in range(size)], columns=["x", "y"])
    score = rb.learn(frame, "y", options=POINTS, positive="ill")
    assert [score.points["x"][state] for state in "abc"] == [0, 7, 10]


def test_the_card_says_how_to_convert_a_column_that_a_formula_replaces(tmp_path):
    variables = rb.VariableOptions(derive={"age": "age / 10"})
    rb.save_score_card(rb.learn(patients(0), "y", options=POINTS, variables=variables), tmp_path / "card.html")
    text = (tmp_path / "card.html").read_text("utf-8")
    assert "Convert age first: put its recorded value into age / 10, and use the result" in text
    assert "age = age" not in text


@pytest.mark.parametrize("kind", ["flexible", "points"])
def test_selection_among_predictors_too_thin_to_use_gives_the_prevalence(kind):
    frame = pd.DataFrame({"a": list("xxxxyyzz"), "b": list("pqpqpqrr"), "y": ["no", "yes"] * 4})
    classifier = rb.learn(frame, "y", options=rb.ClassifierOptions(classifier=kind, most_attributes=1))
    assert rb.predict(classifier, frame).probabilities == pytest.approx(0.5, abs=0.01)
