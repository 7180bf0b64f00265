"""A project gives back the work that was saved in it, and a bad one is refused by name."""

import gzip
import io
import json
import os
import random
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pandas as pd
import pytest

import robust_bayes as rb
from robust_bayes import limits
from robust_bayes.choices import CaseFile, Choices, Experiment, Question, Screening, TypedCase, Unlabelled
from robust_bayes.progress import silent
from robust_bayes.reports import as_html
from robust_bayes.session import (
    Project,
    Session,
    analyse,
    ask,
    keeping_history,
    open_project,
    renamed,
    reopened,
    save_project,
)
from robust_bayes.session.analyses import for_a_report
from robust_bayes.session.other_data import ignoring
from robust_bayes.session.questions import caught_up
from robust_bayes.session.reporting.log import log_blocks
from robust_bayes.session.runs import runs_grid
from roc_resources import format_samples

KEPT = Path(__file__).parents[2] / "compatibility"
TWO = ["--class", "ill", "--ignore", "stage"]


@pytest.fixture
def work(tmp_path, monkeypatch):
    """A folder with data in it, which is the current one."""
    (tmp_path / "work").mkdir()
    for name in ("training.csv", "new.csv", "v2-weighted.roc"):
        shutil.copy(KEPT / name, tmp_path / "work")
    monkeypatch.chdir(tmp_path / "work")
    return tmp_path / "work"


@pytest.fixture
def project(work, roc_json):
    roc_json("validate", "training.csv", *TWO, "--save-project", "p.rocp")
    return work / "p.rocp"


def random_choices(dice, work):
    def some(**options):
        return {name: dice.choice(values) for name, values in options.items() if dice.random() < 0.5}

    columns = {
        "age": some(cut_points=[(45, 60.5)], label=["Âge <b>"], unit=["years"], missing=[("50",)]),
        "site": some(renames=[{"west": "south"}], order=[("north",)], gaps=["state", "random"], name=["place"]),
        "stage": {"kind": "ignored"},
    }
    variables = rb.VariableOptions(
        columns={name: rb.ColumnOptions(**own) for name, own in columns.items()},
        **some(bins=[3, 6], binning=["mdl", "equal-frequency"], ordinal_max=[2, 12], missing=[("0",)]),
    )
    shared = {"paths": (str(work / "training.csv"),), "class_name": "ill", "variables": variables}
    shared |= some(reading=[rb.ReadOptions(separator=",", header=True)], note=["A line"])
    return shared, some


def random_step(dice, branch, work):
    """Choices, a question and the follow-ups to it."""
    shared, some = random_choices(dice, work)
    subjects = [CaseFile(str(work / "new.csv"), missing={"age": ("61",)}), TypedCase({"age": "61", "smoker": "yes"})]
    if branch == "detector":
        options = rb.DetectorOptions(
            imputations=2, **some(imputation=["mean", "em"], detector=["svm"], seed=[3], acceptance=[0.8])
        )
        folds = rb.ExperimentOptions(folds=2, repeats=1, missingness=(0.1,))
        subject = dice.choice([*subjects, Screening(), Experiment(folds, dice.random() < 0.3, 1)])
        period = some(reference_until=["120"])
        return Choices(branch=branch, target="no", detector=options, **period, **shared), Question(subject), []
    weighted = rb.ClassifierOptions(classifier="weighted", **some(caution=[0.3], gaps_as_evidence=[True]))
    priors = rb.Priors(**some(precision=[1.5], classes=[{"no": 0.7, "yes": 0.3}]))
    rule = dice.choice([{}, {"rule": "weak"}, {"threshold": 0.25}, {"costs": {"no": {"yes": 4}}}])
    deciding = rb.DecisionOptions(**rule, **some(positive=["no", "yes"], gap_bias=[2], pending=[True]))
    subject = dice.choice([*subjects, Unlabelled(), rb.FoldOptions(folds=3, **some(repeats=[2], seed=[9]))])
    further = (
        [] if isinstance(subject, TypedCase | Unlabelled) else dice.sample(["curves", "gap_costs", "shortcuts"], 2)
    )
    choices = Choices(priors=priors, **some(classifier=[weighted], drop_unlabelled=[True], tune=[False]), **shared)
    return choices, Question(subject, deciding), further


