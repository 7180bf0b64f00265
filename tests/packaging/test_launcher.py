"""The application starts the right program, and keeps matplotlib's list of fonts between starts."""

import os
import subprocess
import sys

import pytest


@pytest.fixture
def launcher(script, monkeypatch):
    monkeypatch.setenv("MPLCONFIGDIR", "temporary")  # as PyInstaller leaves it
    return script("launcher")


@pytest.mark.parametrize(
    ("platform", "variable", "expected"),
    [
        ("linux", None, ".cache/RoC"),
        ("linux", "XDG_CACHE_HOME", "given/RoC"),
        ("darwin", None, "Library/Caches/RoC"),
        ("win32", None, "AppData/Local/RoC/cache"),
        ("win32", "LOCALAPPDATA", "given/RoC/cache"),
        ("win32", "ROC_HOME", "given/cache"),
    ],
)
def test_the_cache_is_where_the_system_keeps_a_users_caches(launcher, tmp_path, platform, variable, expected):
    with pytest.MonkeyPatch.context() as patch:
        for name in ("ROC_HOME", "XDG_CACHE_HOME", "LOCALAPPDATA"):
            patch.setenv(name, str(tmp_path / "given") if name == variable else "")
        for name in ("HOME", "USERPROFILE"):
            patch.setenv(name, str(tmp_path))
        patch.setattr(sys, "platform", platform)
        launcher.keep_font_cache()
    assert os.environ["MPLCONFIGDIR"] == str(tmp_path / expected)
    assert (tmp_path / expected).is_dir()


def test_the_temporary_folder_serves_where_no_other_can_be_made(launcher, monkeypatch, write):
    monkeypatch.setenv("ROC_HOME", str(write("a file")))
    launcher.keep_font_cache()
    assert os.environ["MPLCONFIGDIR"] == "temporary"


@pytest.mark.parametrize("program", ["roc", "ROC.EXE", "roc-gui"])
def test_either_program_reaches_the_self_test(launcher, monkeypatch, program):
    def start(command):
        monkeypatch.setattr(sys, "executable", command[0])
        monkeypatch.setattr(sys, "argv", command)
        return launcher.main()

    given = []
    monkeypatch.setattr(sys, "argv", [program, "--self-test"])  # or importing the program would open its window
    monkeypatch.setattr(subprocess, "call", start)
    monkeypatch.setattr("roc_gui.__main__.main", lambda arguments: given.append(arguments) or 7)
    assert (start([program, "--self-test"]), given) == (7, [["--self-test"]])
