"""Which variable changed, how, and since when: on made-up sensors, and on the air quality data."""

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
