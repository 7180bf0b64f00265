import hashlib
import html
import json
import re
import shlex
import subprocess
import sys

import pandas as pd
import pytest

import robust_bayes as rb
from roc_resources import PARTS, PATIENTS

LEARN = ("learn", PATIENTS.training, "--class", "diagnosis")


def test_adult_from_learning_to_a_file_of_predictions(adult, roc_json, tmp_path):
    model, out = tmp_path / "adult.roc", tmp_path / "out.csv"
    learned = roc_json("learn", adult[0], "--class", "last", "-o", model, "--test", adult[1])
    predicted = roc_json("predict", model, adult[1], "-o", out)
    assert (learned["correct"], learned["decided"]) == (predicted["correct"], predicted["decided"]) == (12253, 14163)
    assert roc_json("predict", model, adult[1], "--rule", "weak")["correct"] == 13432
    answers, cases = pd.read_csv(out), pd.read_csv(adult[1])
    assert list(answers)[15:] == ["predicted", "lower(<=50K)", "upper(<=50K)", "lower(>50K)", "upper(>50K)"]
    assert answers[list(cases)].equals(cases)
    assert answers["predicted"].count() == 14163


def modules_loaded_by(*arguments):
    code = "import sys; from roc_cli.main import main; main(sys.argv[1:]); print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", code, *map(str, arguments)], text=True).split())


def test_learning_needs_none_of_the_heavy_libraries(tmp_path):
    loaded = modules_loaded_by(*LEARN, "--test", PATIENTS.new_cases, "--predictions", tmp_path / "p.csv")
    assert "pyarrow" in loaded
    assert not loaded & {"pandas", "matplotlib", "sklearn", "scipy", "PySide6", "chardet", "pyreadstat", "xlsxwriter"}


def test_without_a_class_column_there_is_no_accuracy(roc_json, write):
    found = roc_json(*LEARN, "--test", write("age,smoker / 70,yes / 30,no", "new.csv"))
    assert (found["cases"], "accuracy" in found) == (2, False)


def test_cases_to_predict_in_the_same_sheet(shared, roc_json, write):
    both = pd.concat([pd.read_csv(shared / f"wild/titanic_{part}.csv") for part in ("train", "test")])
    arguments = ("learn", write(both.to_csv(index=False).encode()), "--class", "Survived", "--classify-unlabelled")
    kept, dropped = roc_json(*arguments), roc_json(*arguments, "--drop-unlabelled")
    assert (kept["cases"], kept["decided"]) == (418, 0)
    assert any("Weak dominance always decides" in note and "418" in note for note in kept["notes"])
    assert (
        dropped["decided"]
        == rb.predict(rb.learn(shared / "wild/titanic_train.csv", 2), shared / "wild/titanic_test.csv").score.decided
    )


def test_several_files_and_updates_give_the_classifier_of_the_whole(roc_json, write, tmp_path):
    header, *lines = PATIENTS.training.read_text("utf-8").splitlines()
    parts = [write("\n".join([header, *lines[start : start + 400]]), f"{start}.csv") for start in (0, 400)]
    whole, joined, updated = (tmp_path / f"{name}.roc" for name in ("whole", "joined", "updated"))
    roc_json(*LEARN, "-o", whole)
    roc_json("learn", *parts, "--class", "last", "-o", joined)
    roc_json("update", whole, parts[0], "--reset", "-o", updated)
    assert roc_json("update", updated, parts[1], "-o", updated)["cases"] == 800
    assert whole.read_bytes() == joined.read_bytes()
    first, second = (json.loads(path.read_bytes())["model"] for path in (whole, updated))
    first["schema"]["summaries"] = second["schema"][
        "summaries"
    ]  # quantiles do not add up, so an update goes by its bins
    assert first == second


