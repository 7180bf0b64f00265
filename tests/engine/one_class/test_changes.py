"""Which variable changed, how, and since when: on made-up sensors, and on the air quality data."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import robust_bayes as rb

START = pd.Timestamp("2024-01-01")
REFERENCE_DAYS = 45
RUNS = 20


def wander(random, hours, series, memory):
    steps = random.normal(size=(hours, series)) * np.sqrt(1 - memory**2)
    steps[0] = random.normal(size=series)
    for hour in range(1, hours):
        steps[hour] += memory * steps[hour - 1]
    return steps


def sensors(seed, days=90, count=6):
    """They share the weather and the time of day, and each has a slow error and a quick one."""
    random = np.random.default_rng(seed)
    hours = 24 * days
    common = wander(random, hours, 1, 0.97) + 0.7 * np.sin(np.arange(hours) * np.pi / 12)[:, None]
    values = common * random.uniform(0.7, 1.3, count) + 0.4 * wander(random, hours, count, 0.9)
    frame = pd.DataFrame(100 + 10 * values + 2 * random.normal(size=values.shape)).add_prefix("s").round(2)
    times = pd.date_range(START, periods=hours, freq="h").strftime("%Y-%m-%d %H:%M")
    return frame.mask(random.random(frame.shape) < 0.02).assign(time=times)


def day(number):
    return (START + pd.Timedelta(days=number)).date().isoformat()


def learned(frame, **more):
    options = rb.DetectorOptions(imputation="em")
    return rb.learn_detector(frame, time="time", reference=(None, day(REFERENCE_DAYS - 1)), options=options, **more)


def changes_in(frame):
    return rb.predict(learned(frame), frame[frame.time >= day(REFERENCE_DAYS)]).changes


FAULTS = {
    "drift": ("higher", lambda values, _: values + np.arange(len(values)) / 24),
    "step": ("lower", lambda values, _: values - 12),
    "stuck": ("stuck", lambda values, _: 101.5),
    "dead": ("missing", lambda values, _: np.nan),
    "noise": ("noisier", lambda values, random: values + 8 * random.normal(size=len(values))),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_named_first_and_dated(fault):
    kind, spoil = FAULTS[fault]
    right = []
    for seed in range(RUNS):
        frame, name, since = sensors(seed), f"s{seed % 6}", 52 + seed % 12
        frame.loc[24 * since :, name] = spoil(frame[name][24 * since :], np.random.default_rng(seed))
        first = (*changes_in(frame), {"name": None, "kind": None, "since": day(0)})[0]
        is_dated = abs((pd.Timestamp(first["since"]) - START).days - since) <= 4
        right.append((first["name"], first["kind"], is_dated) == (name, kind, True))
    assert np.mean(right) >= 0.9


def test_a_clean_run_seldom_reports_anything():
    assert np.mean([bool(changes_in(sensors(seed))) for seed in range(100, 100 + 2 * RUNS)]) <= 0.1


def test_a_shift_of_all_is_told_from_one_sensors_drift():
    frame = sensors(0)
    frame.iloc[24 * 60 :, :6] += 30
    changes = changes_in(frame)
    assert {(each["name"], each["kind"], each["together"]) for each in changes[:6]} == {
        (f"s{at}", "higher", True) for at in range(6)
    }


def test_a_saved_detector_judges_a_days_file(roc, roc_json, tmp_path):
    frame = sensors(1).assign(time=lambda frame: pd.to_datetime(frame.time).dt.strftime("%d/%m/%Y %H:%M"))
    rb.save(learned(frame), model := tmp_path / "sensors.roc")
    today = frame[24 * 61 : 24 * 62]  # 02/03/2024, which alone could be read either way
    today.to_csv(path := tmp_path / "today.csv", index=False)
    clean = roc_json("predict", model, path)
    assert (clean["changes"], clean["warnings"]) == ([], [])
    assert clean["verdict"].startswith("No variable has changed")
    today.assign(s2=100.0).to_csv(path, index=False, sep=";", decimal=",")
    found = roc_json("predict", model, path, "--reasons", 2, "-o", tmp_path / "out.csv", "--plots", tmp_path / "plots")
    assert found["verdict"].startswith('"s2": stuck at one value, on 2024-03-02.')
    assert [(each["name"], each["kind"], each["since"]) for each in found["changes"]] == [("s2", "stuck", "2024-03-02")]
    assert any("each-variable" in each.name for each in (tmp_path / "plots").iterdir())
    assert pd.read_csv(tmp_path / "out.csv")["s0"].tolist() == pytest.approx(today["s0"].tolist(), nan_ok=True)


def test_an_outliers_reasons_are_those_of_its_explanation():
    frame = sensors(2)
    new = frame[-48:].assign(s3=frame.s3[-48:] + 25)
    answers = rb.predict(learned(frame), new, deciding=rb.DecisionOptions(reasons=2))
    reasons = rb.to_frame(answers)["reason_1"].tolist()
    for at in np.flatnonzero(~answers.accepted).tolist():
        first = answers.explain(at).reasons[0]
        sides = ("above", "high") if first.value > first.similar else ("below", "low")
        assert reasons[at].startswith(f"{first.name} is {sides[first.low <= first.value <= first.high]}")
    assert 20 < pd.notna(reasons).sum() == (~answers.accepted).sum()


@pytest.mark.parametrize("how", ["irregular", "repeated", "shuffled", "days lost", "rows", "numbers"])
def test_odd_times_still_give_the_change(how):
    frame = sensors(3)
    frame.loc[24 * 60 :, "s1"] += 15
    random = np.random.default_rng(0)
    spoilt = {
        "irregular": frame.sample(frac=0.6, random_state=0).sort_index(),
        "repeated": frame.assign(time=frame.time.str[:10]),
        "shuffled": frame.iloc[random.permutation(len(frame))],
        "days lost": frame.assign(s4=frame.s4.mask(frame.index // 24 % 9 == 0)).query("index // 24 % 11 != 7"),
        "rows": frame.drop(columns="time"),
        "numbers": frame.assign(time=frame.index / 24),
    }[how]
    time, until = {"rows": (None, 24 * REFERENCE_DAYS), "numbers": ("time", REFERENCE_DAYS)}.get(
        how, ("time", day(REFERENCE_DAYS))
    )
    (change,) = rb.screen(spoilt, time=time, reference=(None, until)).changes
    since = {"rows": lambda row: row / 24, "numbers": float}.get(how, lambda date: (pd.Timestamp(date) - START).days)
    assert (change["name"], change["kind"], since(change["since"])) == ("s1", "higher", pytest.approx(60, abs=2))


def test_too_short_a_reference_says_so():
    frame = sensors(4).assign(time=lambda frame: frame.time.str[:10])
    answers = rb.screen(frame, time="time", reference=(None, day(5)))
    assert answers.changes == []
    assert any("too short to say when" in note.text for note in answers.notes)


def test_the_air_quality_references_own_days_are_seldom_flagged(shared):
    (path,) = shared.rglob("AirQualityUCI.csv")
    ignored = {"Time": rb.ColumnOptions(kind="ignored")}
    settings = {
        "time": "Date",
        "reference": (None, "2004-06-10"),
        "variables": rb.VariableOptions(missing=["-200"], columns=ignored),
    }
    assert len(rb.screen(path, **settings).changes) > 2
    detector = rb.learn_detector(path, options=rb.DetectorOptions(imputation="em"), **settings)
    frame = pd.read_csv(path, sep=";", decimal=",").dropna(subset="Date").iloc[:, :15]
    days = [
        rows
        for date, rows in frame.groupby("Date")
        if pd.to_datetime(date, dayfirst=True) <= pd.Timestamp("2004-06-10")
    ]
    assert np.mean([bool(rb.predict(detector, rows).changes) for rows in days[::2]]) <= 0.1


def test_a_silent_day_is_named_though_the_reference_had_an_outage_and_a_hot_day_is_no_other_unit():
    frame = sensors(0)
    frame.loc[frame.time.between(day(10), day(13)), "s2"] = np.nan
    detector = learned(frame)
    one_day = frame[frame.time.between(day(60), day(61))]
    verdict = rb.predict(detector, one_day.assign(s2=np.nan)).verdict()
    assert verdict.text.startswith('The last period has no value of "s2"')
    assert not verdict.is_success
    assert rb.predict(detector, one_day).verdict().is_success
    for values in (0.0, np.linspace(0.99, 1.3, 24) * frame["s1"][: 24 * REFERENCE_DAYS].max()):
        answers = rb.predict(detector, one_day.assign(s1=values))
        assert f", on {day(60)}." in answers.verdict().text
        assert "unit" not in " ".join(note.text for note in answers.notes)
    assert "another unit" in rb.predict(detector, one_day.assign(s1=1000 * one_day["s1"])).notes[0].text


def test_a_column_that_the_file_lacks_is_not_blamed_on_the_reference():
    frame = sensors(0)
    verdict = rb.predict(learned(frame), frame[24 * 60 : 24 * 61].drop(columns="s2")).verdict()
    assert verdict.text.startswith('The file has no column for "s2". No other variable has changed')
    assert not verdict.is_success


def test_a_silent_day_is_not_said_to_be_like_a_shorter_outage():
    frame = sensors(0)
    frame.loc[24 * 10 : 24 * 10 + 15, "s2"] = np.nan
    verdict = rb.predict(learned(frame), frame[24 * 60 : 24 * 61].assign(s2=np.nan)).verdict()
    assert verdict.text.startswith('The last period has no value of "s2". No other')


@pytest.mark.parametrize("days", [1, 30])
def test_the_amount_is_the_mean_over_the_days_named_and_is_called_so(days):
    frame = sensors(5)
    new = frame[24 * 60 : 24 * (60 + days)]
    added = pd.Series(np.linspace(-40, 80, len(new)).clip(0), new.index)
    answers = rb.predict(learned(frame), new.assign(s1=new.s1 + added))
    first = answers.changes[0]
    assert first["amount"] == pytest.approx(added[new.time >= first["since"]].mean(), rel=0.15)
    assert answers.verdict().text.startswith(f'"s1": on average about {first["amount"]:.0f} higher than the others')


def days_file(frame, number=60):
    return frame[24 * number : 24 * (number + 1)].reset_index(drop=True)


@pytest.mark.parametrize(
    ("value", "first", "last", "told"),
    [
        (101.5, 1, 23, "stuck at one value for 23 readings, since 2024-03-01 01:00"),
        (101.5, 14, 23, "stuck at one value for 10 readings, since 2024-03-01 14:00"),
        (0.0, 16, 23, "stuck at one value for 8 readings, since 2024-03-01 16:00"),
        (0.0, 3, 12, "stuck at one value for 10 readings, from 2024-03-01 03:00 until 2024-03-01 13:00"),
        (np.nan, 15, 23, "missing for 9 readings, since 2024-03-01 15:00"),
        (np.nan, 4, 23, "missing for 20 readings, since 2024-03-01 04:00"),
    ],
)
def test_a_run_in_part_of_a_day_is_told_once_with_its_moment(value, first, last, told, tmp_path):
    frame = sensors(0)
    rb.save(learned(frame), tmp_path / "sensors.roc")
    today = days_file(frame).ffill()
    today.loc[first:last, "s2"] = value
    answers = rb.predict(rb.load(tmp_path / "sensors.roc"), today)
    assert answers.verdict().text.startswith(f'"s2": {told}. The detector flags')
    assert [(each["since"], each["amount"]) for each in answers.changes] == [(f"2024-03-01T{first:02}:00", None)]


@pytest.mark.parametrize(("how", "since"), [("dates", day(60)), ("numbers", "1454"), ("rows", 1455)])
def test_a_run_is_dated_as_finely_as_the_times_allow(how, since):
    frame = sensors(0)[: 24 * 61]
    frame.loc[24 * 60 + 14 :, "s2"] = 101.5
    frame.loc[24 * 60 + 18, "s2"] = np.nan  # which does not end the run
    frame, time, until = {
        "dates": (frame.assign(time=frame.time.str[:10]), "time", day(REFERENCE_DAYS)),
        "numbers": (frame.assign(time=frame.index), "time", 24 * REFERENCE_DAYS),
        "rows": (frame.drop(columns="time"), None, 24 * REFERENCE_DAYS),
    }[how]
    changes = rb.screen(frame, time=time, reference=(None, until)).changes
    assert [(each["name"], each["kind"], each["since"]) for each in changes] == [("s2", "stuck", since)]


def test_an_outage_that_goes_on_is_told_beside_a_longer_one_that_ended():
    frame = sensors(0).ffill()
    frame.loc[24 * 50 + 5 : 24 * 55 + 6, "s2"] = frame.loc[24 * 89 + 15 :, "s2"] = np.nan
    assert {(each["kind"], each["since"], each["until"]) for each in changes_in(frame)} == {
        ("missing", f"{day(50)}T05:00", f"{day(55)}T07:00"),
        ("missing", f"{day(89)}T15:00", None),
    }


def test_weeks_of_patchy_readings_are_one_change():
    frame = sensors(0)
    frame.loc[(frame.index >= 24 * 60) & (frame.index % 10 != 9), "s2"] = np.nan
    assert [(each["kind"], each["since"], each["until"]) for each in changes_in(frame)] == [("missing", day(60), None)]


RESTING = {
    "coarse": lambda values, _: (values / 25).round() * 25,
    "on or off": lambda values, random: (random.random(len(values)) < 1 / 8).cumsum() % 2 * 7.5,
    "seldom switched": lambda values, random: (random.random(len(values)) < 1 / 100).cumsum() % 2 * 7.5,
    "zero at night": lambda values, _: values.where(values.index % 24 >= 14, 0),
    "off at night": lambda values, _: values.where(values.index % 24 >= 14),
    "constant": lambda values, _: np.full(len(values), 7.5),
}


@pytest.mark.parametrize("sensor", RESTING)
def test_a_sensor_whose_reference_has_long_runs_is_not_stuck_or_missing(sensor):
    alarms = []
    for seed in range(RUNS):
        frame = sensors(seed, days=200, count=3)
        frame["s0"] = RESTING[sensor](frame.s0, np.random.default_rng(seed))
        kinds = {"s0": rb.ColumnOptions(kind="continuous")}
        detector = learned(frame[: 24 * REFERENCE_DAYS], variables=rb.VariableOptions(columns=kinds))
        changes = rb.predict(detector, frame[24 * REFERENCE_DAYS :]).changes
        alarms.append(any(each["kind"] in ("stuck", "missing") for each in changes))
    assert np.mean(alarms) <= 0.05


def test_denser_readings_are_not_stuck():
    frame = sensors(0)
    today = days_file(frame)
    assert rb.predict(learned(frame), today.loc[today.index.repeat(12)]).changes == []


def test_a_detector_saved_without_its_runs_still_watches_whole_periods(tmp_path):
    frame = sensors(0)
    detector = learned(frame)
    rb.save(replace(detector, watch=detector.watch._replace(longest_runs=None)), path := tmp_path / "sensors.roc")
    assert [each["kind"] for each in rb.predict(rb.load(path), days_file(frame).assign(s2=101.5)).changes] == ["stuck"]


def test_dates_without_marks_date_a_change():
    frame = sensors(0)
    frame.loc[24 * 60 :, "s2"] = np.nan
    frame["time"] = frame["time"].str[:10].str.replace("-", "")
    (change,) = rb.screen(frame, time="time", reference=(None, day(REFERENCE_DAYS))).changes
    assert (change["name"], change["since"]) == ("s2", day(60))
