"""Leaks, copies, and what programs leave in a study's file. Each warning's own flags must mend it."""

import re
import shlex

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
from openpyxl.styles import Font
from sklearn.metrics import roc_auc_score

import robust_bayes as rb

SIZE = 240


@pytest.fixture
def dice():
    return np.random.default_rng(1)


@pytest.fixture
def frame(dice):
    numbers = {name: dice.normal(60, 9, SIZE).round(1) for name in ("pulse", "weight", "height")}
    return pd.DataFrame(numbers | {"died": dice.choice(["no", "yes"], SIZE)})


@pytest.fixture
def saved(tmp_path):
    def saved(frame):
        frame.to_csv(tmp_path / "study.csv", index=False)
        return tmp_path / "study.csv"

    return saved


@pytest.fixture
def mended(roc, describe):
    """The description after the flags that the warning with these words suggests, which must then be gone."""

    def mended(path, words, choice=0):
        (line,) = (line for line in roc("describe", path).err.splitlines() if words in line)
        found = describe(path, *shlex.split(re.search(r"To change this: (.*)\)$", line)[1].split("; or ")[choice]))
        assert words not in " ".join(found["warnings"])
        return found

    return mended


def leaks(frame, column="died", **more):
    return " ".join(note.text for note in rb.learn(frame, column, **more).notes if note.kind == "leak")


@pytest.mark.parametrize("name", ["Follow-up (months)", "days_to_death", "futime", "OS months", "time", "x7"])
def test_a_time_of_follow_up_is_named(frame, dice, name):
    times = np.where(frame["died"] == "yes", dice.integers(1, 60, SIZE), np.minimum(dice.integers(1, 150, SIZE), 60))
    assert f'"{name}"' in leaks(frame.assign(**{name: times}))


@pytest.mark.parametrize("name", ["time", "walk time", "days of symptoms", "prior relapse", "survival score"])
def test_a_name_alone_is_no_leak(frame, dice, name):
    assert not leaks(frame.assign(**{name: dice.integers(1, 60, SIZE)}))


def test_another_record_of_the_outcome_reaches_the_verdict_until_it_is_called_fine(frame, dice, saved, roc_json):
    path = saved(frame.assign(death_30d=(frame["died"] == "yes") & (dice.random(SIZE) < 0.4)))
    verdicts = [
        roc_json("validate", path, "--class", "died", *more)["verdict"] for more in ((), ("--not-a-leak", "death_30d"))
    ]
    assert ['"death_30d" may be a leak' in verdict for verdict in verdicts] == [True, False]


def test_attributes_that_give_the_class_together_are_named(frame, dice):
    index = frame["weight"] / frame["height"] ** 2
    assert re.search('Together, "[hw]eight" and "[hw]eight"', leaks(frame.assign(died=index > index.median())))
    first, second = dice.choice(["a", "b"], (2, SIZE))
    assert 'Together, "' in leaks(frame.assign(first=first, second=second, died=first == second))
    assert "Together" not in leaks(frame.assign(died=index * dice.normal(1, 0.1, SIZE) > index.median()))


def test_rotterdams_time_of_death_is_a_leak_and_the_votes_are_no_copies(shared, describe):
    assert '"dtime" looks like a time of follow-up' in leaks(shared / "survival/rotterdam.csv", "death")
    assert "repeat an earlier" not in describe(shared / "arff/vote.arff")["notes"]


def test_copied_rows_are_dropped_or_kept_in_one_fold(frame, saved, mended, roc_json):
    path = saved(pd.concat([frame[:80]] * 3).assign(id=range(SIZE)))
    assert mended(path, "160 of the 240 rows repeat")["cases"] == 80
    flattered, fair = (
        roc_json("validate", path, "--class", "died", "--bins", 30, *more) for more in ((), ("--copies", "together"))
    )
    assert "rows are copies" in flattered["verdict"]
    assert (fair["cases"], fair["auc"] < 0.65 < flattered["auc"]) == (SIZE, True)


def test_zeros_under_a_long_tail_are_offered_as_gaps(frame, dice, saved, mended):
    values = np.where(np.arange(SIZE) < 30, 0, (90 + dice.lognormal(4, 1, SIZE)).round())
    assert mended(saved(frame.assign(platelets=values)), "may be a missing code")["missing_entries"] == 30


