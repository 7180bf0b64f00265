"""Ways in which a study once gave a wrong risk without a word. Each has its right value."""

import shlex

import numpy as np
import pandas as pd
import pytest

import robust_bayes as rb

FLEXIBLE = rb.ClassifierOptions(classifier="flexible")
BY_TWO_YEARS = ("--class", "status", "--follow-up", "time", "--horizon", 24)


def cohort(seed, size=1500):
    dice = np.random.default_rng(seed)
    x = dice.normal(size=size)
    event, last = dice.exponential(35 / np.exp(0.7 * x)), dice.uniform(5, 70, size)
    status = np.where(event < last, "dead", "alive")
    return pd.DataFrame({"x": x.round(2), "time": np.minimum(event, last).round(2), "status": status})


def patients(seed, size=2000, level=0.0):
    dice = np.random.default_rng(seed)
    x, smoker = dice.normal(size=size), dice.integers(1, 3, size)
    is_ill = dice.logistic(size=size) < x + 1.5 * (smoker - 1.5) + level
    return pd.DataFrame({"x": x.round(2), "smoker": smoker, "y": np.where(is_ill, "ill", "well")})


@pytest.fixture
def saved(tmp_path):
    def saved(frame, name="data.csv"):
        frame.to_csv(tmp_path / name, index=False)
        return tmp_path / name

    return saved


def offer_in(message):
    return shlex.split(message.strip().partition("(To change this: ")[2][:-1].partition("; or ")[0])


@pytest.mark.parametrize("factor", [4.348, 30.44, 1 / 12])
def test_a_follow_up_in_another_unit_is_not_recalibrated_to(factor, saved, roc, roc_json, tmp_path):
    model, new, out = tmp_path / "model.roc", cohort(1), tmp_path / "out.roc"
    roc_json("learn", saved(cohort(0)), *BY_TWO_YEARS, "--unit", "time=months", "-o", model)
    other = saved(new.assign(time=(new["time"] * factor).round(3)), "other.csv")
    assert "observed_over_expected" not in roc_json("predict", model, other)
    for command in ("recalibrate", "update"):
        assert roc(command, model, other, "-o", out).code == 2
    assert not out.exists()
    if factor > 1:
        offer = offer_in(roc("recalibrate", model, other, "-o", out).err.splitlines()[-1])
        right = roc_json("predict", model, saved(new, "same.csv"))["observed_over_expected"]
        assert roc_json("predict", model, other, *offer[:2])["observed_over_expected"] == pytest.approx(right, 0.01)


@pytest.mark.parametrize(
    ("yes", "no", "lost"), [("yes", "no", "lost"), ("1", "0", "lost to follow-up"), ("ja", "nein", "censored")]
)
def test_no_beside_lost_is_no_competing_event(yes, no, lost, saved, roc_json):
    frame = cohort(0)
    right = roc_json("learn", saved(frame), *BY_TWO_YEARS)["follow_up"]["risk"]
    status = np.where(frame["status"] == "dead", yes, np.where(frame.index % 4, no, lost))
    found = roc_json("learn", saved(frame.assign(status=status)), *BY_TWO_YEARS, "--positive", yes)
    assert found["follow_up"]["risk"] == pytest.approx(right)


def test_a_status_that_is_not_plainly_an_event_is_asked_about(saved, roc_json, refusal):
    frame = cohort(0)
    right = roc_json("learn", saved(frame), *BY_TWO_YEARS)["follow_up"]["risk"]
    frame.loc[(frame["status"] == "alive") & (frame.index % 2 == 0), "status"] = "group B"
    asked = ("learn", saved(frame), *BY_TWO_YEARS, "--positive", "dead")
    assert 'Say what "group B" means' in refusal(*asked)
    assert roc_json(*asked, "--censored", "alive", "--censored", "group B")["follow_up"]["risk"] == pytest.approx(right)
    assert roc_json(*asked, "--competing", "group B")["follow_up"]["risk"] < right - 0.01


