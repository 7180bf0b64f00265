import os
import shutil
import sys
import threading
from importlib.resources import files

import pytest
from PySide6.QtWidgets import QApplication

from driver import Driver
from roc_resources import PATIENTS


@pytest.fixture(scope="session", autouse=True)
def fonts(tmp_path_factory):
    """Off screen on Windows, Qt finds no font, and measures every letter as a wide box."""
    if sys.platform == "win32":
        folder = tmp_path_factory.mktemp("fonts")
        for name in ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf"):
            shutil.copy(files("matplotlib") / "mpl-data" / "fonts" / "ttf" / name, folder)
        os.environ.setdefault("QT_QPA_FONTDIR", str(folder))


@pytest.fixture
def new_user(qtbot):
    """Opens wizards, and checks that closing them leaves no thread or window behind."""
    threads, users = set(threading.enumerate()), []

    def new_user():
        users.append(Driver())
        return users[-1]

    yield new_user
    for user in users:
        user.close()
    assert set(threading.enumerate()) <= threads
    assert not [window for window in QApplication.topLevelWidgets() if window.isVisible()]


@pytest.fixture
def user(new_user):
    return new_user()


@pytest.fixture
def example(user):
    user.open_with_new_cases(PATIENTS)
    return user