@pytest.mark.parametrize(
    ("cells", "words", "expected"),
    [
        ("{} / {} mmHg", "two numbers", {"x: number 1": lambda a, b: a, "x: number 2": lambda a, b: b}),
        ("{}:{}", "lengths of time", {"x: seconds": lambda a, b: 60 * a + b}),
        ("1:{}:{}", "lengths of time", {"x: seconds": lambda a, b: 3600 + 60 * a + b}),
    ],
)
def test_packed_cells_become_numbers_in_the_saved_model_too(
    frame, dice, saved, mended, tmp_path, cells, words, expected
):
    first, second = dice.integers(10, 60, (2, SIZE))
    path = saved(frame.assign(x=list(map(cells.format, first, second))))
    assert mended(path, words)["variables"].keys() >= expected.keys()
    option = rb.ColumnOptions(two_numbers="two" in words, duration="time" in words)
    rb.save(rb.learn(path, "died", variables=rb.VariableOptions(columns={"x": option})), tmp_path / "m.roc")
    twin = frame.assign(**{name: made(first, second) for name, made in expected.items()})
    assert np.allclose(
        rb.predict(rb.load(tmp_path / "m.roc"), path).lower, rb.predict(rb.learn(twin, "died"), twin).lower
    )


def test_the_tick_boxes_of_an_unopened_form_are_gaps(frame, dice, saved, mended):
    is_opened = np.arange(SIZE) >= 50
    form = {f"pain___{at}": dice.integers(0, 2, SIZE) * is_opened for at in (1, 2)}
    form |= {"since": np.where(is_opened, 3, np.nan), "pain_complete": 2 * (np.arange(SIZE) >= 70)}
    path = saved(frame.assign(baseline_complete=2, **form))
    assert mended(path, "probably 100 gaps")["missing_entries"] == 150
    assert mended(path, "REDCap's own")["variables"]["pain_complete"]["kind"] == "ignored"


def test_a_survey_tool_s_previews_and_bookkeeping_go_with_one_remedy(frame, saved, mended, describe):
    own = {"Status": ["Survey Preview"] * 4 + ["IP Address"] * (SIZE - 5) + [None], "Progress": 100, "Finished": True}
    found = mended(saved(frame.assign(**own, LocationLatitude=frame["pulse"])), "Qualtrics's own")
    assert (found["cases"], sum(each["kind"] != "ignored" for each in found["variables"].values())) == (SIZE - 4, 4)
    assert "LimeSurvey" in describe(saved(frame.assign(seed=frame["pulse"], lastpage=3)))["notes"]
    assert not describe(saved(frame.assign(seed=frame["pulse"], status="open")))["warnings"]


def test_subtotals_are_named_and_a_total_hip_replacement_is_not(frame, saved, mended, describe):
    parts = [frame[start : start + 60].assign(ward=f"W{start}") for start in range(0, SIZE, 60)]
    totals = [
        pd.DataFrame({"pulse": [part["pulse"].sum()], "ward": f"{part['ward'].iloc[0]} Ergebnis"}) for part in parts
    ]
    path = saved(pd.concat([each for pair in zip(parts, totals, strict=True) for each in pair]))
    assert mended(path, "Rows 61, 122, 183 and 244 of the data")["cases"] == SIZE
    assert not describe(saved(frame.assign(operation=["Total hip", "knee", "hand", "foot"] * 60)))["warnings"]


def test_struck_rows_are_offered_and_error_values_are_counted_by_name(frame, tmp_path, mended):
    frame.to_excel(path := tmp_path / "study.xlsx", index=False, startrow=1, startcol=1)
    book = openpyxl.load_workbook(path)
    for cell in (*book.active[5], *book.active[9], book.active["B20"]):
        cell.font = Font(strike=True)
    book.active["C30"], book.active["C31"], book.active["C32"] = "#DIV/0!", "#N/A", "#N/A"
    book.save(path)
    found = mended(path, "strikes out 2 rows")
    assert found["cases"] == SIZE - 2
    assert '"weight": 2 × "#N/A" and 1 × "#DIV/0!"' in found["notes"]


def test_sas_formats_go_by_their_whole_name(tmp_path, describe):
    formats = {
        "a": "WEEKDATX29.",
        "b": "YYMMN6.",
        "c": "IS8601DA10.",
        "d": "DTDATE9.",
        "e": "TIMEPT.",
        "f": "DATEKNOW.",
    }
    pyreadstat.write_xport(
        pd.DataFrame(dict.fromkeys(formats, (1.0, 2.0, 2.0))), tmp_path / "d.xpt", variable_format=formats
    )
    assert [each["kind"] for each in describe(tmp_path / "d.xpt")["variables"].values()] == ["ignored"] * 4 + [
        "ordinal"
    ] * 2