def test_losses_that_a_predictor_foretells_do_not_bias_the_risk():
    dice, size = np.random.default_rng(0), 20_000
    is_frail = dice.random(size) < 0.4
    event, lost = dice.exponential(np.where(is_frail, 12, 120)), dice.exponential(np.where(is_frail, 10, 300))
    status = np.where(event < lost, "dead", "alive")
    frame = pd.DataFrame({"frail": is_frail, "time": np.minimum(event, lost).round(3), "status": status})
    model = rb.learn(frame, "status", options=FLEXIBLE, variables=rb.VariableOptions(follow_up="time", horizon=24))

    def kaplan_meier(part):
        part = part.sort_values(["time", "status"], ascending=[True, False])
        return 1 - np.prod(1 - ((part["status"] == "dead") & (part["time"] <= 24)) / np.arange(len(part), 0, -1))

    by_stratum = sum(len(part) * kaplan_meier(part) for _, part in frame.groupby("frail")) / size
    assert kaplan_meier(frame) < (event <= 24).mean() - 0.08
    assert model.follow_up["risk"] == pytest.approx(by_stratum, abs=1e-4)
    assert rb.predict(model, frame).probabilities[:, 1].mean() == pytest.approx((event <= 24).mean(), abs=0.01)


def test_a_status_without_times_is_never_dropped_in_silence(saved, roc, roc_json):
    frame = cohort(0)
    right = roc_json("learn", saved(frame), *BY_TWO_YEARS)["follow_up"]["risk"]
    is_dead = frame["status"] == "dead"
    split = saved(frame.assign(time=frame["time"].where(is_dead), seen=frame["time"].mask(is_dead)))
    refused = roc("learn", split, *BY_TWO_YEARS)
    assert refused.code == 2
    found = roc_json("learn", split, *BY_TWO_YEARS, *offer_in(refused.err.splitlines()[-1]))
    assert (found["follow_up"]["risk"], found["training"]["attributes"]) == (pytest.approx(right), ["x"])


@pytest.mark.parametrize("kind", ["paper", "flexible"])
def test_an_update_keeps_the_stated_prevalence(kind):
    population = patients(2, 20_000, -2.5)
    model = rb.learn(patients(0), "y", options=rb.ClassifierOptions(classifier=kind))
    stated = rb.with_prevalence(model, {"ill": (population["y"] == "ill").mean()})
    updated = rb.update(stated, patients(1, 6000, -2.5))
    level = rb.predict(updated, population, deciding=rb.DecisionOptions(positive="ill")).observed_over_expected
    assert level == pytest.approx(1, abs=0.1)


def test_an_update_puts_both_files_weights_on_one_scale(tmp_path):
    first, second = patients(0, 300).assign(w=1.0), patients(1, 200, -2).assign(w=np.tile([6.0, 12.0], 100))
    variables = rb.VariableOptions(weight="w", columns={"x": rb.ColumnOptions(cut_points=(-1, 0, 1))})
    rb.save(rb.learn(first, "y", variables=variables), tmp_path / "model.roc")
    updated = rb.update(rb.load(tmp_path / "model.roc"), second)
    at_once = rb.learn(pd.concat([first, second]), "y", variables=variables)
    assert rb.predict(updated, first).probabilities == pytest.approx(rb.predict(at_once, first).probabilities)


def test_a_sites_recoding_is_for_its_own_files_alone(tmp_path):
    model, site, other = rb.learn(patients(0), "y"), patients(1, 400), patients(2, 400)
    swapped = site.assign(smoker=3 - site["smoker"])
    answers = rb.predict(model, swapped, recode={"smoker": {"1": "2", "2": "1"}})
    rb.save(rb.recalibrate(answers).classifier, tmp_path / "site.roc")
    kept = rb.load(tmp_path / "site.roc")
    assert rb.predict(kept, swapped).quality.auc == pytest.approx(answers.quality.auc)
    elsewhere, right = rb.predict(kept, other), rb.predict(model, other).quality.auc
    assert elsewhere.quality.auc == pytest.approx(right)
    assert any("from there?" in note.text for note in elsewhere.notes if note.warning)
    next_month = other.assign(smoker=3 - other["smoker"])
    assert rb.predict(kept, next_month, same_source=True).quality.auc == pytest.approx(right)


