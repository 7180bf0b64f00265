"""Every language has every message, and no language reaches the data."""

import ast
import html
import json
import re
import string

import pytest

import robust_bayes as rb
from pseudo_language import CATALOG_TOOLS, CODE, install, plain_words, template, words_of
from robust_bayes.messages import LANGUAGES, in_language, nearest_language, numeral, tr_n
from robust_bayes.reports.references import Work
from roc_resources import COHORT, PARTS, PATIENTS, help_text

each_language = pytest.mark.parametrize("code", sorted(set(LANGUAGES) - {"en"}))


def values_in(text):
    return {(name, form) for _, name, form, _ in string.Formatter().parse(text) if name is not None}


def forms(texts):
    return texts if isinstance(texts, tuple | list) else [texts]


@each_language
def test_every_message_is_translated_with_its_own_values_and_compiled(code):
    catalog = CATALOG_TOOLS["updated"](code, template())
    faulty = [
        message.id
        for message in catalog
        if message.id
        for english, text in zip(reversed(forms(message.id)), reversed(forms(message.string or "")), strict=False)
        if not text
        or values_in(text) - {("count", "")} != values_in(english) - {("count", "")}
        or (english == forms(message.id)[-1] and values_in(text) != values_in(english))
    ]
    assert faulty == [], "translate these, and run resources/make_catalogs.py"
    assert CATALOG_TOOLS["po_path"](code).with_suffix(".mo").read_bytes() == CATALOG_TOOLS["compiled"](catalog)


def lacks_values(call):
    name = getattr(getattr(call, "func", None), "id", None)
    if name not in ("tr", "tr_n", "tr_as"):
        return False
    texts = call.args[name == "tr_as" :][: 1 + (name == "tr_n")]
    given = {each.arg for each in call.keywords} | ({"count"} if name == "tr_n" else set())
    if not all(isinstance(each, ast.Constant) for each in texts):
        return True
    return None not in given and any(value not in given for each in texts for value, _ in values_in(each.value))


def test_every_call_has_a_plain_message_and_gives_the_values_that_it_names():
    paths = (path for top in CATALOG_TOOLS["SOURCES"] for path in (CATALOG_TOOLS["ROOT"] / top).rglob("*.py"))
    trees = {path: ast.parse(path.read_bytes()) for path in paths if path.name != "messages.py"}
    assert [(path, call.lineno) for path, tree in trees.items() for call in ast.walk(tree) if lacks_values(call)] == []


@pytest.mark.parametrize("code", ["es", "zh"])
def test_each_help_page_has_the_sections_of_the_english_one(code):
    for path in (CATALOG_TOOLS["ROOT"] / "resources/roc_resources/help/en").iterdir():
        with in_language(code):
            text = help_text(path.stem)
        assert text != help_text(path.stem)
        assert re.findall("^#+ |^- ", text, re.M) == re.findall("^#+ |^- ", help_text(path.stem), re.M), path.name


def test_numbers_and_plurals_follow_the_language():
    with in_language("es"):
        assert numeral(1234567.891, ",.2f") == "1.234.567,89"
        assert [tr_n("{count} case", "{count} cases", count) for count in (1, 12000)] == ["1 caso", "12.000 casos"]
    assert numeral(1234.5) == "1,234.5"


def test_the_systems_language_is_followed_where_roc_speaks_it(roc, monkeypatch):
    assert list(map(nearest_language, ["es_MX.UTF-8", "zh_Hans_CN", "de_DE", "C", None])) == [
        "es",
        "zh",
        "en",
        "en",
        "en",
    ]
    run = ("describe", PATIENTS.training)
    english = roc(*run).out, roc(*run, "--json").out
    monkeypatch.setenv("LANGUAGE", "es_AR")
    assert roc(*run).out == roc(*run, "--language", "es").out != english[0]
    assert (roc(*run, "--language", "en").out, roc(*run, "--json").out) == english
    with pytest.raises(rb.RocError, match="tlh"):
        rb.set_language("tlh")


CLASSIFYING = ("learn", PATIENTS.training, "--class", "diagnosis", "--test", PATIENTS.new_cases)
HORIZON = ("--class", "status", "--follow-up", "months", "--horizon", 60, "--event", "relapse")
RUNS = {
    "paper": (*CLASSIFYING, "--statistics", "--baselines", "--shortcuts"),
    "flexible": (*CLASSIFYING, "--classifier", "flexible", "--reasons", 2, "--pending", "--subgroups", "age"),
    "points": (*CLASSIFYING, "--classifier", "points", "--threshold", 0.2, "--associations"),
    "horizon": ("learn", COHORT.training, *HORIZON, "--classifier", "weighted", "--test", COHORT.new_cases),
    "detector": (
        "one-class",
        "learn",
        PARTS.training,
        "--class",
        "status",
        "--target",
        "good",
        "--test",
        PARTS.new_cases,
    ),
}
each_run = pytest.mark.parametrize("run", RUNS.values(), ids=list(RUNS))


def without_prose(found):
    if isinstance(found, dict):
        return {key: without_prose(value) for key, value in found.items()}
    if isinstance(found, list):
        return list(map(without_prose, found))
    return None if isinstance(found, str) and " " in found else found


@each_run
def test_keys_exports_and_saved_models_do_not_follow_the_language(run, pseudo, roc_json, tmp_path):
    def written(code):
        answers, model = tmp_path / "answers.csv", tmp_path / "model.roc"
        found = roc_json(*run, "--language", code, "--predictions", answers, "-o", model)
        return without_prose(found), answers.read_text("utf-8"), json.loads(model.read_bytes())

    assert written(pseudo) == written("en")


def prose_of(page):
    """Less styles, pictures and the commands."""
    page = re.sub(r"<(style|script|pre|svg)\b.*?</\1>", "", page, flags=re.S)
    return html.unescape(re.sub("<[^>]*>", "\n", page))


@each_run
def test_a_report_has_no_untranslated_text(run, pseudo, roc, tmp_path):
    assert roc(*run, "--language", pseudo, "--report", tmp_path / "report.html").code == 0
    known = words_of(*PATIENTS, *COHORT, *PARTS) | {"RoC", "AUC", "ROC", "TRIPOD", "Aalen", "Johansen", "Relapse"}
    lines = prose_of((tmp_path / "report.html").read_text("utf-8")).splitlines()
    left = [line for line in lines if plain_words(line) - known and line not in {work.value for work in Work}]
    assert not left, "\n".join(f"{sorted(plain_words(line) - known)} in {line}" for line in left)


@pytest.mark.parametrize("kind", ["flexible", "points", "paper", "horizon"])
def test_a_calculator_and_a_card_need_only_the_messages_that_every_language_has(kind, roc, tmp_path, monkeypatch):
    page = tmp_path / "calculator.html"
    run = (*RUNS[kind], "--language", CODE, "--calculator", page)
    run += ("--score-card", tmp_path / "card.html") if kind == "points" else ()
    written = []
    for only_for_handouts in (False, True):
        install(tmp_path / str(only_for_handouts), monkeypatch, only_for_handouts)
        assert roc(*run).code == 0
        written.append([path.read_text("utf-8") for path in sorted(tmp_path.glob("*.html"))])
    assert written[0] == written[1]
    assert f'lang="{CODE}"' in written[0][0]


@each_language
def test_a_calculator_is_saved_in_the_language_that_is_asked_for(code, tmp_path):
    model = rb.learn(PATIENTS.training, "diagnosis")
    rb.save_calculator(model, tmp_path / "page.html", language=code)
    assert f'<html lang="{code}' in (tmp_path / "page.html").read_text("utf-8")
