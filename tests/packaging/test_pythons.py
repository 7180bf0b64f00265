"""The first command installs the pins, or says what to do."""

import ast
import sys
import sysconfig
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[2]


def requirements_in(name):
    lines = (ROOT / "packaging" / name).read_text("utf-8").splitlines()
    return [Requirement(line) for line in lines if line and not line.startswith("#")]


@pytest.fixture
def environment(script, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["packaging/run.py"])
    return script("environment")


@pytest.mark.parametrize(
    ("owner", "name", "value", "cause"),
    [
        (sys, "version_info", (3, 10, 13), "this is Python 3.10"),
        (sys, "version_info", (3, 16, 0), "this is Python 3.16"),
        (sys, "maxsize", 2**31 - 1, "32-bit"),
        (sys.implementation, "name", "pypy", "this is pypy"),
        (sysconfig, "get_config_var", lambda _: 1, "free-threaded"),
        (sysconfig, "get_platform", lambda: "win-arm64", "the one for x64"),
    ],
)
def test_an_unsuitable_python_is_told_what_to_do(environment, tmp_path, owner, name, value, cause):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(owner, name, value)
        with pytest.raises(SystemExit) as refusal:
            environment.install(tmp_path / "venv", ".")
    for part in (cause, "64-bit Python from 3.11 to 3.15", "3.15 packaging/run.py"):
        assert part in refusal.value.code
    assert not (tmp_path / "venv").exists()


@pytest.mark.parametrize("minor", [11, 15])
def test_both_ends_of_the_range_are_accepted(environment, minor):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "version_info", (3, minor, 9))
        found = environment.obstacle()
    assert found == ""


def test_a_python_without_venv_is_told_what_to_install(environment, monkeypatch, tmp_path):
    monkeypatch.setattr(environment, "find_spec", lambda _: None)
    with pytest.raises(SystemExit, match="apt-get install python3-venv"):
        environment.install(tmp_path / "venv", ".")


@pytest.mark.parametrize("was_there", [False, True])
def test_a_failure_removes_only_an_environment_that_it_made(environment, monkeypatch, tmp_path, was_there):
    def create(folder, **_):
        environment.python_of(folder).parent.mkdir(parents=True)
        environment.python_of(folder).touch()

    monkeypatch.setattr(environment.venv, "create", create)
    monkeypatch.setattr(environment.subprocess, "call", lambda *_, **__: 1)
    if was_there:
        create(tmp_path / "venv")
    with pytest.raises(SystemExit, match="The installation failed"):
        environment.install(tmp_path / "venv", ".")
    assert (tmp_path / "venv").exists() == was_there


@pytest.mark.parametrize("name", ["run.py", "build.py", "environment.py", "gnu.py", "installers.py", "shrink.py"])
def test_an_old_python_can_parse_what_comes_before_the_advice(name):
    ast.parse((ROOT / "packaging" / name).read_text("utf-8"), feature_version=(3, 6))


def test_every_python_has_one_pin_of_each_package(environment):
    pins = requirements_in("constraints.txt")
    for minor in range(environment.OLDEST[1], environment.NEWEST[1] + 1):
        names = [pin.name for pin in pins if not pin.marker or pin.marker.evaluate({"python_version": f"3.{minor}"})]
        assert sorted(names) == sorted({pin.name for pin in pins})


def test_the_least_versions_are_those_that_the_project_allows(environment):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    least = {str(pin) for pin in requirements_in("constraints-least.txt")}
    assert {line.replace(">=", "==") for line in project["dependencies"]} <= least
    assert project["requires-python"] == ">={}.{}".format(*environment.OLDEST)