def test_a_sas_file_in_a_code_page_and_its_kin_are_named(tmp_path, write, refusal, describe):
    pyreadstat.write_xport(pd.DataFrame({"unit": ["Zg/L", "mg/L"]}), path := tmp_path / "d.xpt")
    path.write_bytes(path.read_bytes().replace(b"Zg/L", b"\xb5g/L"))
    assert "--encoding cp1252" in refusal("describe", path)
    assert "µg/L" in describe(path, "--encoding", "cp1252")["variables"]["unit"]["states"]
    pyreadstat.write_por(pd.DataFrame({"a": [1.0]}), tmp_path / "d.por")
    assert "SPSS portable" in refusal("describe", tmp_path / "d.por")
    assert "SAS catalog" in refusal(
        "describe", write(bytes(12) + bytes.fromhex("c2ea8163b31411cf") + bytes(99), "f.sas7bcat")
    )


def test_spss_s_ordinal_variables_are_ordinal_and_keep_their_labels(frame, dice, tmp_path, describe):
    labels = {1.0: "none", 2.0: "mild", 3.0: "severe"}
    frame = frame.assign(pain=dice.integers(1, 4, SIZE) * 1.0, rank=dice.integers(1, 16, SIZE) * 1.0)
    measures = {"pain": "ordinal", "rank": "ordinal"}
    pyreadstat.write_sav(
        frame, path := tmp_path / "d.sav", variable_value_labels={"pain": labels}, variable_measure=measures
    )
    found = describe(path)["variables"]
    assert (found["pain"]["kind"], found["pain"]["states"], found["rank"]["kind"]) == (
        "ordinal",
        [*labels.values()],
        "ordinal",
    )
    for column in ("died", "pain"):
        model = rb.learn(path, column)
        own, *others = (rb.predict(model, each) for each in (path, frame, frame.assign(pain=frame["pain"].map(labels))))
        assert own.score.correct > 0
        assert all(np.allclose(own.lower, other.lower) and own.score.correct == other.score.correct for other in others)


def test_a_test_file_in_another_code_page_is_told_so(write):
    rows = "město,y / " + " / ".join(["Plzeň,a", "Třebíč,b"] * 5)
    model = rb.learn(write(rows.replace("město", "town")), "y")
    notes = rb.predict(model, write(rows.replace("město", "town"), "new.csv", "cp1250")).notes
    assert any("another code page" in note.text and note.warning for note in notes)


def test_age_is_never_a_subject_s_id(frame):
    notes = rb.learn(
        frame.assign(**{"patient age": np.arange(SIZE) // 4, "died": np.arange(SIZE) // 4 % 2}), "died"
    ).notes
    assert not any("id of subjects" in note.text for note in notes)


def test_each_attribute_s_own_auc(frame, dice):
    is_dead = frame["died"] == "yes"
    frame = frame.assign(pulse=frame["pulse"] - 8 * is_dead, place=[f"p{each}" for each in dice.integers(0, 40, SIZE)])
    frame.loc[:9, "pulse"] = None
    aucs = rb.attribute_auc(frame, "died")
    assert aucs["pulse"] == pytest.approx(roc_auc_score(is_dead[10:], -frame["pulse"][10:]))
    assert aucs["place"] == pytest.approx(0.5, abs=0.1), "many states of noise must not look useful"


def test_a_leak_is_followed_through_a_formula_and_a_clinical_word_is_none(frame, dice):
    is_dead = frame["died"] == "yes"
    columns = {"followup": rb.ColumnOptions(kind="ignored")}
    variables = rb.VariableOptions(columns=columns, derive={"z": "followup / 365"})
    assert '"z" looks like a time' in leaks(frame.assign(followup=dice.integers(1, 900, SIZE)), variables=variables)
    assert not leaks(
        frame.assign(
            vital_capacity=dice.normal(4, 1, SIZE) - is_dead, mother_alive=dice.random(SIZE) < 0.3 + 0.3 * is_dead
        )
    )
    assert not leaks(frame.assign(mmse=np.where(~is_dead & (dice.random(SIZE) < 0.7), 30, dice.integers(15, 30, SIZE))))


def test_a_lone_number_is_neither_of_two_and_a_typed_case_may_give_both(frame, dice, saved, roc_json, tmp_path):
    path = saved(frame.assign(bp=["120", *map("{}/{}".format, *dice.integers(60, 160, (2, SIZE - 1)))]))
    assert (
        roc_json("learn", path, "--class", "died", "--two-numbers", "bp", "-o", tmp_path / "m.roc")["training"][
            "missing_entries"
        ]
        == 2
    )
    packed, apart = (("--case", "bp=150/70"), ("--case", "bp: number 1=150", "--case", "bp: number 2=70"))
    assert (
        len(
            {
                str(roc_json("predict", tmp_path / "m.roc", *each)["explanations"][0]["lower"])
                for each in (packed, apart)
            }
        )
        == 1
    )
