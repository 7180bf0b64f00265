"""Step 6's few lines and tabs, the paper's plain screens, and what the report includes."""

import docx
import numpy as np
import pandas as pd
import pytest
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QTabBar

from roc_gui.pages.prediction.results import VIEWS
from roc_gui.widgets.card import Card
from roc_gui.widgets.checklist import Checklist
from roc_gui.widgets.notices import Notice
from roc_gui.widgets.plot_view import PlotView
from roc_resources import PATIENTS


def checks(user):
    """The checklist's lines, each after its mark."""
    labels = [each.text() for checklist in user.visible(Checklist) for each in checklist.findChildren(QLabel)]
    return [f"{mark} {labels[at + 1]}" for at, mark in enumerate(labels) if mark in ("✓", "?", "✗")]


def lacking(lines, *starts):
    return [start for start in starts if not any(line.startswith(start) for line in lines)]


def entries(user, name):
    box = user.named(name, QComboBox)
    return [box.itemText(at) for at in range(box.count())]


def tabs(user):
    (bar,) = user.visible(QTabBar)
    return [bar.tabText(at) for at in range(bar.count())]


@pytest.fixture
def noise(write):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(80, 3)).round(2), columns=["width", "height", "depth"])
    return write(frame.assign(outcome=random.choice(["kept", "returned"], 80)).to_csv(index=False).encode())


def test_good_data_gets_good_lines(user):
    user.open(PATIENTS.training)
    user.go_to(6)
    lines = checks(user)
    starts = (
        "✓ It tells the outcomes apart",
        "✓ Its chances",
        "✓ No usual model",
        "✓ It decides",
        "✓ Its 800 training cases",
    )
    assert (lacking(lines, *starts), len(lines)) == ([], len(starts)), lines


def test_noise_gets_bad_and_doubtful_lines(user, noise):
    user.open(noise)
    user.go_to(6)
    lines = checks(user)
    assert not lacking(lines, "✗ It does not clearly tell", "? These cases cannot tell", "✗ With only"), lines


@pytest.mark.parametrize("card", ["Flexible classifier", "As in the paper"])
def test_five_tabs_at_most_lead_to_every_view(example, card):
    example.click(card)
    example.go_to(6)
    example.click("Classify")
    example.tab("More")
    *first, last = tabs(example)
    assert (len(first) < 5, last) == (True, "More")
    assert sorted([*first, *entries(example, "More to see")]) == sorted(map(str, VIEWS.values()))


def test_the_papers_card_shows_accuracy_and_coverage_two_rules_and_nothing_of_ours(user):
    user.open(PATIENTS.training)
    user.click("As in the paper")
    user.go_to(6)
    result = user.page.result
    accuracy, coverage = result.answer.accuracy, result.answer.coverage
    first = user.named("Performance").blocks[0]
    assert first.text == f"By stochastic dominance, its accuracy is {accuracy:.2%}, with a coverage of {coverage:.2%}."
    assert first.text in user.text()
    assert entries(user, "Decide") == ["By stochastic dominance", "By weak dominance", "More rules…"]
    assert tabs(user) == ["Performance", "Cases", "One case", "More"]
    assert [word for word in ("AUC", "Sensitivity", "chances", "Logistic", "bias") if word in user.text()] == []
    assert (user.visible(PlotView), user.visible(Notice), checks(user)) == ([], [], [])


def test_an_offer_does_not_quietly_leave_the_paper_and_can_be_undone(user, adult):
    def figures():
        return user.page.result.cases.score.correct, user.page.result.cases.score.decided

    user.open(adult[0])
    user.click("As in the paper")
    (offer,) = (each for each in user.visible(Notice) if "99999" in each.accessibleName())
    user.click_on(offer.findChild(QAbstractButton))
    assert [each.text() for each in user.visible(Card) if each.isChecked()] == ["Changed from the paper"]
    user.go_to(6)
    user.with_file("Classify a file", adult[1])
    assert figures() != (12253, 14163)
    user.click("Undo those")
    assert figures() == (12253, 14163)
    assert "change the paper's figures" not in user.text()
    user.click_step(1)
    assert user.button("As in the paper").isChecked()


def test_a_saved_classifier_of_the_paper_is_not_called_changed(user, tmp_path):
    user.open(PATIENTS.training)
    user.click("As in the paper")
    user.go_to(7)
    user.with_file("Save the classifier", tmp_path / "paper.roc")
    user.click("Start again")
    if user.dialog:
        user.click("Discard")
    user.with_file("Open saved work", tmp_path / "paper.roc")
    user.with_file("Classify a file", PATIENTS.new_cases)
    assert "its accuracy is" in user.text()
    assert "change the paper's figures" not in user.text()


@pytest.mark.parametrize("is_clinical", [True, False])
def test_tripod_is_ticked_for_a_clinical_study_only(user, noise, is_clinical):
    user.open(PATIENTS.training if is_clinical else noise)
    user.go_to(7)
    user.click("Save a report")
    assert user.button("The TRIPOD+AI checklist").isChecked() == is_clinical
    user.click("Cancel")


def test_the_report_says_its_performance_paragraph_once(user, tmp_path):
    user.open(PATIENTS.training)
    user.go_to(7)
    user.with_file("Save a report", tmp_path / "report.docx")
    text = " ".join(each.text for each in docx.Document(tmp_path / "report.docx").paragraphs)
    parts = "its sensitivity for", "tells the outcomes apart", "Its chances of", "RoC's likeliest outcome is right"
    assert {part: text.count(part) for part in parts} == dict.fromkeys(parts, 1)
