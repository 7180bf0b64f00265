"""A program written against a release keeps working. Later releases may add; the records are never edited.

Pinned are the documented names, what saved models answer, and the papers' methods. What RoC's own learners give when
they are fitted anew may improve, so of that only the shape is pinned.

A recorded value that was wrong is entered in corrections.json, with its right value, under the reason.
"""

import json
import re
import runpy
import shlex
from pathlib import Path
from types import SimpleNamespace

import pytest

import robust_bayes as rb

HERE = Path(__file__).parent
now = SimpleNamespace(**runpy.run_path(str(HERE / "surface.py")))
RECORDS = [json.loads(path.read_text()) for path in sorted(HERE.glob("release-*.json"))]
CORRECTED = {
    (entry["of"], entry["where"]): entry
    for entries in json.loads((HERE / "corrections.json").read_text()).values()
    for entry in entries
}
PROSE = ("notes", "warnings")
WITHDRAWN = re.compile(r"runs\[\d+\]\.(settings|measures)$")  # each has its upgrade step in the changelog
FITS_ANEW = re.compile(
    r"--classifier (weighted|flexible|points)|--baselines|v\d-(classifier|study)-project|v4-updatable"
)
LEARNED_ENTRIES = re.compile(
    r"\.(points|risk_by_points|selected|pairs)$|\.effects\[\d+\]\.values$"
)  # by name or by cell
FITTED_ANEW = re.compile(r"weighted|flexible|ruled|tried|estimated|because|again|^score")


def recorded(part):
    """What each release recorded. An entry that two releases share is tested once."""
    entries = {json.dumps(item): item for each in RECORDS for item in each[part].items()}
    in_order = sorted(entries.values(), key=lambda item: item[0])  # so that a command runs once for all the releases
    return pytest.mark.parametrize(("key", "then"), [pytest.param(*item, id=item[0][:70]) for item in in_order])


def corrected(then, of, where):
    if entry := CORRECTED.get((of, where)):
        if entry["was"] == then:
            return entry["is"]
        assert_kept(entry["is"], then, where)  # a later release recorded the right value
        return then
    if isinstance(then, dict):
        return {key: corrected(value, of, f"{where}.{key}") for key, value in then.items()}
    if isinstance(then, list):
        return [corrected(value, of, f"{where}[{index}]") for index, value in enumerate(then)]
    return then


def assert_kept(then, found, where, figures=True):
    """Every recorded key is there, with a value of the same type, and with `figures` the same value."""
    if not figures and LEARNED_ENTRIES.search(where):
        assert type(found) is type(then), where
    elif isinstance(then, dict):
        then = {key: value for key, value in then.items() if not WITHDRAWN.search(f"{where}.{key}")}
        assert then.keys() <= found.keys(), where
        for key, value in then.items():
            if key in PROSE:
                assert type(found[key]) is list, where
                assert all(type(text) is str for text in found[key]), where
            elif key.endswith("baselines"):  # a later release may try more models
                by_model = [{each["model"]: each for each in models} for models in (value, found[key])]
                assert_kept(*by_model, f"{where}.{key}", figures)
            else:
                assert_kept(value, found[key], f"{where}.{key}", figures and key not in now.SENTENCES)
    elif isinstance(then, list):
        assert len(then) == len(found), where
        for index, pair in enumerate(zip(then, found, strict=True)):
            assert_kept(*pair, f"{where}[{index}]", figures)
    else:
        assert type(found) is type(then), where
        figures = figures and then != now.ANY_TEXT
        assert not figures or found == (pytest.approx(then, 1e-6, 1e-9) if type(then) is float else then), where


@recorded("flags")
def test_every_flag_is_still_there(key, then):
    assert set(then) <= set(now.flags_of(key))


def test_the_recorded_runs_use_every_recorded_flag():
    for record in RECORDS:
        used = {word for line in (*record["runs"], *record["shapes"]) for word in shlex.split(line)}
        unused = {flag for flags in record["flags"].values() for flag in flags} - used
        assert unused == {"-h", "--json", "--self-test", "--version"}


@recorded("defaults")
def test_a_flag_left_out_has_its_released_default(key, then):
    assert now.outcome_of(key) == now.outcome_of(f"{key} {then}")


@recorded("runs")
def test_json_and_output_columns_keep_their_values(key, then):
    assert_kept(corrected(then, key, "outcome"), now.outcome_of(key), "outcome", not FITS_ANEW.search(key))


@recorded("shapes")
def test_json_and_output_columns_keep_their_shape(key, then):
    found = now.outcome_of(key)
    assert_kept(then["json"], found["json"], "json", figures=False)
    assert {name: rows[0] for name, rows in found["tables"].items()} == {
        name: rows[0] for name, rows in then["tables"].items()
    }


def test_every_public_name_is_still_there():
    assert [name for each in RECORDS for name in each["names"] if not (name in rb.__all__ and hasattr(rb, name))] == []


@recorded("signatures")
def test_every_call_that_worked_still_binds_with_the_same_defaults(key, then):
    found = now.signatures()[key]
    then = [corrected(each, key, each[0]) for each in then]
    by_position = [each for each in then if each[1] == "POSITIONAL_OR_KEYWORD"]
    assert found[: len(by_position)] == by_position
    assert [each for each in then if each not in found] == []
    assert [each for each in found if each not in then and "_empty" in each[2]] == [], "a new argument needs a default"


def test_the_apis_results_keep_their_attributes_and_values():
    found = now.values_of({expression for record in RECORDS for expression in record["values"]})
    for record in RECORDS:
        for expression, then in corrected(record["values"], "the API", "api").items():
            assert_kept({expression: then}, found, "api", not FITTED_ANEW.search(expression))


@pytest.mark.parametrize("path", sorted(HERE.glob("*.rocp")), ids=lambda path: path.name)
def test_a_kept_project_opens_whole_and_gives_its_recorded_answers(path, roc, roc_json, tmp_path):
    then = json.loads(path.with_suffix(".json").read_text("utf-8"))
    roc("run", path, "--save-project", tmp_path / "again.rocp", "--log", tmp_path / "log.txt")
    for each in (path, tmp_path / "again.rocp"):
        found = roc_json("run", each, "--runs")
        assert_kept(then["json"], found, path.name, not FITS_ANEW.search(path.name))
        assert_kept(then["json"]["runs"][0], found["runs"][0], "runs[0]")
    assert all(text in (tmp_path / "log.txt").read_text("utf-8") for text in then["log"])


def test_there_is_a_kept_project_of_each_branch():
    assert {rb.run_project(path).model.kind for path in HERE.glob("*.rocp")} == {"classifier", "detector"}
