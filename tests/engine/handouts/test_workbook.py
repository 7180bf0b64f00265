"""The workbook, worked out by LibreOffice: it answers as the engine does."""

import os
import re
import shutil
import subprocess

import numpy as np
import openpyxl
import pandas as pd
import pytest

import robust_bayes as rb
from wards import CLASSIFIERS, FIELDS, patients, with_every_function

HALF_A_POINT = 0.005
IN_EXCEL_2016 = {
    *("ABS", "AND", "AVERAGE", "COUNTA", "EXACT", "EXP", "IF", "IFERROR", "INDEX", "INT", "ISERROR", "ISNUMBER"),
    *(
        "ISTEXT",
        "DATE",
        "LEFT",
        "LN",
        "LOWER",
        "MATCH",
        "MAX",
        "MID",
        "MIN",
        "MOD",
        "N",
        "NA",
        "NOT",
        "OR",
        "PI",
        "POWER",
        "ROUND",
        "ROW",
    ),
    *("SQRT", "SUMPRODUCT", "TRIM", "VALUE"),
}


@pytest.fixture
def worked_out(tmp_path):
    """Pastes cases into a classifier's workbook, and returns its first sheet as LibreOffice works it out."""
    if not (program := shutil.which("soffice")):
        pytest.fail("LibreOffice is not installed") if os.environ.get("CI") else pytest.skip(
            "LibreOffice is not installed"
        )

    def worked_out(classifier, cases):
        rb.save_workbook(classifier, path := tmp_path / "model.xlsx")
        book = openpyxl.load_workbook(path)
        formulas = " ".join(
            getattr(cell.value, "text", str(cell.value)) for sheet in ("Cases", "Work") for cell in book[sheet][2]
        )
        assert set(re.findall(r"([A-Z.]+)\(", re.sub('"[^"]*"', "", formulas))) <= IN_EXCEL_2016
        assert all(cell.data_type != "f" for sheet in ("Model", "About") for row in book[sheet] for cell in row)
        sheet = book.worksheets[0]
        for heading in sheet[1][2:]:
            heading.value = None
        for column, name in enumerate(cases, 3):
            for row, value in enumerate([name, *cases[name]], 1):
                cell = sheet.cell(row, column, None if pd.isna(value) else value)
                cell.data_type = "s" if isinstance(value, str) else cell.data_type
        for name in ("Cases", "Work"):
            book[name].delete_rows(len(cases) + 3, 1000)  # to spare the time
        book.save(path)
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        subprocess.run(
            [program, profile, "--headless", "--convert-to", "ods", "--outdir", tmp_path, path],
            check=True,
            capture_output=True,
        )
        return pd.read_excel(tmp_path / "model.ods", engine="calamine").reindex(range(len(cases)))

    return worked_out


def as_pasted(cases):
    typed = {name: pd.to_numeric(cases[name]) for name in ("age", "weight", "height", "grade", "dose")}
    return cases.assign(**typed, seen=pd.to_datetime(cases["seen"]))


@pytest.mark.parametrize("name", ["weighted", "flexible", "flexible, three", "points", "every function"])
def test_it_agrees_with_the_engine(name, worked_out):
    classifier = with_every_function() if name == "every function" else CLASSIFIERS[name]()[0]
    classifier = rb.with_rule(classifier, rb.DecisionOptions(positive="well"))
    assert bool(classifier.scorecard.pairs) == name.startswith("flexible")
    cases = patients(1, 300, gaps=0.2)[FIELDS]
    expected = rb.predict(classifier, cases).probabilities[:, classifier.classes.index("well")]
    found = worked_out(classifier, as_pasted(cases))["probability"].to_numpy(float)
    assert np.abs(found - expected).max() < HALF_A_POINT


def test_dates_may_be_pasted_without_marks(worked_out):
    classifier = rb.with_rule(with_every_function(), rb.DecisionOptions(positive="well"))
    cases = patients(1, 40, gaps=0)[FIELDS]
    expected = rb.predict(classifier, cases).probabilities[:, classifier.classes.index("well")]
    pasted = as_pasted(cases).assign(seen=pd.to_datetime(cases["seen"]).dt.strftime("%Y%m%d").astype(float))
    assert np.abs(worked_out(classifier, pasted)["probability"].to_numpy(float) - expected).max() < HALF_A_POINT


