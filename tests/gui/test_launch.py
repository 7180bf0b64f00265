import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import robust_bayes as rb
from roc_resources import PATIENTS


def run(*arguments, **environment):
    inherited = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and "QT_QPA" not in name}
    return subprocess.run(
        [sys.executable, *arguments], env=inherited | environment, capture_output=True, text=True, check=False
    )


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
@pytest.mark.parametrize(
    ("environment", "advice"), [({}, "no display"), ({"QT_QPA_PLATFORM": "absent"}, "apt-get install")]
)
def test_where_no_window_can_open_there_is_a_message_and_no_abort(environment, advice):
    done = run("-m", "roc_cli", **environment)
    assert done.returncode == 2
    assert advice in done.stderr


def test_importing_changes_nothing_in_the_process():
    state = "(dict(os.environ), gc.get_threshold(), gc.get_freeze_count(), sys.getswitchinterval())"
    code = (
        f"import gc, os, sys; before = {state}\n"
        "import roc_cli.__main__, roc_gui.__main__, roc_gui.launch\n"
        "from PySide6.QtWidgets import QApplication\n"
        f"print(before == {state}, QApplication.instance())"
    )
    assert run("-c", code, QT_QPA_PLATFORM="offscreen").stdout.split() == ["True", "None"]


def test_the_first_window_needs_none_of_the_heavy_libraries():
    code = (
        "import sys; from roc_gui.launch import Conductor, Wizard, start_application; start_application()\n"
        "conductor = Conductor(Wizard()); print(*sys.modules); conductor.shut()"
    )
    loaded = set(run("-c", code, QT_QPA_PLATFORM="offscreen").stdout.split())
    assert "roc_gui.pages.definition.welcome" in loaded
    assert not loaded & {"pandas", "sklearn", "scipy", "matplotlib"}


def test_next_next_next_loads_neither_scikit_learn_nor_pandas(write):
    code = f"""
if __name__ == "__main__":
    import sys
    sys.path.insert(0, {str(Path(__file__).parents[1])!r})
    from driver import Driver
    from roc_gui.launch import start_application, stay_light
    stay_light()
    start_application()
    user = Driver()
    user.click("A chest-pain clinic")
    user.go_to(6)
    user.tab("Comparisons")
    print(*(each["model"] for each in user.page.result.findings["baselines"].figures()["baselines"]))
    user.go_to(7)
    user.close()
    print(*sys.modules)
"""
    done = run(write(code.encode(), "walk.py"), QT_QPA_PLATFORM="offscreen")
    baselines, loaded = (set(line.split()) for line in done.stdout.splitlines())
    assert "boosting" in baselines
    assert not loaded & {"pandas", "sklearn"}


def test_qt_knows_the_launcher_script_so_that_macos_does_not_open_it_as_data(write):
    code = "from roc_gui.application import start_application\nprint(*start_application().arguments(), sep='\\n')"
    script = str(write(code, "launcher.py"))
    assert script in run(script, QT_QPA_PLATFORM="offscreen").stdout.splitlines()


def test_the_self_test_passes():
    done = run("-m", "roc_cli", "--self-test")
    assert (done.returncode, done.stdout.count("ok  ")) == (0, 15), done.stdout + done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_a_file_whose_name_is_not_utf_8_opens_and_is_saved(user, tmp_path):
    path = Path(shutil.copy(PATIENTS.training, tmp_path / os.fsdecode(b"caf\xe9.csv")))
    code = "from roc_gui.application import start_application; start_application()"
    assert run("-c", code, str(path), QT_QPA_PLATFORM="offscreen").returncode == 0
    user.conductor.opener.open(path)
    user.settle()
    user.go_to(7)
    user.with_file("Save a report", tmp_path / "report.docx")
    user.with_file("Save the project", tmp_path / "study.rocp")
    assert rb.run_project(tmp_path / "study.rocp").answers[0].accuracy > 0.8
    assert (tmp_path / "report.docx").exists()
