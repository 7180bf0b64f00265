"""The calculator, in a real browser: it answers as the engine does, and keeps to itself."""

import base64
import json
import os
import re
import shutil

import numpy as np
import pandas as pd
import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

import robust_bayes as rb
from robust_bayes.formulas.parsing import FUNCTIONS
from robust_bayes.variables.new_data.matching import match_typed
from roc_resources import PATIENTS
from wards import CLASSIFIERS, EVERY_FUNCTION, FIELDS, HOSTILE, learned, patients, with_every_function

HALF_A_POINT = 0.005
ANSWERS = """return arguments[0].map((given) => answerFor(model, given)).map(({ texts, evidence, ...answer }) =>
    ({ ...answer, texts: Object.fromEntries(texts), withheld: evidence.some((each) => each.isWithheld) }))"""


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
    def opened(classifier, language=None):
        rb.save_calculator(classifier, path := tmp_path / "calculator.html", language=language)
        assert path.stat().st_size < 1e6
        browser.get_log("performance")
        browser.get(path.as_uri())
        return browser

    yield opened
    assert browser.get_log("browser") == []


def as_given(cases, gap=None):
    """`gap` is "" for a value that was not measured."""
    return [
        [[name, gap if pd.isna(text) else text] for name, text in case.items()] for case in cases.to_dict("records")
    ]


def fill(page, **values):
    """Types or chooses these values, and returns the answer bar's text."""
    for name, text in values.items():
        (label,) = (each for each in page.find_elements(By.CSS_SELECTOR, "label[for]") if each.text.startswith(name))
        control = page.find_element(By.ID, label.get_attribute("for"))
        if control.tag_name == "input":
            control.clear()
        control.send_keys(text)
    return page.find_element(By.ID, "summary").text


def pages_printed(page):
    return len(re.findall(rb"/Type\s*/Page\b", base64.b64decode(page.print_page())))


