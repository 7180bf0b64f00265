"""The report's dialog, the typed threshold, the step list and the system's colours."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from roc_gui import theme
from roc_resources import PARTS, PATIENTS


def test_the_report_tells_of_the_last_model_and_the_ticked_file_under_a_typed_threshold(example, tmp_path):
    (tmp_path / "other.csv").write_bytes(b"".join(PATIENTS.new_cases.read_bytes().splitlines(True)[:90]))
    example.go_to(6)
    example.click_step(3)
    example.click("Weighted")
    example.click_step(6)
    for file in (PATIENTS.new_cases, tmp_path / "other.csv"):
        example.with_file("Choose a file", file)
    example.tab("Threshold")
    example.type("Threshold (%)", "12,5")
    measures = example.page.result.answer.figures()
    found, cleared = measures["overall_sensitivity"], measures["overall_specificity"]
    assert f"Sensitivity {found:.0%}.  Specificity {cleared:.0%}." in example.text()
    example.go_to(7)
    example.click("Save a report")
    for tick in ("other.csv", PATIENTS.new_cases.name, "The model in full", "OK"):
        example.click(tick)
    example.answer_file(tmp_path / "report.html")
    text = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert all(f"{title}. At a threshold of 12.5%" in text for title in ("Cross-validation", PATIENTS.new_cases.name))
    assert all(words in text for words in ("other runs were tried", "Supplement: the model in full"))
    assert not any(words in text for words in ("other.csv", "kernel"))


def test_the_step_list_leads_on_only_when_there_is_something_to_learn(user):
    user.click_step(6)
    assert user.step == 1
    user.open(PATIENTS.training)
    user.go_to(2)
    user.click_step(6)
    assert (user.step, user.page.result is not None) == (6, True)
    user.click("Back")
    assert user.step == 5


def test_dark_follows_the_system_unless_the_user_chose_otherwise(user):
    def after(scheme):
        QApplication.styleHints().colorSchemeChanged.emit(scheme)
        user.settle()
        return theme.is_dark(QApplication.palette())

    assert (after(Qt.ColorScheme.Dark), after(Qt.ColorScheme.Light)) == (True, False)
    user.click("Dark")
    assert after(Qt.ColorScheme.Light)
    user.click("Light")
    assert (after(Qt.ColorScheme.Dark), after(Qt.ColorScheme.Light)) == (True, False)


def test_the_manuals_study_goes_from_the_raw_files_to_the_calculator(user, shared, tmp_path):
    user.open(shared / "survival" / "rotterdam.csv")
    user.click("Leave it out")
    user.go_to(2)
    user.pick("Outcome", "recur")
    user.click("Use as follow")
    assert user.dialog.problem.text == ""
    user.pick("Unit", "days")
    user.type("Call the event", "recurrence")
    user.click("Leave it out")
    user.go_to(6)
    user.tab("Threshold")
    user.type("Threshold (%)", "30")
    user.tab("Performance")
    user.with_file("Classify a file", shared / "survival" / "gbsg.csv")
    user.click("Match columns")
    for row, column in ((10, "status"), (11, "rfstime")):
        user.click_cell("Variables and their columns", row, 0)
        user.pick("Its column", column)
    for button in ("OK", "Put it in bands", "All ", "Learn again without"):
        user.click(button)
    assert "At a threshold of 30%" in user.text()
    user.click("Mend")
    user.pick("1 (81", "2")
    user.click("OK")
    user.go_to(7)
    user.with_file("Save a report", tmp_path / "report.html")
    user.with_file("Save a calculator", tmp_path / "calculator.html")
    report, calculator = ((tmp_path / name).read_text("utf-8") for name in ("report.html", "calculator.html"))
    assert "External validation on gbsg.csv. At a threshold of 30%" in report
    assert all("are too low" in text for text in (report, calculator))


def test_the_last_page_follows_a_rule_that_was_chosen_again(user):
    user.open(PATIENTS.training)
    user.click("As in the paper")
    user.go_to(6)
    first = user.named("Performance").blocks[0].text
    user.pick("Decide", "By weak")
    user.pick("Decide", "By stochastic")
    user.go_to(7)
    assert user.named("Summary").blocks[0].text == first
    assert first.startswith("By stochastic dominance, its accuracy is")


def test_a_tick_puts_the_odds_ratios_in_the_report(example, tmp_path):
    example.go_to(7)
    example.click("Save a report")
    example.click("Odds ratios")
    example.click("OK")
    example.answer_file(tmp_path / "report.html")
    assert "Odds ratios for" in (tmp_path / "report.html").read_text("utf-8")


def test_a_detectors_report_has_the_verdict_on_every_file(user, tmp_path):
    user.open(PARTS.training)
    user.click("One-class detector")
    user.go_to(6)
    for button, name in (("Classify a file", "monday.csv"), ("Choose a file", "tuesday.csv")):
        (tmp_path / name).write_bytes(PARTS.new_cases.read_bytes())
        user.with_file(button, tmp_path / name)
    user.go_to(7)
    user.with_file("Save a report", tmp_path / "report.html")
    text = (tmp_path / "report.html").read_text("utf-8")
    assert all(f" {name}.csv. The detector flags" in text for name in ("monday", "tuesday"))
