"""The calculator, in a real browser: it answers as the engine does, and keeps to itself."""

import json
import os
import shutil

import numpy as np
import pandas as pd
import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

import robust_bayes as rb

HOSTILE = "</script><img src=x onerror=\"document.title='run'\">"
HALF_A_POINT = 0.005
FIELDS = ["age", "weight", "height", "ward", "grade", "dose", "seen", "left"]
ANSWERS = """return arguments[0].map((given) => answerFor(model, given)).map(({ texts, evidence, ...answer }) =>
    ({ ...answer, withheld: evidence.some((each) => each.isWithheld) }))"""
FORMULAS = {"bmi": "weight / (height / 100) ^ 2", "stay": "days(seen, left)", "frail": "age >= 75 and ward != 'west'"}


@pytest.fixture(scope="module")
def browser():
    program, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (program and driver):
        reason = "Chromium and its driver are not installed"
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
    options = webdriver.ChromeOptions()
    options.binary_location = program
    as_root = ["--no-sandbox"] if os.name == "posix" and os.geteuid() == 0 else []  # it refuses to start otherwise
    for flag in ("--headless", "--disable-dev-shm-usage", "--disable-background-networking", *as_root):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chromium:
        yield chromium


@pytest.fixture
def opened(browser, tmp_path):
    def opened(classifier):
        rb.save_calculator(classifier, path := tmp_path / "calculator.html")
        assert path.stat().st_size < 1e6
        browser.get_log("performance")
        browser.get(path.as_uri())
        return browser

    yield opened
    assert browser.get_log("browser") == []


def patients(seed, cases, classes=("ill", "well"), gaps=0.08):
    dice = np.random.default_rng(seed)
    frame = pd.DataFrame({"age": dice.integers(20, 95, cases), "weight": dice.normal(78, 14, cases).round(1)})
    frame["height"], frame["dose"] = dice.normal(170, 9, cases).round(), dice.normal(size=cases).round(2)
    frame["ward"], frame["grade"] = dice.choice(["east", "west", HOSTILE], cases), dice.integers(1, 4, cases)
    seen, stay = (
        pd.Timestamp("2020-01-01") + pd.to_timedelta(dice.integers(0, 700, cases), "D"),
        dice.integers(1, 40, cases),
    )
    frame["seen"], frame["left"] = (days.strftime("%Y-%m-%d") for days in (seen, seen + pd.to_timedelta(stay, "D")))
    log_odds = (frame["age"] - 60) / 20 + frame["dose"] * np.where(frame["ward"] == "east", 1.5, -1) + stay / 15
    log_odds += frame["weight"] / (frame["height"] / 100) ** 2 / 6 + frame["grade"] / 2 - 7
    noisy = log_odds + dice.logistic(size=cases)
    outcome = pd.qcut(-noisy, len(classes), classes).astype(str).mask(dice.random(cases) < gaps / 8)
    frame = frame.astype(str).mask(dice.random(frame.shape) < gaps).assign(y=outcome)
    return frame.assign(time=(np.exp(-noisy / 2) * 5).clip(0.01, dice.uniform(1, 30, cases)).round(2))


def learned(kind, classes=("ill", "well"), horizon=False, **options):
    columns = dict.fromkeys(
        ("seen", "left", "weight", "height", *(() if horizon else ("time",))), rb.ColumnOptions(kind="ignored")
    )
    follow_up = {"follow_up": "time", "horizon": 5, "event": "ill", "censored": ("well",)} if horizon else {}
    variables = rb.VariableOptions(columns=columns, derive=FORMULAS, **follow_up)
    training = patients(0, 1500, classes, gaps=0.01 if kind == "paper" else 0.08)
    training = training.dropna(subset="y") if horizon else training
    return rb.learn(training, "y", variables=variables, options=rb.ClassifierOptions(classifier=kind, **options))


def recalibrated(classifier):
    return rb.recalibrate(rb.predict(classifier, patients(2, 500).query("age > '5'")), slope=True).classifier