def report_of(session):
    """The log as a web page, with each chart's data in place of its picture."""
    blocks = log_blocks(for_a_report(caught_up(session, silent), silent))
    return re.sub(r"Written [-\d: ]+", "", as_html("", blocks, lambda chart: repr(chart).encode(), silent))


@pytest.mark.parametrize("branch", ["classifier", "detector"])
@pytest.mark.parametrize("seed", range(8 if os.environ.get("CI") else 2))
def test_random_choices_give_the_same_report_after_saving_and_opening(seed, branch, work, tmp_path, monkeypatch):
    dice, session = random.Random(seed), None
    for _ in range(4):
        choices, question, further = random_step(dice, branch, work)
        choices = session.choices if session and dice.random() < 0.4 else choices
        before = session or Session(choices, logged=True)
        session = ask(before.choosing(choices.asking(question)).learned(), question)
        for name in further:
            session = analyse(session, session.results[-1], name)
        session = keeping_history(before, session)
    session = renamed(session, session.runs[0], "First & best") if session.runs else session
    holds_data, expected = seed % 4 > 0, report_of(session)
    save_project(Project(session, holds_data), tmp_path / "p.rocp")
    monkeypatch.chdir(tmp_path)
    if holds_data:
        shutil.rmtree(work)
    save_project(open_project(tmp_path / "p.rocp"), tmp_path / "again.rocp")  # with nothing worked out in between
    opened = reopened(tmp_path / "again.rocp")
    assert (opened.session.choices, opened.notes) == (session.choices, ())
    assert report_of(opened.session) == expected


NORMAL = "training.csv --class ill --target no --ignore stage --imputations 2"


@pytest.mark.parametrize(
    "command",
    [
        "learn training.csv --class ill --ignore stage --statistics",
        "learn training.csv new.csv --class stage --classifier weighted --test new.csv --explain 2 --curves --pending",
        "learn training.csv --class ill --case age=61 --threshold 0.2",
        "validate training.csv --class ill --ignore stage --folds 3 --repeats 2 --seed 4 --gap-costs --tune",
        "predict v2-weighted.roc new.csv --rule weak --explain 1",
        f"one-class learn {NORMAL} --screen --explain 3",
        f"one-class compare {NORMAL} --folds 2 --repeats 1 --missingness 0.2 --workers 1",
    ],
)
def test_roc_run_prints_the_json_of_the_command_without_its_files(command, work, roc_json):
    expected = roc_json(*command.split(), "--save-project", "p.rocp")
    assert expected == roc_json(*command.split())
    for path in (*work.glob("*.csv"), *work.glob("*.roc")):
        path.unlink()
    assert roc_json("run", "p.rocp") == expected


@pytest.mark.parametrize("sample", [*format_samples(), "folder"], ids=lambda each: getattr(each, "name", each))
def test_every_format_is_held_with_the_files_that_it_needs(sample, tmp_path, roc_json):
    shutil.copytree(format_samples()[0].parent, data := tmp_path / "data")
    if sample == "folder":
        pd.read_parquet(data / "sample.parquet").to_parquet(data / "parts", partition_cols=["class"])
    path = data / getattr(sample, "name", "parts")
    expected = roc_json("learn", path, "--class", "class", "--save-project", tmp_path / "p.rocp")
    shutil.rmtree(data)
    assert roc_json("run", tmp_path / "p.rocp") == expected


def test_next_months_export_goes_through_the_same_choices_and_is_one_more_run(project, roc, roc_json):
    expected = roc_json("validate", "new.csv", *TWO)
    assert roc_json("run", project, "--data", "new.csv", "--save-project", project, "--name-run", "May") == expected
    runs = roc_json("run", project, "--runs")["runs"]
    assert [(each["name"], each["files"][0]["name"]) for each in runs] == [
        ("Run 1", "training.csv"),
        ("May", "new.csv"),
    ]
    assert "What differed" in roc("run", project, "--runs").out


def test_a_file_that_was_exported_again_under_its_old_name_is_read_anew(project, roc_json):
    shutil.copy("new.csv", "training.csv")
    assert roc_json("run", project)["cases"] > roc_json("run", project, "--data", "training.csv")["cases"]