def test_a_detector_is_used_with_predict(roc_json, tmp_path):
    roc_json("one-class", "learn", PARTS.training, "--class", "status", "--target", "good", "-o", tmp_path / "d.roc")
    found = roc_json("predict", tmp_path / "d.roc", PARTS.new_cases, "-o", tmp_path / "out.csv")
    answers = pd.read_csv(tmp_path / "out.csv")
    assert found["accepted"] == (answers["predicted"] == "target").sum()
    assert min(found["tpr"], found["tnr"]) > 0.8
    assert answers["votes"].str.fullmatch("[0-5] of 5").all()


MANY_CHOICES = shlex.split(
    "--bins 4 --ignore sex --missing-at-random smoker --gap-as-state 'chest pain' --cut-points age=40,60.5 "
    "--missing glucose=5.5 --missing -200 --rename 'chest pain' mild severe --precision 3 --separator comma "
    "--class-prior ill=0.3 --class-prior healthy=0.7 --column-binning glucose=mdl"
)


@pytest.mark.parametrize(
    "arguments",
    [
        (
            *LEARN,
            *MANY_CHOICES,
            "--test",
            PATIENTS.new_cases,
            "--cost",
            "healthy",
            "ill",
            4,
            "--shortcuts",
            "--gap-costs",
        ),
        (*LEARN, "--case", "age=61", "--case", "smoker=no", "--threshold", 0.3),
        ("validate", PATIENTS.training, "--class", "last", "--tune", "--folds", 3, "--seed", 7, "--rule", "pairwise"),
        ("one-class", "learn", PARTS.training, "--paper", "--nu", 0.2, "--seed", 4, "--test", PARTS.new_cases),
        (
            "one-class",
            "compare",
            PARTS.training,
            "--class",
            "last",
            "--target",
            "good",
            "--repeats",
            1,
            "--folds",
            2,
            "--seed",
            5,
            "--missingness",
            0.2,
        ),
    ],
)
def test_the_logs_command_repeats_its_figures(roc, tmp_path, arguments):
    first, second = tmp_path / "first.txt", tmp_path / "second.txt"
    assert roc(*arguments, "--log", first).code == 0
    program, *repeated = shlex.split(first.read_text("utf-8").splitlines()[-1])
    assert (program, roc(*repeated, "--log", second).code) == ("roc", 0)
    assert re.sub("Written.*", "", first.read_text("utf-8")) == re.sub("Written.*", "", second.read_text("utf-8"))


def test_the_html_log_is_whole_in_itself_and_users_text_stays_text(roc, write, tmp_path):
    label = "<script>$10_$20"
    path = write(f"<b>a,y / x,{label} / z,q / ?,q / x,{label}" + f" / x,{label} / z,q" * 5, "it's data.csv")
    assert (
        roc(
            "learn", path, "--class", "y", "--test", path, "--missing-at-random", 1, "--log", tmp_path / "log.html"
        ).code
        == 0
    )
    page = (tmp_path / "log.html").read_text("utf-8")
    assert html.escape(label) in page
    assert not re.search("<script|<b>|https?:", page)
    assert page.count('src="data:image/png') == page.count("<img") == 7
    assert hashlib.sha256(path.read_bytes()).hexdigest() in page
    assert "assumed to be missing at random" in page
    assert shlex.split(html.unescape(re.findall("<code>(.*)</code>", page)[0]))[2] == str(path)


