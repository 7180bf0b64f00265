"""The manual's examples run, its links lead somewhere, and it names every flag."""

import inspect
import re
import shlex
import shutil
from pathlib import Path

import pytest

import robust_bayes
from roc_cli.parser import build_parser
from roc_resources import PATIENTS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(r"```(python|sh)\n(.*?)```", re.DOTALL)


def examples_of(page):
    return [
        (kind, code)
        for kind, code in EXAMPLE.findall(page.read_text("utf-8"))
        if kind == "python" or code.startswith("roc ")
    ]


@pytest.mark.parametrize("page", [page for page in PAGES if examples_of(page)], ids=lambda page: page.name)
def test_examples_run(page, roc, tmp_path, monkeypatch):
    shutil.copytree(PATIENTS.training.parent, tmp_path / "work")
    monkeypatch.chdir(tmp_path / "work")
    names = {}
    for kind, code in examples_of(page):
        if kind == "python":
            exec(code, names)
            continue
        for line in code.replace("\\\n", " ").splitlines():
            outcome = roc(*shlex.split(line)[1:])
            assert outcome.code == 0, (line, outcome.err)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#:]+)[)#]", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def flags_of(parser):
    for action in parser._actions:
        yield from action.option_strings
        for inner in action.choices.values() if isinstance(action.choices, dict) else ():
            yield from flags_of(inner)


def test_every_flag_and_public_name_is_documented():
    commands, api = ((ROOT / "docs" / name).read_text("utf-8") for name in ("command-line.md", "python-api.md"))
    assert {flag for flag in flags_of(build_parser()) if flag not in commands} <= {"-h"}
    assert [name for name in robust_bayes.__all__ if name not in api or not hasattr(robust_bayes, name)] == []


def test_every_argument_of_a_public_function_is_described():
    for function in filter(inspect.isfunction, map(vars(robust_bayes).get, robust_bayes.__all__)):
        described = re.findall(r"^ +(\w+): ", function.__doc__, re.MULTILINE)
        assert described == list(inspect.signature(function).parameters), function.__name__