@pytest.fixture
def phone(browser):
    size = {"width": 360, "height": 640, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
    yield
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_it_agrees_with_the_engine(opened, name):
    classifier, rule = CLASSIFIERS[name]()
    classifier = rb.with_rule(classifier, rb.DecisionOptions(**rule))
    assert bool(classifier.scorecard.pairs) == name.startswith("flexible")
    cases = patients(1, 300, gaps=0.2)[FIELDS]
    given = as_given(cases, gap="" if name == "weighted" else None)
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
    same_test = []
    for at in range(60):
        pending, own, focus = answers.explain(at).pending, found[at]["pending"], found[at]["focus"]
        if own["unknown"] and is_scored[at] and not name.startswith("paper"):  # whose far bins are withheld
            possible = pending.lower[focus], pending.upper[focus]
            assert (own["lower"], own["upper"]) == pytest.approx(possible, abs=HALF_A_POINT)
            assert own["likely"] == (pytest.approx(pending.likely[focus], abs=0.01) if pending.likely else None)
            assert own["couldFlip"] or not pending.could_flip
        if own["unknown"] and is_scored[at] and pending.next_tests:
            chances = {test.name: test.chance for test in pending.next_tests}
            assert chances[own["unknown"][0]["name"]] > pending.next_tests[0].chance - 0.03
            same_test.append(own["unknown"][0]["name"] == pending.next_tests[0].name)
    assert np.mean(same_test) > 0.9


def test_it_works_by_keyboard_with_a_decimal_comma_and_warns_of_the_range(opened):
    classifier = learned("weighted")
    page = opened(classifier)
    labels = page.find_elements(By.CSS_SELECTOR, "label[for]")
    controls = page.find_elements(By.CSS_SELECTOR, "input, select")
    assert [label.get_attribute("for") for label in labels] == [each.get_attribute("id") for each in controls]
    typed = {"age": "61", "weight": "80,5", "height": "171", "grade": "2"}
    for label in labels:
        while page.switch_to.active_element.get_attribute("id") != label.get_attribute("for"):
            webdriver.ActionChains(page).send_keys(Keys.TAB).perform()  # a date has three stops
        webdriver.ActionChains(page).send_keys(typed.get(label.text, "")).perform()
    case = pd.DataFrame([dict.fromkeys(FIELDS) | typed | {"weight": "80.5"}])
    risk = rb.predict(classifier, case).probabilities[0, page.execute_script("return model.target")]
    assert f": {risk:.0%}" in page.find_element(By.ID, "summary").text
    controls[[label.text for label in labels].index("height")].send_keys(Keys.BACKSPACE, Keys.ENTER)
    assert "height: 17 is far outside" in page.find_element(By.ID, "summary").text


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


def test_every_function_of_a_formula_gives_the_engines_value(opened):
    assert all(f"{name}(" in " ".join(EVERY_FUNCTION.values()) for name in FUNCTIONS)
    classifier = with_every_function()
    cases = patients(1, 300, gaps=0.15)[FIELDS]
    found = opened(classifier).execute_script(ANSWERS, as_given(cases))
    table = rb.predict(classifier, cases).matched.table
    for name in EVERY_FUNCTION:
        column = table.column(name)
        expected = [column.texts[code].as_py() or None for code in column.codes]
        own = [each["texts"][name] for each in found]
        assert 20 < expected.count(None) < 280
        if name == "f4":
            assert own == expected
        else:
            np.testing.assert_allclose(np.array(own, float), np.array(expected, float), 1e-9)


def lender(**variables):
    dice = np.random.default_rng(0)
    frame = pd.DataFrame({"income": dice.integers(9000, 150000, 600), "kg": dice.normal(80, 12, 600).round(1)})
    frame["dose"] = dice.uniform(1, 3000, 600).round(3)
    frame["age"] = dice.integers(18, 90, 600)
    frame["sex"] = dice.integers(1, 3, 600)
    log_odds = frame.age / 15 - frame.income / 40000 + frame.kg / 20 + frame.dose / 2000 + frame.sex - 8
    frame["bad"] = (dice.logistic(size=600) < log_odds).astype(int)
    options = rb.VariableOptions(columns={"kg": rb.ColumnOptions(unit="kg")}, **variables)
    return rb.learn(frame, "bad", variables=options, options=rb.ClassifierOptions(classifier="flexible"))


def test_numbers_are_read_as_the_engine_reads_them(opened):
    classifier = lender()
    page = opened(classifier)
    typed = [
        "15,000",
        "$120000",
        "34%",
        ">100",
        "< 0.5",
        "≥7",
        "1 234,5",
        "1'234.5",
        "−5",
        "１２１",  # noqa: RUF001
        "٨٠٫٥",  # noqa: RUF001
        "1e2",
        "80,5",
    ]
    typed += ["72 kg", "150 lb", "12.3 H", "90*", "€ 5", "1,23,456", "7O", "1.2.3", "12 apples", "5-6", "3 cm", "--1"]
    script = (
        "return arguments[0].map((text) => readings(model.numbers, model.fields.find((f) => f.name === 'kg'), text))"
    )
    for text, own in zip(typed, page.execute_script(script, typed), strict=True):
        coded = match_typed(classifier.schema, {"kg": text}).cases.columns["kg"]
        assert (own or [np.nan])[0] == pytest.approx(coded.numbers[coded.codes[0]], 1e-9, nan_ok=True), text


def test_a_german_page_asks_whether_a_point_groups_thousands(opened):
    page = opened(lender(), "de")
    plain = fill(page, age="40", income="15875", kg="90", dose="2000")
    assert fill(page, income="15.875") == "Noch keine Antwort\nincome: Meinen Sie 15875 oder 15,875?"
    page.find_element(By.XPATH, "//button[.='15875']").click()
    assert fill(page, kg="90,0") == plain


def test_it_says_what_of_and_what_to_do_and_gives_no_firm_answer_to_a_slip(opened, phone):
    wording = rb.Wording(
        outcome="default", above="Decline.", below="Accept.", codes={"sex": {"1": "woman", "2": "man"}}
    )
    page = opened(rb.with_rule(lender(where=["age >= 21"]), rb.DecisionOptions(threshold=0.2), wording=wording))
    assert page.find_element(By.TAG_NAME, "h1").text == "Default: how likely?"
    assert re.search(r"may change that.*Find out .* next", fill(page, age="80"), re.DOTALL)
    high = fill(page, income="15,000", kg="90", dose="2000", sex="man")
    assert re.fullmatch(r"Default: \d+%\nAbove the threshold of 20%. Decline.", high)
    assert fill(page, income="15000") == high
    assert fill(page, dose="1,250") == "No answer yet\ndose: is that 1250 or 1.25?"
    page.find_element(By.XPATH, "//button[.='1.25']").click()
    assert "Below the threshold of 20%. Accept." in fill(page, age="22", income="140000")
    for slip, cause in (
        ("-58", "age: -58 is far outside"),
        ("19", "only for cases in which age >= 21"),
        ("x", "age: "),
    ):
        said = fill(page, age=slip)
        assert (said.startswith("No answer"), cause in said, "%" in said) == (True, True, False)
        hint, bar = (page.find_element(By.CSS_SELECTOR, each).rect for each in ("input:focus + div", "#summary"))
        assert hint["y"] + hint["height"] <= bar["y"] + 1
    fill(page, age="50")
    assert not re.search("dominance|= 1|÷|refer", page.find_element(By.TAG_NAME, "body").text)
    assert page.execute_script("return document.documentElement.scrollWidth") <= 360


def test_it_copies_prints_on_one_page_and_clears(opened):
    page = opened(lender())
    said = fill(page, age="80", income="15000").splitlines()[0]
    page.execute_script("document.addEventListener('copy', (event) => (window.copied = event.target.value))")
    page.find_element(By.ID, "copy").send_keys(Keys.ENTER)
    copied = page.execute_script("return window.copied")
    assert all(
        part in copied
        for part in (said, "age: 80", "sex: unknown", page.find_element(By.ID, "date").get_attribute("textContent"))
    )
    assert pages_printed(page) == 1
    page.find_element(By.ID, "clear").send_keys(Keys.ENTER)
    assert page.switch_to.active_element.get_attribute("id") == "field-0"
    assert "Give what you know" in fill(page)


def test_with_several_outcomes_it_leads_with_the_likeliest(opened):
    classifier = learned("flexible", ("ill", "unsure", "well"))
    case = {"age": "25", "weight": "50", "height": "185", "grade": "1"}
    answers = rb.predict(classifier, pd.DataFrame([dict.fromkeys(FIELDS) | case]))
    assert fill(opened(classifier), **case).startswith(f"Likeliest: {answers.likeliest[0]}, ")


def test_a_blank_is_unknown_until_it_is_marked_as_not_measured(opened):
    frame = patients(0, 800, gaps=0)[["age", "dose", "y"]]
    frame["dose"] = frame["dose"].mask((frame["y"] == "ill") & (frame.index % 3 > 0))
    classifier = rb.learn(frame, "y", options=rb.ClassifierOptions(classifier="flexible", gaps_as_evidence=True))
    page = opened(rb.with_rule(classifier, rb.DecisionOptions(positive="ill")))
    assert "50%" in page.find_element(By.ID, "details").text
    assert 35 < int(re.search(r"Ill: (\d+)%", fill(page, age="57"))[1]) < 65
    page.find_element(By.CSS_SELECTOR, ".tick input").click()
    assert re.search(r"Ill: (9\d|>99)%", fill(page))


def test_the_card_fits_a_phone_and_one_sheet(browser, phone, tmp_path):
    rb.save_score_card(rb.with_rule(learned("points"), rb.DecisionOptions(threshold=0.3)), tmp_path / "card.html")
    browser.get((tmp_path / "card.html").as_uri())
    widths = "return [document.documentElement, ...document.querySelectorAll('.wide')].map((each) => each.scrollWidth)"
    assert max(browser.execute_script(widths)) <= 360
    assert pages_printed(browser) == 1


def test_the_command_warns_of_raw_codes_and_the_saved_model_keeps_its_words(roc, refusal, tmp_path):
    rb.save(lender(), model := tmp_path / "model.roc")
    export = "export", model, "--calculator", tmp_path / "page.html"
    assert 'bare numbers for "sex"' in roc(*export).err
    assert "bare numbers" not in roc(*export, "--code", "sex", 1, "woman", "--code", "sex", 2, "man").err
    assert 'no value "3"' in refusal(*export, "--code", "sex", 3, "other")
    learn = "learn", PATIENTS.training, "--class", "diagnosis", "--save-rule", "-o", model
    roc(*learn, "--outcome-name", "Diabetes", "--field-name", "age=Age today", "--field-unit", "age=years")
    roc(*export)
    assert all(part in (tmp_path / "page.html").read_text("utf-8") for part in ("Diabetes: how", "Age today (years)"))
