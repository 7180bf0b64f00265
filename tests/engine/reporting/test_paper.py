"""The report tells of one model under the rule in force, and the log keeps the rest."""

import re

import docx
import pytest

import robust_bayes as rb
from robust_bayes.choices import Choices, Question
from robust_bayes.evaluation import rarer_of_two
from robust_bayes.phrases import with_interval
from robust_bayes.session import SUPPLEMENTS, Session, analyse, ask, write_report
from roc_resources import PARTS, PATIENTS

STUDY = PATIENTS.training, "--class", "diagnosis", "--classifier", "weighted"
RULE = "--threshold", 0.075, "--positive", "ill"


def tables_of(path):
    return [[[cell.text for cell in row.cells] for row in table.rows] for table in docx.Document(path).tables]


def test_the_rule_leads_the_verdict_the_summary_and_the_methods(roc_json, tmp_path):
    found = roc_json("validate", *STUDY, *RULE, "--baselines", "--report", tmp_path / "report.docx")
    lead = (
        f'At a threshold of 7.5%, its sensitivity for "ill" is {found["overall_sensitivity"]:.0%} and its specificity '
    )
    assert found["verdict"].startswith(f"{lead}{found['overall_specificity']:.0%}")
    paragraphs = [each.text for each in docx.Document(tmp_path / "report.docx").paragraphs]
    assert paragraphs[paragraphs.index("How well") + 1].startswith(f"Cross-validation. {lead}")
    assert 'as "ill" if that risk was above 7.5%' in paragraphs[paragraphs.index("Methods") + 1]
    assert not [text for text in paragraphs if "likeliest outcome is right" in text]
    assert 0.075 not in [row["threshold"] for row in roc_json("validate", *STUDY, *RULE, "--thresholds")["thresholds"]]


@pytest.mark.parametrize("names", [("compare", "added_value"), ("added_value", "compare")])
def test_findings_that_are_worked_out_again_for_the_rule_keep_their_order(names, tmp_path):
    choices = Choices(paths=(str(PATIENTS.training),), class_name="diagnosis", compare=("age",), added_value=("sex",))
    session = ask(Session(choices), Question(rb.FoldOptions(folds=2)))
    for name in names:
        session = analyse(session, session.results[-1], name)
    write_report(session, tmp_path / "report.txt", rb.DecisionOptions(threshold=0.2), supplements=["details"])
    details = (tmp_path / "report.txt").read_text(encoding="utf-8").split("Supplement: every measure")[1]
    assert (details.index('"age"') < details.index('"sex"')) == (names[0] == "compare")


def test_net_benefit_follows_from_its_row_and_no_two_rows_share_a_label(roc, tmp_path):
    every = [word for part in SUPPLEMENTS for word in ("--supplement", part)]
    assert roc("validate", *STUDY, *RULE, "--baselines", "--report", tmp_path / "report.docx", *every).code == 0
    tables = tables_of(tmp_path / "report.docx")
    _, *rows = next(table for table in tables if "Net benefit" in table[0])
    assert "7.5%" in [row[0] for row in rows]
    assert any(row[-1] != "0" for row in rows)
    for threshold, *counts, benefit, _ in rows:
        share, (hits, _, alarms, _) = float(threshold[:-1]) / 100, map(int, counts)
        by_hand = (hits - alarms * share / (1 - share)) / sum(map(int, counts))
        assert float(benefit.replace("−", "-")) == pytest.approx(by_hand, abs=5e-4)
    for table in tables:
        heading, labels = "", []
        for label, *_ in table[1:]:
            heading = heading if label.startswith("\N{EM SPACE}") else label
            labels.append((heading, label))
        assert len(set(labels)) == len(labels), table


def test_the_report_has_the_chosen_validations_and_the_log_has_all(roc, tmp_path):
    project, botched = tmp_path / "study.rocp", tmp_path / "botched.csv"
    botched.write_text(PATIENTS.new_cases.read_text().replace("ill", "healthy", 30))
    roc("learn", *STUDY, *RULE, "--test", botched, "--save-project", project)

    def written(save, **more):
        save(project, tmp_path / "out.txt", **more)
        return " ".join((tmp_path / "out.txt").read_text(encoding="utf-8").split())

    assert "botched.csv" in written(rb.save_log)
    assert "External validation on botched.csv" in written(rb.save_report)
    text = written(rb.save_report, external=[PATIENTS.new_cases], supplement=[])
    assert "botched" not in text
    assert "TRIPOD" not in text
    assert f"External validation on {PATIENTS.new_cases.name}. At a threshold of 7.5%" in text
    assert "1 other run was tried" in text
    with pytest.raises(rb.RocError, match="is the training file"):
        written(rb.save_report, external=[PATIENTS.training])
    with pytest.raises(rb.RocError, match="no supplement"):
        written(rb.save_report, supplement=["everything"])


