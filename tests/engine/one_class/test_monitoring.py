"""A reference period, the cases after it, and the screening of a file without labels."""

from datetime import date

import numpy as np
import pandas as pd
import pytest

import robust_bayes as rb
from robust_bayes.reports import ControlChart

DAYS = pd.date_range("2024-01-01", periods=300)


@pytest.fixture
def readings():
    """The flow drifts from the 251st day."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal([20, 5, 100], [2, 1, 9], (300, 3)).round(2), columns=["heat", "flow", "load"])
    frame.loc[250:, "flow"] += 7
    return frame


def chart_of(answers):
    return next(block for block in answers.report() if isinstance(block, ControlChart))


@pytest.mark.parametrize(
    ("form", "until"),
    [
        ("%Y-%m-%d", "2024-07-18"),
        ("%d/%m/%Y", "18/07/2024"),
        ("%m/%d/%Y", "2024-07-18"),
        ("%d.%m.%Y 18:00", "18.7.2024"),
        ("%d %b %Y", date(2024, 7, 18)),
        ("%Y-%m-%dT23:59:59", pd.Timestamp("2024-07-18")),
        ("%j", 200),
    ],
)
def test_a_period_by_dates_in_any_form_and_order_is_that_by_rows(readings, form, until):
    by_rows = rb.screen(readings, reference=(None, 200))
    by_dates = rb.screen(readings.assign(day=DAYS.strftime(form))[::-1], time="day", reference=(None, until))
    assert by_dates.detector.attributes == ("heat", "flow", "load")
    assert by_dates.p_values[::-1].tolist() == by_rows.p_values.tolist()
    assert (by_rows.accepted[:200].sum(), by_rows.accepted[250:].sum()) == (190, 0)
    chart = chart_of(by_dates)
    assert (chart.cases, np.diff(chart.reference).item()) == (list(range(299, -1, -1)), pytest.approx(199))
    assert [height <= 0 for height in chart.heights] == by_rows.accepted.tolist()


def test_a_time_of_day_places_a_case_within_its_day(readings):
    times = pd.date_range("2024-01-13", periods=300, freq="6h").strftime("%m/%d/%Y %I:%M %p")
    chart = chart_of(rb.screen(readings.assign(at=times), time="at"))
    assert chart.times[:4] == [19735, 19735.25, 19735.5, 19735.75]
    assert chart.reference is None


def test_later_cases_get_the_answers_of_a_detector_learned_on_the_period(readings):
    later = rb.predict(rb.learn_detector(readings[50:200]), readings[200:])
    assert rb.screen(readings, reference=(51, 200)).scores[200:].tolist() == later.scores.tolist()


@pytest.mark.parametrize("kind", ["neighbours", "svm"])
def test_screening_finds_an_odd_case_even_when_it_was_entered_many_times(readings, kind):
    frame = pd.concat([readings[:250], *[pd.DataFrame({"heat": [31.0], "flow": [0.2], "load": [100.0]})] * 11])
    answers = rb.screen(frame, options=rb.DetectorOptions(detector=kind))
    assert not answers.accepted[250:].any()
    assert list(rb.to_frame(answers)) == ["predicted", "score", "votes", "p_value", "reference"]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--time", "day", "--reference-until", "soon"], "a date such as"),
        (["--time", "day", "--reference-until", "03/04/2024"], "the day or the month first"),
        (["--time", "day", "--reference-until", "2023-01-01"], "0 target cases in the reference period"),
        (["--time", "vague"], "the day or the month first"),
        (["--time", "site"], "holds no dates"),
        (["--reference-until", "2024-03-01"], "For dates, name their column"),
        (["--screen", "--paper"], "give an acceptance rate"),
        (["--group", "site"], "too few to leave one out"),
        (["--explain", "1"], "add --test, or --screen"),
    ],
)
def test_what_cannot_be_monitored_is_refused_with_its_cause(readings, refusal, tmp_path, flags, cause):
    readings.assign(day=DAYS, vague="03/04/2024", site="north").to_csv(tmp_path / "in.csv", index=False)
    assert cause in refusal("one-class", "learn", tmp_path / "in.csv", *flags)


def test_the_command_reports_explains_charts_and_repeats(readings, roc, roc_json, tmp_path):
    data, out, log = tmp_path / "in.csv", tmp_path / "out.csv", tmp_path / "log.txt"
    readings.assign(day=DAYS.where(np.arange(300) != 220)).to_csv(data, index=False)
    period = ("--time", "day", "--reference-until", "2024-07-18")
    files = ("--predictions", out, "--log", log, "-o", tmp_path / "d.roc", "--plots", tmp_path / "plots")
    found = roc_json("one-class", "learn", data, *period, "--explain", 300, "--estimates", *files)
    assert (found["reference"], found["others"]["cases"]) == ({"cases": 200, "outliers": 10}, 100)
    assert found["explanations"][0]["reasons"][0]["name"] == "flow"
    assert pd.read_csv(out)["p_value"].tolist() == pytest.approx(found["p_values"], abs=1e-5)
    assert "gives no time for 1 case" in " ".join(found["warnings"])
    written = " ".join(log.read_text("utf-8").split())
    assert "--time day --reference-until 2024-07-18" in written
    assert "100 outside the reference period" in written
    assert list((tmp_path / "plots").glob("*-over-time.png"))

    roc("predict", tmp_path / "d.roc", data, "--time", "day", "--plots", tmp_path / "again", "-o", out)
    assert list((tmp_path / "again").glob("*-over-time.png"))
    assert "p_value" not in pd.read_csv(out)
    assert "no chart over time" in " ".join(roc_json("predict", tmp_path / "d.roc", data, "--time", "x")["warnings"])


def test_a_case_of_words_alone_has_a_picture_of_where_it_differs():
    frame = pd.DataFrame(
        {"colour": ["red", "blue"] * 30, "shape": ["round", "flat"] * 30, "size": ["big"] * 59 + ["small"]}
    )
    answers = rb.predict(rb.learn_detector(frame), frame[:1].assign(colour="green"))
    chart = answers.of_case(0).chart
    assert (chart.labels, chart.values) == (["colour: a category never seen"], [100])


def test_a_blank_case_is_shown_the_normal_ranges(readings):
    answers = rb.predict(rb.learn_detector(readings), readings[:2].assign(heat=[None, 20], flow=None, load=None))
    low, high = readings["heat"].quantile([0.025, 0.975])
    assert answers.of_case(0).report[-1].rows[0] == ("heat", f"{low:.4g} to {high:.4g}")
    assert chart_of(rb.screen(readings)).title == "Strangeness, row by row"