@pytest.mark.parametrize(("kind", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")])
def test_plots_are_saved(roc, tmp_path, kind, start):
    assert (
        roc(*LEARN, "--test", PATIENTS.new_cases, "--explain", 2, "--plots", tmp_path / "p", "--plot-format", kind).code
        == 0
    )
    assert [path.read_bytes()[: len(start)] for path in (tmp_path / "p").iterdir()] == [start] * 4


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("describe", "nowhere.csv"), "no file"),
        (("describe", "."), "folder"),
        (("describe", "nowhere*.csv"), "no file"),
        (("predict", "nowhere.roc", PATIENTS.new_cases), "no file"),
        (("learn", PATIENTS.training), "--class"),
        (("learn", PATIENTS.training, "--class", "nope"), 'no column "nope"'),
        ((*LEARN, "--bins", 0), "number of bins"),
        ((*LEARN, "--bins", "x"), "--bins"),
        ((*LEARN, "--precision", -1), "positive"),
        ((*LEARN, "--precision", "nan"), "positive"),
        ((*LEARN, "-o", "no/such/folder/m.roc"), "folder does not exist"),
        ((*LEARN, "--kind", "sex=continuous"), "no numbers"),
        ((*LEARN, "--settings", '{"costs": 1}'), "Expected `object`, got `int` - at `$.costs`"),
        ((*LEARN, "--test", PARTS.new_cases), "None of the variables"),
        ((*LEARN, "--test", PATIENTS.new_cases, "--explain", 999), "from 1 to 200"),
        ((*LEARN, "--test", PATIENTS.new_cases, "--cost", "a", "ill", 2), 'no class "a"'),
        (("one-class", "learn", PARTS.training, "--class", "status", "--target", "fine"), '"fine"'),
    ],
)
def test_what_the_user_can_mend_gets_one_message(refusal, arguments, cause):
    assert cause in refusal(*arguments)


def test_a_command_that_fails_replaces_no_model(refusal, write):
    earlier = write("earlier", "m.roc")
    assert "no file" in refusal(*LEARN, "-o", earlier, "--test", earlier.with_name("absent.csv"))
    assert earlier.read_text("utf-8") == "earlier\n"


@pytest.mark.parametrize(
    ("flag", "name", "cause"),
    [
        ("--log", "settings.txt", "never overwritten"),
        ("--log", "report.pdf", "not as .pdf"),
        ("--predictions", "m.roc", "not as .roc"),
        ("--predictions", "answers.tsv", "not as .tsv"),
    ],
)
def test_an_output_is_refused_a_name_that_belongs_to_something_else(refusal, write, flag, name, cause):
    settings = write("{}", "settings.txt")
    assert cause in refusal(
        *LEARN, "--test", PATIENTS.new_cases, "--settings", settings, flag, settings.with_name(name)
    )


def test_one_case_without_a_header_is_read_as_the_training_file_was(roc_json, write):
    training = write("y,n,p / n,y,q / y,y,p / n,n,q")
    assert roc_json("learn", training, "--class", "last", "--test", write("y,n,p", "one.csv"))["correct"] == 1


def test_scoring_the_training_file_is_warned_of(roc_json):
    assert "the training cases" in roc_json(*LEARN, "--test", PATIENTS.training)["warnings"][0]
    assert roc_json(*LEARN, "--test", PATIENTS.new_cases)["warnings"] == []


def test_costs_are_reported_as_a_mean_over_the_decided_cases(roc, roc_json):
    asked = (*LEARN, "--test", PATIENTS.new_cases, "--cost", "healthy", "ill", 5)
    found = roc_json(*asked)
    (_, false_alarms, _), (misses, _, _) = found["confusion"]
    assert f"Mean cost: {(false_alarms + 5 * misses) / found['decided']:.3g}" in roc(*asked).out


def test_an_outliers_oddest_value_is_named(roc, roc_json):
    learn = ("one-class", "learn", PARTS.training, "--class", "status", "--target", "good")
    case = ("--case", "length=120", "--case", "width=45", "--case", "mass=280")
    assert '"mass" is 280, below the normal range' in " ".join(roc(*learn, *case).out.split())
    assert (roc_json(*learn, *case)["predicted"], roc_json(*learn, *case[:4])["votes"]) == ("outlier", 5)


def test_a_logs_command_names_the_detector_even_beside_the_svms_options(roc, tmp_path):
    roc("one-class", "learn", PARTS.training, "--nu", 0.2, "--detector", "neighbours", "--log", tmp_path / "log.txt")
    assert "--detector neighbours --nu 0.2" in (tmp_path / "log.txt").read_text("utf-8")