def test_texts_stay_text_and_a_slip_is_named(worked_out):
    dice = np.random.default_rng(0)
    frame = pd.DataFrame({"=kind": dice.choice(["=A1", "a*", "abc", "1"], 800), "age": dice.integers(18, 90, 800)})
    frame["y"] = np.where(
        dice.logistic(size=800) < frame.age / 20 - 3 + 2 * (frame["=kind"] == "=A1") - (frame["=kind"] == "1"),
        "yes",
        "no",
    )
    variables = rb.VariableOptions(where=["age >= 20"], missing=["999"])
    classifier = rb.learn(frame, "y", variables=variables, options=rb.ClassifierOptions(classifier="flexible"))
    kinds = ["=A1", "a*", " ABC ", 1, "?", "new", "abc", "abc", "abc", "abc", "abc"]
    cases = pd.DataFrame({"=kind": kinds, "age": [50, "50", ">60", 70, 40, 40, 400, 999, "old", 19, -58]})
    found = worked_out(classifier, cases)
    expected = rb.predict(classifier, cases[:7].astype(str)).probabilities[:, 1]
    assert np.abs(found["probability"][:7].to_numpy(float) - expected).max() < HALF_A_POINT
    assert found["probability"][7:].isna().tolist() == [False, True, True, True]
    assert found["check"].fillna("").tolist()[4:10] == [
        "",
        "=kind is rare or new",
        "age is far outside the training range",
        "",
        "cannot read age",
        "only for age >= 20",
    ]


def test_columns_are_found_by_their_headings_and_a_lost_one_is_named(worked_out):
    frame = patients(0, 600)[["age", "dose", "y"]].rename(columns={"age": "a*?"})
    classifier = rb.learn(frame, "y", options=rb.ClassifierOptions(classifier="flexible"), positive="ill")
    cases = pd.DataFrame({"abc": [1, None, 3], "dose": [0.5, None, -1], "a*?": [30, None, 80]})
    expected = rb.predict(classifier, cases.dropna()).probabilities[:, classifier.classes.index("ill")]
    found = worked_out(rb.with_rule(classifier, rb.DecisionOptions(positive="ill")), cases)["probability"]
    assert found.dropna().to_dict() == pytest.approx({0: expected[0], 2: expected[1]}, abs=HALF_A_POINT)
    lacking = worked_out(classifier, cases.drop(columns="a*?"))
    assert (lacking["probability"].isna().all(), lacking["check"][0]) == (True, "no column a*?")


def test_a_formula_that_it_cannot_work_out_is_named(tmp_path):
    frame = patients(0, 300, gaps=0)[["seen", "y"]]
    frame["seen"] = np.where(frame["y"] == "ill", "2020-01-01", "2020-02-01")
    columns = {"seen": rb.ColumnOptions(kind="ignored"), "due": rb.ColumnOptions(kind="nominal")}
    classifier = rb.learn(frame, "y", variables=rb.VariableOptions(derive={"due": "seen + 7"}, columns=columns))
    with pytest.raises(rb.RocError, match=r'cannot work out "seen \+ 7"'):
        rb.save_workbook(classifier, tmp_path / "model.xlsx")


def test_a_predictor_whose_points_round_to_nothing_is_left_out(worked_out):
    dice = np.random.default_rng(2)
    strong, weak, coin = dice.normal(size=4000), dice.normal(size=4000), dice.random(4000) < 0.5
    frame = pd.DataFrame({"strong": strong.round(1), "weak": weak.round(1), "coin": np.where(coin, "heads", "tails")})
    frame["y"] = np.where(5 * strong + 0.25 * weak + 0.4 * coin + dice.logistic(size=4000) > 0, "ill", "well")
    frame = frame.mask((dice.random(frame.shape) < 0.05) & [True, True, True, False])
    score = rb.learn(frame, "y", options=rb.ClassifierOptions(classifier="points"), positive="ill")
    assert [points.max() for points in score.scorecard.points.by_effect] == [10, 1, 0]
    expected = rb.predict(score, frame[:40]).probabilities[:, score.classes.index("ill")]
    assert worked_out(score, frame[:40])["probability"].tolist() == pytest.approx(expected, abs=HALF_A_POINT)
