"""A paper's other questions, by buttons alone."""

import docx
import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox

from robust_bayes.reports import Chart
from roc_resources import PATIENTS
from studies import study, with_gaps


def test_ratios_table_one_a_score_added_value_and_sites_reach_the_report(user, tmp_path):
    frame = with_gaps(study()).drop(columns="weight")
    frame.assign(clinic=["north", "south", "west"] * 200).to_csv(tmp_path / "study.csv", index=False)
    user.open(tmp_path / "study.csv")
    user.go_to(6)
    user.tab("Comparisons")
    user.pick("Score to compare", "score")
    assert 'better than "score"' in user.text()
    user.pick("Added value of", "marker")
    assert 'Adding "marker" raises the AUC' in user.text()
    user.pick("Column of sites", "clinic")
    assert [each.name for each in user.session.training.schema.attributes] == ["age", "marker", "stage", "treated"]
    assert user.named("Added value of", QComboBox).currentText() == "marker"
    user.go_to(4)
    user.click("Odds ratios")
    assert "Adjusted for the others" in user.text()
    user.go_to(5)
    user.pick("Columns of Table 1", "score")
    user.click("With p")
    user.go_to(7)
    user.with_file("Save a report", tmp_path / "report.docx")
    document = docx.Document(tmp_path / "report.docx")
    text = "\n".join(each.text for each in document.paragraphs)
    parts = "Odds ratios for", "Against an existing score", 'Added value of "marker"', "left out in turn", "Riley"
    assert [part for part in parts if part not in text] == []
    table = next(each for each in document.tables if each.cell(0, 1).text == "All")
    assert (table.rows[0].cells[-1].text, "score" in [row.cells[0].text for row in table.rows]) == ("p", True)


def test_an_export_follows_the_tables_sort_and_filter_and_gives_reasons(example, tmp_path):
    example.go_to(6)
    example.pick("Try it on", "Cross")
    example.tab("Threshold")
    assert "The top 10% hold" in example.text()
    example.tab("Cases")
    example.pick("Show", "Wrong answers")
    example.click_cell("Cases", 0, 1)
    example.press(Qt.Key.Key_F4)
    shown = example.table("Cases").rows
    example.with_file("Export", tmp_path / "wrong.csv")
    frame = pd.read_csv(tmp_path / "wrong.csv")
    ids = pd.read_csv(PATIENTS.training)["patient id"][[shown.source_row(at) for at in range(shown.rowCount())]]
    assert frame["patient id"].tolist() == ids.tolist() != sorted(ids)
    assert frame["reason_1"].str.contains("the chance of ill").all()


def test_the_last_page_shows_the_curves_whether_or_not_the_gains_were_seen(example):
    example.go_to(6)
    example.pick("Try it on", "Cross")
    example.tab("Threshold")
    example.go_to(7)
    titles = [block.title for block in example.named("Summary").blocks if isinstance(block, Chart)]
    assert [title.split(" for ")[0] for title in titles] == ["Discrimination and calibration"]


def test_the_calculator_is_shown_and_worded_before_it_is_saved(example, tmp_path):
    example.go_to(7)
    example.click("Save a calculator")
    QTest.keyClicks(example.named("Outcome"), "diabetes")
    QTest.keyClicks(example.named("Advice if likely"), "See a doctor.")
    example.edit_cell("Fields and codes", 0, 1, "First question")
    assert all(part in example.text() for part in ("Diabetes: how likely?", "See a doctor.", "First question"))
    example.click("OK")
    example.answer_file(tmp_path / "page.html")
    assert all(part in (tmp_path / "page.html").read_text("utf-8") for part in ("See a doctor.", "First question"))
    example.with_file("Save a workbook", tmp_path / "model.xlsx")
    assert pd.read_excel(tmp_path / "model.xlsx", "About", engine="calamine").columns[0] == "Diabetes: how likely?"