def test_a_linked_file_is_found_beside_its_project_and_a_change_is_noticed(work, roc_json, refusal, tmp_path):
    expected = roc_json("validate", "training.csv", *TWO, "--save-project", "p.rocp", "--link-data")
    assert zipfile.ZipFile("p.rocp").namelist() == ["project.json"]
    moved = shutil.copytree(work, tmp_path / "moved")
    (work / "training.csv").unlink()
    assert roc_json("run", moved / "p.rocp") == expected
    shutil.copy("new.csv", moved / "training.csv")
    assert "training.csv has changed" in roc_json("run", moved / "p.rocp")["warnings"][0]
    assert re.search("training.csv, which is not there.*--data", refusal("run", "p.rocp"))


def test_a_file_that_changed_after_it_was_read_is_not_passed_off_as_the_one_that_was(work):
    session = Session(Choices(paths=("training.csv",), class_name="ill"), logged=True).learned()
    shutil.copy("new.csv", "training.csv")
    assert "changed after being read" in save_project(Project(session), work / "p.rocp").notes[0].text


def test_a_run_is_restored_by_its_name_or_its_number(work, roc_json, refusal):
    choices = Choices(paths=("training.csv",), class_name="ill")
    first = ask(Session(choices, logged=True), Question(rb.FoldOptions(folds=3)))
    second = ask(first.choose(drop_unlabelled=True), Question(rb.FoldOptions(), rb.DecisionOptions(rule="weak")))
    save_project(Project(renamed(second, second.runs[0], "Plain")), work / "p.rocp")
    expected = roc_json("validate", "training.csv", "--class", "ill", "--folds", 3)
    assert roc_json("run", "p.rocp", "--run", "plain") == roc_json("run", "p.rocp", "--run", 1) == expected
    assert roc_json("run", "p.rocp")["coverage"] == 1
    assert '"Plain" and "Run 2"' in refusal("run", "p.rocp", "--run", "best")


def test_a_run_says_in_plain_words_what_changed(work):
    cases = pd.read_csv("training.csv")
    left_out, gone = cases.columns.drop("ill")[:2]
    cases.drop(columns=gone).assign(ward=cases.index % 3).to_csv("later.csv", index=False)
    choices = Choices(paths=("training.csv",), class_name="ill")
    session = ask(Session(choices, logged=True), Question(rb.FoldOptions(folds=3)))
    session = session.choose(paths=("later.csv",), variables=ignoring(choices.variables, [left_out]))
    changed = runs_grid(ask(session, Question(rb.FoldOptions(folds=3))).runs).rows[1][1]
    assert all(each in changed for each in (f'Left out "{left_out}".', 'gained "ward".', f'lost "{gone}".')), changed


def test_a_run_says_in_words_that_a_choice_was_taken_back(work):
    columns = {"age": rb.ColumnOptions(kind="ignored"), "marker": rb.ColumnOptions(bins=3)}
    variables = rb.VariableOptions(columns=columns, missing=("-9",))
    session = Session(Choices(paths=("training.csv",), class_name="ill", variables=variables), logged=True)
    question = Question(rb.FoldOptions(folds=3))
    session = ask(ask(session, question).choose(variables=rb.VariableOptions()), question)
    assert runs_grid(session.runs).rows[1][1] == (
        'Code for a gap is no longer -9. Put back "age". For "marker", number of bins is no longer 3.'
    )


def test_a_dash_that_becomes_a_code_for_a_gap_is_not_taken_for_an_unset_choice(work):
    session = Session(Choices(paths=("training.csv",), class_name="ill"), logged=True)
    question = Question(rb.FoldOptions(folds=3))
    session = ask(ask(session, question).choose(variables=rb.VariableOptions(missing=("–",))), question)
    assert runs_grid(session.runs).rows[1][1] == "Code for a gap: –."