def test_a_filter_on_the_outcome_keeps_those_who_have_none_yet():
    frame = patients(0, 300)
    frame.loc[:29, "y"] = "unsure"
    model = rb.learn(frame, "y", variables=rb.VariableOptions(where="y != 'unsure' and x > -9"))
    new = patients(1, 5).assign(y=["ill", None, "unsure", None, None], x=[0, 0, 0, 0, -10])
    assert list(rb.to_frame(rb.predict(model, new)).index) == [0, 1, 3]


def dated(frame, form):
    start = pd.Timestamp("2012-01-01") + pd.to_timedelta(np.arange(len(frame)) % 900, "D")
    end = start + pd.to_timedelta((30 * frame["time"]).round().to_numpy(), "D")
    return frame.drop(columns="time").assign(start=start.strftime(form), end=end.strftime(form))


BY_DATES = ("--class", "status", "--follow-up", "end", "--since", "start", "--horizon", 720)


@pytest.mark.parametrize("form", ["{}", "{:.1f}", "{:,}"])
def test_dates_without_marks_are_dates(form, saved, roc_json):
    right = roc_json("learn", saved(dated(cohort(0), "%Y-%m-%d")), *BY_DATES)
    frame = dated(cohort(0), "%Y%m%d")
    path = saved(frame.assign(**{name: frame[name].astype(int).map(form.format) for name in ("start", "end")}))
    assert roc_json("learn", path, *BY_DATES)["follow_up"] == right["follow_up"]
    assert roc_json("learn", path, "--class", "status")["training"]["attributes"] == ["x"]


def test_dates_of_both_orders_are_named(saved, refusal):
    mixed = pd.concat([dated(cohort(0), "%d/%m/%Y"), dated(cohort(1, 100), "%m/%d/%Y")])
    assert "dates both ways round" in refusal("learn", saved(mixed), *BY_DATES)


@pytest.mark.parametrize("word", ["died", "deceased", "died in hospital"])
def test_death_does_not_compete_with_death(word, saved, roc, roc_json):
    frame = cohort(0)
    right = roc_json("learn", saved(frame), *BY_TWO_YEARS)["follow_up"]["risk"]
    frame.loc[(frame["status"] == "dead") & (frame.index % 3 == 0), "status"] = word
    asked = ("learn", saved(frame), *BY_TWO_YEARS, "--positive", "dead")
    assert roc_json(*asked, *offer_in(roc(*asked).err))["follow_up"]["risk"] == pytest.approx(right)
    saved(frame.replace(word, "other death"))
    assert roc_json(*asked)["follow_up"]["risk"] < right - 0.05


@pytest.mark.parametrize(("name", "yes", "no"), [("vivo", "sí", "no"), ("存活", "是", "否"), ("Überleben", 1, 0)])
def test_no_in_a_column_of_survival_is_not_taken_for_censored(name, yes, no, saved, refusal):
    frame = cohort(0)
    frame[name] = np.where(frame.pop("status") == "alive", yes, no)
    assert "means censored" in refusal("learn", saved(frame), "--class", name, *BY_TWO_YEARS[2:])


def test_a_new_files_further_status_is_censored_or_asked_about(saved, roc, roc_json, tmp_path):
    model, new = tmp_path / "model.roc", cohort(1)
    roc_json("learn", saved(cohort(0)), *BY_TWO_YEARS, "-o", model)
    right = roc_json("predict", model, saved(new))["observed_over_expected"]
    some = (new["status"] == "alive") & (new.index % 3 == 0)
    lost = saved(new.assign(status=new["status"].mask(some, "lost")))
    assert roc_json("predict", model, lost)["observed_over_expected"] == pytest.approx(right)
    moved = saved(new.assign(status=new["status"].mask(some, "transferred")))
    assert "observed_over_expected" not in roc_json("predict", model, moved)
    for command in ("recalibrate", "update"):
        assert roc(command, model, moved, "-o", tmp_path / "out.roc").code == 2
    recoded = roc_json("predict", model, moved, "--recode", "status", "transferred", "alive")
    assert recoded["observed_over_expected"] == pytest.approx(right)