THREE = ("ill", "unsure", "well")
CLASSIFIERS = {
    "paper": lambda: (learned("paper"), {}),
    "paper, iterated": lambda: (learned("paper", THREE), {"propagation": "iterative", "rule": "weak"}),
    "weighted": lambda: (learned("weighted", gaps_as_evidence=True), {"threshold": 0.3, "positive": "ill"}),
    "weighted, three": lambda: (learned("weighted", THREE), {"rule": "pairwise", "gap_bias": 2}),
    "flexible": lambda: (recalibrated(learned("flexible")), {"costs": {"ill": {"well": 1}, "well": {"ill": 3}}}),
    "flexible, three": lambda: (learned("flexible", THREE), {"threshold": 0.25, "positive": "unsure"}),
    "flexible, horizon": lambda: (learned("flexible", horizon=True), {}),
    "points": lambda: (recalibrated(learned("points")), {"threshold": 0.4, "positive": "ill"}),
}


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_it_agrees_with_the_engine(opened, name):
    classifier, rule = CLASSIFIERS[name]()
    classifier = rb.with_rule(classifier, rb.DecisionOptions(**rule))
    assert bool(classifier.scorecard.pairs) == name.startswith("flexible")
    cases = patients(1, 300, gaps=0.2)[FIELDS]
    given = [
        [[name, None if pd.isna(text) else text] for name, text in case.items()] for case in cases.to_dict("records")
    ]
    page = opened(classifier)
    found = page.execute_script(ANSWERS, given)
    answers = rb.predict(classifier, cases)
    bounds = answers.intervals(slice(None))
    is_scored = np.array([not each["withheld"] for each in found])  # a bin of a few cases is not
    assert is_scored.mean() > 0.9
    for key, expected in (("risks", answers.probabilities), ("lower", bounds.lower), ("upper", bounds.upper)):
        assert np.abs(np.array([each[key] for each in found]) - expected)[is_scored].max() < HALF_A_POINT
    assert np.mean(([each["decision"] for each in found] == answers.decisions)[is_scored]) > 0.99
    assert len(set(answers.decisions)) > 1
    if name == "points":
        assert [each["points"] for each in found] == rb.to_frame(answers)["points"].tolist()
    target = page.execute_script("return model.target")
    for at in range(40):
        pending, own = answers.explain(at).pending, found[at]["pending"]
        if own["unknown"] and is_scored[at] and not name.startswith("paper"):  # whose far bins are withheld
            assert (own["lower"], own["upper"]) == pytest.approx(
                (pending.lower[target], pending.upper[target]), abs=HALF_A_POINT
            )
            assert own["likely"] == (pytest.approx(pending.likely[target], abs=0.01) if pending.likely else None)


def test_it_works_by_keyboard_with_a_decimal_comma_and_warns_of_the_range(opened):
    classifier = learned("weighted")
    page = opened(classifier)
    labels = page.find_elements(By.TAG_NAME, "label")
    controls = page.find_elements(By.CSS_SELECTOR, "input, select")
    assert [label.get_attribute("for") for label in labels] == [each.get_attribute("id") for each in controls]
    typed = {"age": "61", "weight": "80,5", "height": "171", "grade": "2"}
    for label in labels:
        while page.switch_to.active_element.get_attribute("id") != label.get_attribute("for"):
            webdriver.ActionChains(page).send_keys(Keys.TAB).perform()  # a date has three stops
        webdriver.ActionChains(page).send_keys(typed.get(label.text, "")).perform()
    case = pd.DataFrame([dict.fromkeys(FIELDS) | typed | {"weight": "80.5"}])
    risk = rb.predict(classifier, case).probabilities[0, page.execute_script("return model.target")]
    assert f"Risk {risk:.0%} so far" in page.find_element(By.ID, "summary").text
    controls[[label.text for label in labels].index("height")].send_keys(Keys.BACKSPACE, Keys.ENTER)
    assert "17 is outside the training range" in page.find_element(By.ID, "fields").text


def test_names_stay_text_and_nothing_is_fetched_or_kept(opened):
    frame = patients(0, 400, (HOSTILE, "well"))[["ward", "age", "y"]].rename(columns={"age": HOSTILE})
    frame["ward"] = frame["ward"].mask(frame["y"] == "well", "east")
    page = opened(rb.with_rule(rb.learn(frame, "y"), rb.DecisionOptions(positive=HOSTILE), note=HOSTILE))
    page.find_element(By.TAG_NAME, "input").send_keys("70", Keys.ENTER)
    assert all(HOSTILE in page.find_element(By.TAG_NAME, tag).text for tag in ("h1", "form", "section"))
    assert page.title != "run"
    assert not page.find_elements(By.TAG_NAME, "img")
    events = [json.loads(entry["message"])["message"] for entry in page.get_log("performance")]
    asked = [each["params"]["request"]["url"] for each in events if each["method"] == "Network.requestWillBeSent"]
    assert [url for url in asked if not url.startswith("data:")] == [page.current_url]
    assert page.execute_script("return localStorage.length + document.cookie.length") == 0


def test_a_detector_has_none(tmp_path):
    detector = rb.learn_detector(patients(0, 60, gaps=0)[["age", "dose"]])
    with pytest.raises(rb.RocError, match="holds its cases"):
        rb.save_calculator(detector, tmp_path / "calculator.html")