def test_the_api_saves_and_runs_a_project(work):
    folds = rb.cross_validate("training.csv", "ill", deciding=rb.DecisionOptions(threshold=0.3), project="p.rocp")
    detector = rb.learn_detector("training.csv", "ill", "no", project="d.rocp")
    (work / "training.csv").unlink()
    found = rb.run_project("p.rocp")
    assert (found.answers[0].figures(), found.model.usage.deciding.threshold) == (folds.figures(), 0.3)
    assert len(rb.run_project("p.rocp", data="new.csv").runs) == 2
    assert rb.predict(rb.run_project("d.rocp").model, "new.csv").figures() == rb.predict(detector, "new.csv").figures()
    with pytest.raises(rb.RocError, match="as a file"):
        rb.learn(pd.read_csv("new.csv"), "ill", project="p.rocp")


def test_no_output_replaces_the_project_or_its_data(project, refusal):
    assert "never overwritten" in refusal("run", project, "-o", project)
    assert "never overwritten" in refusal("run", project, "--predictions", "training.csv")
    assert "ends in .rocp" in refusal("run", project, "--save-project", "p.txt")


@pytest.fixture
def large(work, roc_json):
    header, *rows = (work / "training.csv").read_bytes().splitlines(keepends=True)
    (work / "large.csv").write_bytes(b"".join([b"A title\n\n", header, *rows * 700]))
    return roc_json("learn", "large.csv", *TWO, "--statistics", "--save-project", "large.rocp")


def test_a_large_table_comes_ready_and_is_read_anew_when_it_must_be(large, roc_json, work):
    (work / "large.csv").unlink()
    session = open_project(work / "large.rocp").session
    assert session.table.notes[0].remedy is not None
    assert roc_json("run", "large.rocp") == large
    again = session.choose(reading=rb.ReadOptions(separator=",")).read().table
    assert [each.cells() for each in again.columns] == [each.cells() for each in session.table.columns]
    other_release = edited(work / "large.rocp", lambda found, _: found.update(written_by="0.9"))
    assert open_project(other_release).session.table is None
    assert roc_json("run", other_release) == large


def edited(path, change, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    found = json.loads(members.pop("project.json"))
    change(found, members)
    with zipfile.ZipFile(new := path.with_name("edited.rocp"), "w", compression) as archive:
        for name, content in {"project.json": json.dumps(found), **members}.items():
            archive.writestr(name, content)
    return new


@pytest.mark.parametrize("part", ["0.codes", "0.offsets", "0.texts", "table.json"])
def test_a_table_whose_parts_disagree_is_refused(large, work, refusal, part):
    def spoil(_, members):
        members[f"cache/{part}"] = b"\xff" * len(members[f"cache/{part}"])

    assert "damaged" in refusal("run", edited(work / "large.rocp", spoil))


def test_a_cut_or_a_changed_byte_is_refused_or_changes_nothing(project, write):
    content, dice, expected = project.read_bytes(), random.Random(0), open_project(project).session
    for size in (0, 3, *dice.sample(range(len(content)), 40), len(content) - 1):
        with pytest.raises(rb.RocError, match=r"bad\.rocp is damaged"):
            open_project(write(content[:size], "bad.rocp"))
    refused = []
    for at in (*range(60), *range(len(content) - 200, len(content)), *dice.sample(range(len(content)), 100)):
        changed = bytearray(content)
        changed[at] ^= 1 << dice.randrange(8)
        try:
            found = open_project(write(bytes(changed), "bad.rocp")).session
            assert (found.choices, found.held, found.runs) == (expected.choices, expected.held, expected.runs)
        except rb.RocError as error:
            refused.append(str(error))
    assert len(refused) > 150
    assert all("bad.rocp is damaged" in each for each in refused)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda found, _: found.update(version=99), "newer RoC"),
        (lambda found, _: found.update(format="other"), "not a RoC project"),
        (lambda found, _: found["project"]["choices"].update(branch="os.system"), "kind of model"),
        (lambda found, _: found["project"]["choices"]["options"]["variables"].update(bins=10**9), "number of bins"),
        (lambda found, _: found["project"]["choices"]["options"]["priors"].update(strength=2), 'no option "strength"'),
        (lambda found, _: found["project"]["choices"].update(paths=[]), "names no file"),
        (lambda found, _: found["project"]["files"][0]["held"].update(size=2**40), "damaged"),
        (lambda found, _: found["project"]["files"][0]["held"].update(size=100), "copy of training.csv is damaged"),
        (lambda _, members: members.clear(), "lacks its copy of training.csv"),
        (lambda found, _: found["project"].update(explained=[10**6]), "--explain"),
        (lambda found, _: found.update(padding=" " * limits.MAX_PROJECT_CHOICES_BYTES), "past the limit"),
    ],
)
def test_a_project_that_is_not_what_it_says_is_refused(project, refusal, change, said):
    assert said in refusal("run", edited(project, change))


