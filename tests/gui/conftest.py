import os
import shutil
import sys
import threading
from importlib.resources import files

import pytest
from PySide6.QtWidgets import QApplication, QLayout, QSpacerItem, QWidgetItem
from shiboken6 import Shiboken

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


def dangling_layout_items(users):
    """Items that Qt has deleted and PySide still holds. It takes the next object at that address for one of them."""
    items = [each for each in Shiboken.getAllValidWrappers() if isinstance(each, QWidgetItem | QSpacerItem)]
    layouts = [each for user in users for each in user.wizard.findChildren(QLayout)]
    return sum(all(layout.indexOf(item) < 0 for layout in layouts) for item in items)


@pytest.fixture
def new_user(qtbot):
    """Opens wizards, and checks that they leave no thread, window or freed memory in use behind."""
    threads, users = set(threading.enumerate()), []

    def new_user():
        users.append(Driver())
        return users[-1]

    yield new_user
    dangling = dangling_layout_items(users)
    for user in users:
        user.close()
    assert (dangling, dangling_layout_items([])) == (0, 0)
    assert set(threading.enumerate()) <= threads
    assert not [window for window in QApplication.topLevelWidgets() if window.isVisible()]


@pytest.fixture
def user(new_user):
    return new_user()


@pytest.fixture
def example(user):
    user.open_with_new_cases(PATIENTS)
    return user