def test_times_that_only_survivors_often_lack_are_refused(saved, roc_json, refusal):
    frame = cohort(0)
    right = roc_json("learn", saved(frame), *BY_TWO_YEARS)["follow_up"]["risk"]
    some = frame.index % 5 < 2
    uneven = saved(frame.assign(time=frame["time"].mask(some & (frame["status"] == "alive"))))
    assert "every risk would be wrong" in refusal("learn", uneven, *BY_TWO_YEARS, "--drop-unlabelled")
    even = roc_json("learn", saved(frame.assign(time=frame["time"].mask(some))), *BY_TWO_YEARS, "--drop-unlabelled")
    assert even["follow_up"]["risk"] == pytest.approx(right, abs=0.03)


@pytest.mark.parametrize("command", ["update", "recalibrate"])
def test_a_predictor_in_another_unit_is_not_saved_into_a_model(command, saved, roc, roc_json, tmp_path):
    def site(seed, factor):
        frame = patients(seed)
        return frame.assign(creatinine=(factor * np.exp(frame.pop("x") / 3)).round(2))

    model, out = tmp_path / "model.roc", tmp_path / "out.roc"
    roc_json("learn", saved(site(0, 1)), "--class", "y", "-o", model)
    asked = (command, model, saved(site(1, 88.4)), "-o", out)
    refused = roc(*asked)
    assert (refused.code, out.exists()) == (2, False)
    assert offer_in(refused.err.splitlines()[-1]) == ["--convert", "creatinine=creatinine / 88.4"]
    for formula in ("creatinine / 88.4", "creatinine"):
        assert roc(*asked, "--convert", f"creatinine={formula}").code == 0


def test_subjects_whose_outcome_brings_more_rows_are_told_apart_from_rows(saved, roc):
    frame = patients(0, 400, level=2).rename_axis("patient").reset_index()
    for visits_of_the_well, is_uneven in ((4, True), (1, False)):
        rows = frame.loc[frame.index.repeat(np.where(frame["y"] == "well", visits_of_the_well, 1) + 1)]
        said = roc("validate", saved(rows), "--class", "y", "--group", "patient")
        share = f'"well" have more rows: of those whose outcome is known, they are {(frame["y"] == "well").mean():.0%}'
        assert (share in said.err) == ("measures count rows" in " ".join(said.out.split())) == is_uneven


def test_a_lost_decimal_point_is_named_and_a_long_tail_is_not(saved, roc):
    frame = patients(0)
    slipped = frame.assign(x=(10 + frame["x"]).mask(frame.index == 7, 105))
    assert offer_in(roc("learn", saved(slipped), "--class", "y").err) == ["--missing", "x=105.0"]
    for seed in range(20):
        long_tailed = frame[:200].assign(x=np.random.default_rng(seed).lognormal(3, 2, 200).round(1))
        assert "slip" not in " ".join(note.text for note in rb.learn(long_tailed, "y").notes)


@pytest.mark.parametrize(("negative", "positive"), [("阴性", "阳性"), ("negativo", "detectado")])
def test_a_negative_result_is_not_the_class_of_interest(negative, positive, saved, roc_json):
    frame = patients(0, 300).replace({"well": negative, "ill": positive})
    assert roc_json("validate", saved(frame), "--class", "y")["positive"] == positive


def test_a_required_predictor_without_points_is_named(saved, roc):
    frame = patients(0).assign(noise=np.random.default_rng(1).integers(0, 2, 2000))
    asked = ("learn", saved(frame), "--class", "y", "--classifier", "points", "--always-use")
    assert 'too small an effect to count: "noise"' in roc(*asked, "noise").err
    assert "too small" not in roc(*asked, "smoker").err


def test_the_named_class_of_interest_reaches_a_report_and_is_said_not_to_be_saved(saved, roc, tmp_path):
    asked = ("learn", saved(patients(0, 300)), "--class", "y", "--positive", "ill", "-o", tmp_path / "model.roc")
    assert "does not keep its class of interest" in roc(*asked, "--report", tmp_path / "report.txt").err
    assert 'A prediction model for "ill"' in (tmp_path / "report.txt").read_text("utf-8")
    assert "does not keep" not in roc(*asked, "--save-rule").err
