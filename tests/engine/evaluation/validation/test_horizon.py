"""Risk by a horizon. Figures marked as R's are from its survival package, 3.5."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import brier_score_loss, log_loss, roc_auc_score

import robust_bayes as rb
from robust_bayes.choices import Choices
from robust_bayes.evaluation import fold_splits
from robust_bayes.session import Session
from robust_bayes.variables import Followed, ObservedRisk
from roc_resources import COHORT

WORKED = "x,t,e / a,1,1 / b,2,0 / a,3,1 / b,3,0 / a,4,1 / b,6,0 / a,7,1 / b,8,0"
BY_FIVE = ("--class", "e", "--follow-up", "t", "--horizon", 5)
RELAPSE = ("--class", "status", "--follow-up", "months", "--horizon", 60, "--positive", "relapse")
FLEXIBLE = rb.ClassifierOptions(classifier="flexible")


def cases_of(path, name, **variables):
    choices = Choices(paths=(str(path),), class_name=name, variables=rb.VariableOptions(**variables))
    return Session(choices).ready().training.cases


def test_the_worked_case(write):
    cases = cases_of(write(WORKED), "e", follow_up="t", horizon=5)
    assert cases.weights == pytest.approx([1, 0, 7 / 6, 0, *[35 / 24] * 4])
    assert cases.labels.tolist() == [1, 2, 1, 2, 1, 0, 0, 0]
    assert ObservedRisk.of(cases).bounds == (3 / 8, 5 / 8)


def test_an_event_at_the_horizon_counts_and_a_case_last_seen_then_is_not_lost(write):
    cases = cases_of(write("x,t,e / a,2,0 / b,5,1 / a,5,0 / b,9,1"), "e", follow_up="t", horizon=5)
    assert (cases.labels.tolist(), cases.weights.tolist()) == ([2, 1, 0, 0], pytest.approx([0, *[4 / 3] * 3]))


@pytest.mark.parametrize(
    ("file", "columns", "horizon", "event", "risk", "censored"),
    [
        ("rotterdam-relapse", ("relapse", "days"), 1826, "1", 0.432141, 126),
        ("gbsg-relapse", ("relapse", "days"), 1826, "1", 0.508355, 278),
        ("mgus2-first-event", ("first", "months"), 180, "progression", 0.087056, None),
        ("mgus2-first-event", ("first", "months"), 180, "death", 0.665923, None),
    ],
)
def test_rs_risks(file, columns, horizon, event, risk, censored, shared, roc_json):
    flags = ("--class", columns[0], "--follow-up", columns[1], "--horizon", horizon, "--positive", event)
    found = roc_json("validate", shared / "survival" / f"{file}.csv", *flags)
    assert [found["follow_up"][key] for key in ("risk", "observed")] == pytest.approx([risk] * 2, abs=1e-6)
    assert (found["positive"], found["follow_up"]["horizon"]) == (event, horizon)
    assert censored in (None, found["follow_up"]["censored"])


def test_rs_intervals_and_median_follow_up(shared):
    folder = shared / "survival"
    observed = ObservedRisk.of(cases_of(folder / "rotterdam-relapse.csv", "relapse", follow_up="days", horizon=1826))
    assert observed.interval == pytest.approx((0.413947242, 0.449769578), abs=1e-8)
    assert (observed.followed, observed.table.median_follow_up) == (1581, 3387)
    competing = cases_of(
        folder / "mgus2-first-event.csv", "first", follow_up="months", horizon=180, event="progression"
    )
    assert np.linalg.norm(competing.followed.influences(None)) == pytest.approx(0.00832338639)
    weighted = cases_of(folder / "gbsg-relapse.csv", "relapse", follow_up="days", horizon=1826, weight="age")
    observed = ObservedRisk.of(weighted)
    assert [observed.risk, weighted.class_sizes(2)[1] / 686] == pytest.approx([0.5102771761] * 2)
    assert observed.interval[1] == pytest.approx(1 - 0.4897228239 * np.exp(-1.959964 * 0.0237731421 / 0.4897228239))


def test_rotterdams_model_in_germany(shared):
    variables, folder = rb.VariableOptions(follow_up="days", horizon=1826), shared / "survival"
    model = rb.learn(folder / "rotterdam-relapse.csv", "relapse", options=FLEXIBLE, variables=variables)
    answers = rb.predict(model, folder / "gbsg-relapse.csv")
    assert answers.quality.auc >= 0.695
    assert 0.95 <= answers.observed_over_expected <= 1.12
    cases, risks = answers.matched.cases, answers.probabilities[:, 1].round(12)  # equal sums are ties
    assert answers.observed_over_expected == pytest.approx(0.508355 / risks.mean(), abs=1e-5)
    theirs = [
        measure(cases.labels == 1, risks, sample_weight=cases.weights)
        for measure in (roc_auc_score, log_loss, brier_score_loss)
    ]
    assert [answers.quality.auc, answers.quality.log_loss, answers.quality.brier] == pytest.approx(theirs)


def simulated(dice, size):
    """About 40% are censored before a time of 1."""
    x = dice.normal(size=(size, 3))
    event, last_seen = dice.exponential(np.exp(0.5 - x @ [0.8, -0.5, 0])), dice.exponential(1.25, size)
    frame = pd.DataFrame(x.round(3), columns=list("abc"))
    return frame.assign(t=np.minimum(event, last_seen), e=(event <= last_seen).astype(int)), event <= 1


def test_with_two_fifths_censored_risks_are_calibrated_and_the_aucs_interval_covers():
    dice = np.random.default_rng(0)
    frame, _ = simulated(dice, 6000)
    model = rb.learn(frame, "e", options=FLEXIBLE, variables=rb.VariableOptions(follow_up="t", horizon=1))
    assert model.follow_up["censored"] / 6000 == pytest.approx(0.4, abs=0.02)
    frame, truth = simulated(dice, 60_000)
    answers = rb.predict(model, frame)
    risks = answers.probabilities[:, 1]
    true_auc, fifths = roc_auc_score(truth, risks), pd.qcut(risks, 5, labels=False)
    assert np.bincount(fifths, truth - risks) / 12_000 == pytest.approx(np.zeros(5), abs=0.035)
    assert answers.quality.auc == pytest.approx(true_auc, abs=0.006)
    truths = {
        "auc": true_auc,
        "brier": brier_score_loss(truth, risks),
        "observed_over_expected": truth.mean() / risks.mean(),
    }
    truths["sensitivity"] = (risks[truth] > 0.5).mean()
    intervals = [rb.predict(model, frame[start : start + 300]).confidence_intervals for start in range(0, 60_000, 300)]
    for name, value in truths.items():
        covered = np.mean([low <= value <= high for low, high in (each[name] for each in intervals)])
        assert 0.91 <= covered <= 0.99, name


@pytest.mark.parametrize("kind", ["paper", "weighted", "flexible"])
def test_with_nobody_censored_the_results_are_the_ordinary_ones(kind):
    frame = pd.read_csv(COHORT.training).query("status != 'censored' or months >= 60")
    plain = frame.assign(status=np.where((frame.status == "relapse") & (frame.months <= 60), "relapse", "no relapse"))
    options, variables = (
        rb.ClassifierOptions(classifier=kind),
        rb.VariableOptions(follow_up="months", horizon=60, event="relapse"),
    )
    ours = rb.cross_validate(frame, "status", options=options, variables=variables)
    figures = ours.figures()
    assert figures.pop("follow_up")["scored_censored"] == 0
    assert figures == rb.cross_validate(plain.drop(columns="months"), "status", options=options).figures()
    assert any("Nobody was censored" in note.text for note in ours.notes)


def test_a_folds_weights_owe_nothing_to_its_held_out_cases_and_the_censored_are_answered_too():
    cases = cases_of(COHORT.training, "status", follow_up="months", horizon=60, event="relapse")
    splits = list(fold_splits(cases, 2, rb.FoldOptions()))
    assert sorted(np.concatenate([split.rows for split in splits])) == list(range(len(cases)))
    for training, test, _, rows in splits:
        alone = Followed(*(np.delete(each, rows) for each in cases.followed[:2]), 60)
        assert training.weights == pytest.approx(alone.weights(None))
        assert test.weights == pytest.approx(cases.weights[rows])


def test_counted_rows_are_as_their_copies(write, roc_json):
    rows = [f"{x},{t},{e}" for x in "ab" for t in (1, 3, 4, 8) for e in (0, 1)]
    counts = np.random.default_rng(0).integers(1, 30, len(rows))
    short = write(" / ".join(["x,t,e,n", *(f"{row},{n}" for row, n in zip(rows, counts, strict=True))]), "short.csv")
    long = write(" / ".join(["x,t,e", *np.repeat(rows, counts)]))
    first, second = roc_json("validate", short, *BY_FIVE, "--count", "n"), roc_json("validate", long, *BY_FIVE)
    for key in ("auc", "brier", "accuracy"):
        assert [first[key], *first["intervals"][key]] == pytest.approx([second[key], *second["intervals"][key]])
    assert first["follow_up"]["observed_interval"] == pytest.approx(second["follow_up"]["observed_interval"])


def test_two_dates_give_days(write, roc_json):
    start = pd.Timestamp("2020-02-20")
    rows = [line.split(",") for line in WORKED.split(" / ")[1:]]
    lines = [f"{x},20/02/2020,{start + pd.Timedelta(days=365 * int(t)):%d/%m/%Y},{e}" for x, t, e in rows]
    path = write(" / ".join(["x,entered,seen,died", *lines]))
    assert any("understates the risk" in text for text in roc_json("learn", path, "--class", "died")["warnings"])
    found = roc_json("learn", path, "--class", "died", "--follow-up", "seen", "--since", "entered", "--horizon", 1826)
    assert found["follow_up"] == {
        "horizon": 1826,
        "outcome": "death within five years",
        "risk": pytest.approx(29 / 64),
        "censored": 2,
    }


@pytest.mark.parametrize(
    ("change", "flags", "message"),
    [
        (("a,3,1", "a,-3,1"), (), '"t" is negative in 1 row of data.csv, first in row 3'),
        (("a,3,1", "a,soon,1"), (), '"soon", which is no time. (To change this: --missing t=soon)'),
        (("", ""), ("--horizon", 9), "is past the last follow-up in data.csv, 8"),
        (("", ""), ("--horizon", 0.5), "no event to learn from"),
        ((",1 /", ",0 /"), (), "every case is censored"),
        (("a,7,1", "a,7,2"), (), 'several events, "1" and "2"'),
        ((",0", ",2"), (), "Say which value"),
        (("", ""), ("--positive", 0), '"0" cannot be the event'),
        (("", ""), ("--follow-up", "e"), "both the status and the follow-up"),
        (("", ""), ("--follow-up", "nope"), 'no column "nope"'),
    ],
)
def test_refusals(change, flags, message, write, refusal):
    assert message in refusal("learn", write(WORKED.replace(*change)), *BY_FIVE, *flags)


def test_a_horizon_alone_is_refused_and_few_at_risk_get_a_warning(write, refusal, roc_json):
    assert "needs both" in refusal("learn", write(WORKED), "--class", "e", "--horizon", 5)
    assert any(
        "Only 3 cases were still at risk" in text for text in roc_json("learn", write(WORKED), *BY_FIVE)["warnings"]
    )


def test_a_missing_time_or_status_is_a_missing_class(write, roc_json):
    path = write(f"{WORKED} / a,,1 / b,4,")
    kept = roc_json("learn", path, *BY_FIVE, "--classify-unlabelled")
    assert (kept["training"]["missing_classes"], kept["cases"], kept["follow_up"]["risk"]) == (
        2,
        2,
        pytest.approx(29 / 64),
    )
    assert roc_json("learn", path, *BY_FIVE, "--drop-unlabelled")["training"]["cases"] == 8


def test_a_saved_model_answers_new_cases_with_or_without_their_follow_up(tmp_path, roc, roc_json):
    model, frame = tmp_path / "model.roc", pd.read_csv(COHORT.new_cases)
    tested = roc_json(
        "learn", COHORT.training, *RELAPSE, "--classifier", "flexible", "-o", model, "--test", COHORT.new_cases
    )
    again = roc_json("predict", model, COHORT.new_cases)
    assert [again[key] for key in ("auc", "follow_up", "training")] == [
        tested[key] for key in ("auc", "follow_up", "training")
    ]
    for cases, warning in (
        (frame.drop(columns=["months", "status"]), None),
        (frame.assign(months="", status=""), None),
        (frame.drop(columns="months"), "that needs the follow-up"),
        (frame.assign(months=frame.months / 12), "Check the unit"),
    ):
        cases.to_csv(tmp_path / "new.csv", index=False)
        found = roc_json("predict", model, tmp_path / "new.csv")
        assert (found["cases"], "auc" in found) == (500, False)
        assert [warning in text for text in found["warnings"]] == ([True] if warning else [])
    assert "The risk of relapse within five years is" in roc("predict", model, "--case", "stage=III").out


def test_an_update_weighs_each_file_by_its_own_follow_up(tmp_path, roc_json, refusal):
    model, both = tmp_path / "model.roc", tmp_path / "both.roc"
    first = roc_json("learn", COHORT.training, *RELAPSE, "--classifier", "flexible", "--updatable", "-o", model)[
        "follow_up"
    ]
    second = roc_json("learn", COHORT.new_cases, *RELAPSE)["follow_up"]
    found = roc_json("update", model, COHORT.new_cases, "-o", both)
    assert any("come from its own follow-up" in text for text in found["notes"])
    assert rb.load(both).follow_up["risk"] == pytest.approx((900 * first["risk"] + 500 * second["risk"]) / 1400)
    assert (found["cases"], found["follow_up"]["censored"]) == (1400, first["censored"] + second["censored"])
    pd.read_csv(COHORT.new_cases).query("months < 30").to_csv(tmp_path / "short.csv", index=False)
    assert "Learn anew from all the files" in refusal("update", model, tmp_path / "short.csv", "-o", both)


def test_the_report_and_every_follow_up_question(tmp_path, roc_json):
    questions = (
        "--risk-groups",
        "--baselines",
        "--shortcuts",
        "--gap-costs",
        "--switches",
        "--ways-out",
        "--statistics",
    )
    found = roc_json(
        "validate", COHORT.training, *RELAPSE, "--classifier", "weighted", *questions, "--log", tmp_path / "log.txt"
    )
    groups = found["risk_groups"]
    assert sum(group["cases"] for group in groups) == 900
    assert all(group["interval"][0] - 0.03 < group["estimated"] < group["interval"][1] + 0.03 for group in groups)
    log = " ".join((tmp_path / "log.txt").read_text("utf-8").split())
    for words in (
        "Median follow-up",
        "If none of them had the event",
        "was a competing event",
        "Vock DM",
        "--horizon 60",
    ):
        assert words in log


@pytest.mark.parametrize("classes", [("censored", "censored", "dead", "ill"), ("alive", "censored", "alive")])
def test_censored_is_never_the_class_of_interest(classes, write, roc_json):
    path = write(" / ".join(["x,y", *(f"s{at % 3},{classes[at % len(classes)]}" for at in range(60))]))
    found = roc_json("validate", path, "--class", "y")
    assert found["positive"] != "censored"
    assert any("is learned as an outcome" in text for text in found["warnings"])
