"""A paper's other questions, by buttons alone."""

import docx
from PySide6.QtWidgets import QComboBox

from studies import study, with_gaps


def test_ratios_table_one_a_score_added_value_and_sites_reach_the_report(user, tmp_path):
    frame = with_gaps(study()).drop(columns="weight")
    frame.assign(clinic=["north", "south", "west"] * 200).to_csv(tmp_path / "study.csv", index=False)
    user.open(tmp_path / "study.csv")
    user.go_to(6)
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