def test_the_checklist_has_every_item_and_knows_what_the_report_holds(roc, tmp_path):
    def checklist(*more):
        roc("learn", *STUDY, "--report", tmp_path / "report.docx", "--supplement", "checklist", *more)
        return {
            row[0]: row[1] for table in tables_of(tmp_path / "report.docx") for row in table if table[0][0] == "Item"
        }

    items = checklist()
    assert {int(number) for item in items for number in re.findall(r"\d+", item)} == set(range(1, 28))
    assert (items["22 The full model"], checklist("--supplement", "model")["22 The full model"]) == ("–", "Supplement")


def test_a_saved_classifier_and_a_detector_have_reports_too(roc, tmp_path):
    report, model = tmp_path / "report.txt", tmp_path / "model.roc"
    roc("learn", *STUDY, *RULE, "-o", model, "--save-rule")
    assert roc("predict", model, PATIENTS.new_cases, "--report", report).code == 0
    assert "At a threshold of 7.5%" in " ".join(report.read_text(encoding="utf-8").split())
    flags = "--class", "status", "--target", "good", "--test", PARTS.new_cases, "--report", report
    assert roc("one-class", "learn", PARTS.training, *flags).code == 0
    assert "Outliers caught" in report.read_text(encoding="utf-8")
    assert "TPR" not in report.read_text(encoding="utf-8")


def test_an_outcome_of_0_and_1_goes_by_its_name(roc_json, write):
    path = write(" / ".join(["x,CHD", *(f"{at % 7}.5,{int(at % 7 + at // 20 > 5)}" for at in range(120))]))
    verdict = roc_json("validate", path, "--class", "CHD")["verdict"]
    assert "sensitivity for CHD = 1" in verdict
    assert not re.search('"[01]"', verdict)


def test_a_figure_has_no_signed_zero_and_no_interval_whose_ends_print_alike():
    assert with_interval(-0.0001, (-0.0002, 0.0001), "+.3f") == "0.000"
    assert with_interval(-0.0001, (-0.002, 0.001)) == "0.000 (−0.002 to 0.001)"


def test_the_wizards_class_of_interest_is_not_the_negation():
    assert rarer_of_two(("ckd", "notckd"), [250, 150]) == 0
    assert rarer_of_two(("no relapse", "relapse"), [10, 90]) == 1
    assert rarer_of_two(("north", "south"), [10, 90]) == 0


def test_weighted_outcomes_have_the_same_totals_at_every_threshold(roc_json):
    rows = roc_json("validate", *STUDY, "--weight", "age", "--thresholds")["thresholds"]
    for keys in (("found", "missed", "positives_referred"), ("false_alarms", "cleared", "negatives_referred")):
        assert len({sum(row[key] for key in keys) for row in rows}) == 1
        assert min(row[key] for row in rows for key in keys) >= 0


def test_one_long_question_does_not_squeeze_the_figures_of_a_table(roc, write, tmp_path):
    path = write(
        " / ".join([f"{'Would you play? ' * 20},y", *(f"{'ab'[at % 5 < 2]},{'pq'[at % 5 < 3]}" for at in range(60))])
    )
    roc("validate", path, "--class", "y", "--report", tmp_path / "report.docx")
    (table,) = (each for each in docx.Document(tmp_path / "report.docx").tables if each.cell(0, 1).text == "All")
    for column in list(table.columns)[1:]:  # room for its longest figure on one line, and the padding
        assert column.width.inches > 0.07 * max(len(cell.text) for cell in column.cells) + 0.15


def test_a_negation_in_one_word_is_not_the_class_of_interest(roc_json, write):
    path = write(("x,y\n" + "".join(f"{at % 3},{'ckd' if at % 2 else 'notckd'}\n" for at in range(60))).encode())
    assert roc_json("validate", path, "--class", "y")["positive"] == "ckd"
