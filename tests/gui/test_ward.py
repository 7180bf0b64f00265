"""Few predictors, the points score and the hand-outs, by the wizard's buttons."""

import docx
from PySide6.QtWidgets import QLineEdit

import robust_bayes as rb
from roc_resources import PATIENTS


def test_the_fewest_are_found_taken_and_asked_for(example):
    example.go_to(3)
    example.open_more()
    example.pick("Always use", "age")
    example.click("Find the fewest")
    example.click("Use these")
    example.go_to(6)
    model = example.session.model
    assert model.selected[0] == "age"
    assert len(model.selected) == example.session.choices.classifier.most_attributes < model.selected_from
    example.tab("One case")
    asked = {field.accessibleName() for field in example.visible(QLineEdit)}
    assert asked & {each.title for each in example.session.training.schema.attributes} <= set(model.selected)
    assert "glucose" in asked


def test_a_cut_point_is_moved_and_the_card_and_the_calculator_are_saved(example, tmp_path):
    example.go_to(3)
    example.click("Points")
    example.go_to(4)
    example.pick("Cut points of", "age")
    example.type("Cut points", "45; 62,5")
    example.go_to(7)
    example.type("A line about it", "For the chest clinic")
    for button, name in (("the score card", "card.docx"), ("the score card", "card.pdf"), ("a calculator", "c.html")):
        example.with_file(f"Save {button}", tmp_path / name)
    card = docx.Document(tmp_path / "card.docx")
    assert "over 45, up to 62.5" in [cell.text for row in card.tables[0].rows for cell in row.cells]
    assert (tmp_path / "card.pdf").read_bytes().count(b"/Type /Page\n") == 1
    for text in (" ".join(each.text for each in card.paragraphs), (tmp_path / "c.html").read_text(encoding="utf-8")):
        assert "For the chest clinic" in text
        assert "In a cross-validation" in text


def test_a_classifier_is_passed_on_and_updated_and_then_says_what_it_reveals(example, tmp_path):
    example.go_to(7)
    example.with_file("Save the classifier", tmp_path / "shared.roc")
    assert "as you would the data" not in example.text()
    example.click_step(3)
    example.open_more()
    example.click("Keep what an update needs")
    example.go_to(7)
    example.with_file("Save the classifier", tmp_path / "model.roc")
    assert "as you would the data" in example.text()

    example.click("Start again")
    example.with_file("Open saved work", tmp_path / "model.roc")
    example.click_step(1)
    example.with_file("Add cases", PATIENTS.new_cases)
    example.answer_file(tmp_path / "both.roc")
    assert example.session.choices.source.name == "both.roc"
    assert example.session.model.census.cases == rb.load(tmp_path / "model.roc").census.cases + 200