def test_other_files_and_archives_that_would_swell_are_refused(project, refusal, write):
    assert "packed anew" in refusal("run", edited(project, lambda *_: None, zipfile.ZIP_DEFLATED))
    assert "not a RoC project" in refusal("run", "training.csv")
    with zipfile.ZipFile(empty := io.BytesIO(), "w"):
        pass
    assert "no project.json" in refusal("run", write(empty.getvalue(), "empty.rocp"))
    assert "roc run" in refusal("learn", project, "--class", "ill")


@pytest.mark.skipif(sys.platform == "win32", reason="a file with a hole would take its whole size")
def test_an_oversized_project_is_refused_unread(project, refusal):
    with project.open("r+b") as file:
        file.truncate(limits.MAX_PROJECT_BYTES + 1)
    assert "too large" in refusal("run", project)


def test_a_kill_during_a_save_leaves_the_old_project_whole(project, roc_json):
    """The process ends itself, with no tidying, once the new archive's first part has been written."""
    before, expected = project.read_bytes(), roc_json("run", project)
    code = (
        "import os, sys, zipfile; from roc_cli.main import main\n"
        "def watch(frame, event, _):\n"
        "    if event == 'return' and frame.f_code is zipfile.ZipFile.writestr.__code__:\n"
        "        frame.f_locals['self'].fp.flush(); os._exit(9)\n"
        "sys.setprofile(watch); main(['run', 'p.rocp', '--data', 'new.csv', '--save-project', 'p.rocp'])"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 9
    assert [each.stat().st_size > 0 for each in project.parent.glob(".p.rocp.*")] == [True]
    assert project.read_bytes() == before
    assert roc_json("run", project) == expected


def test_a_project_from_another_system_names_its_file(project, roc):
    def from_windows(found, _):
        found["project"] = json.loads(json.dumps(found["project"]).replace(project.parent.as_posix(), "C:/Users/Zoë"))

    assert open_project(path := edited(project, from_windows)).session.choices.source.name == "training.csv"
    assert roc("run", path).out == roc("run", project).out


def test_other_data_is_held_to_the_columns_and_classes_of_the_project(project, roc_json):
    frame = pd.read_csv("training.csv", dtype=str)
    frame.drop(columns="smoker").assign(leak=frame["ill"], ill=frame["ill"].str.upper() + "!").to_csv(
        "odd.csv", index=False
    )
    found = roc_json("run", project, "--data", "odd.csv")
    assert not {"leak", "smoker"} & set(found["training"]["attributes"])
    roc_json("run", project, "--data", "odd.csv", "--save-project", project)
    assert "leak" not in roc_json("run", project, "--run", 1)["training"]["attributes"]
    for said in ('lacks "smoker"', 'did not have "leak"', 'The classes were "no" and "yes"'):
        assert [each for each in found["warnings"] if said in each], said


def test_a_test_file_that_shares_its_names_file_is_a_run_and_gives_the_verdict(tmp_path, roc, roc_json):
    for name in ("sample.data", "sample.names"):
        shutil.copy(format_samples()[0].with_name(name), tmp_path)
    test = shutil.copy(tmp_path / "sample.data", tmp_path / "sample.test")
    roc(
        "learn",
        tmp_path / "sample.data",
        "--test",
        test,
        "--save-project",
        tmp_path / "p.rocp",
        "--log",
        tmp_path / "log.txt",
    )
    assert len(roc_json("run", tmp_path / "p.rocp", "--runs")["runs"]) == 1
    log = " ".join((tmp_path / "log.txt").read_text("utf-8").split())
    assert "These figures come from the cases of sample.test." in log
    assert "['" not in log


def test_saving_over_named_runs_is_refused_until_it_is_meant(work, roc, roc_json, refusal):
    run = ("validate", "training.csv", *TWO, "--save-project", "p.rocp")
    roc_json(*run, "--name-run", "First")
    assert roc(*run, "--name-run", "First").err.count("replaces") == 0
    before = (work / "p.rocp").read_bytes()
    assert re.search('"First".*--replace-project', refusal(*run, "--folds", 3, "--predictions", "out.csv"))
    with pytest.raises(rb.RocError, match='"First"'):
        rb.learn("training.csv", "ill", project="p.rocp")
    assert ((work / "p.rocp").read_bytes(), (work / "out.csv").exists()) == (before, False)
    assert 'replaces the earlier figures of "First"' in roc(*run, "--folds", 3, "--name-run", "First").err
    roc_json(*run, "--replace-project")
    assert [each["name"] for each in roc_json("run", "p.rocp", "--runs")["runs"]] == ["Run 1"]


def test_two_mergings_of_a_renamed_column_are_two_runs(work):
    session = Session(Choices(paths=("training.csv",), class_name="ill"), logged=True)
    for merged in ("south", "north"):
        variables = rb.VariableOptions(columns={"site": rb.ColumnOptions(name="place", renames={"west": merged})})
        session = ask(session.choose(variables=variables), Question(rb.FoldOptions()))
    assert len(session.runs) == 2
    assert "west: north" in runs_grid(session.runs).rows[1][1]


def test_other_data_may_spell_its_header_and_classes_in_other_letter_case(work, roc_json):
    run = (
        "--class",
        "ill",
        "--ignore",
        "stage",
        "--group",
        "site",
        "--cut-points",
        "age=50",
        "--threshold",
        0.2,
        "--folds",
        3,
    )
    expected = roc_json("validate", "training.csv", *run, "--save-project", "p.rocp")
    frame = pd.read_csv("training.csv", dtype=str)
    frame.assign(ill=frame["ill"].replace("yes", "Yes")).rename(columns=str.upper).to_csv("next.csv", index=False)
    roc_json("run", "p.rocp", "--data", "next.csv", "--save-project", "p.rocp")
    for found in (roc_json("run", "p.rocp"), roc_json("run", "p.rocp", "--run", 1, "--data", "next.csv")):
        assert (found["positive"], found["training"]["attributes"]) == ("Yes", ["AGE", "MARKER", "PAIN", "SMOKER"])
        assert found["sensitivity"] == pytest.approx(expected["sensitivity"])


def test_other_cases_do_not_hide_that_a_linked_model_has_changed(work, roc_json):
    shutil.copy(KEPT / "cases.csv", work)
    roc_json("predict", "v2-weighted.roc", "cases.csv", "--save-project", "p.rocp", "--link-data")
    shutil.copy(KEPT / "v2-threshold.roc", "v2-weighted.roc")
    (work / "cases.csv").write_bytes((work / "cases.csv").read_bytes() + b"\n")
    assert "v2-weighted.roc has changed" in roc_json("run", "p.rocp", "--data", "cases.csv")["warnings"][0]


def test_held_data_that_was_exchanged_is_refused(project, refusal):
    def exchange(_, members):
        (name,) = members
        members[name] = gzip.compress(gzip.decompress(members[name]).replace(b",44,", b",45,"))

    assert "does not match its checksum" in refusal("run", edited(project, exchange))


def test_the_runs_of_version_1_become_numbers_under_keys_and_read_as_they_did(roc_json, tmp_path):
    old = Path(__file__).parents[2] / "compatibility" / "v1-classifier-project.rocp"
    with zipfile.ZipFile(old) as archive:
        shown = [run["measures"] for run in json.loads(archive.read("project.json"))["project"]["runs"]]
    runs = roc_json("run", old, "--runs", "--save-project", tmp_path / "new.rocp")["runs"]
    assert [f"{run['values']['auc']:.3f}" for run in runs[: len(shown)]] == [each["AUC"][:5] for each in shown]
    with zipfile.ZipFile(tmp_path / "new.rocp") as archive:
        saved = json.loads(archive.read("project.json"))
    first = saved["project"]["runs"][0]
    assert saved["version"] == 3
    assert shown[0]["AUC"] == "{:.3f} ({:.3f} to {:.3f})".format(first["values"]["auc"], *first["intervals"]["auc"])
    assert roc_json("run", tmp_path / "new.rocp", "--runs")["runs"] == runs
