import threading

import pytest
from PySide6.QtWidgets import QApplication

from driver import Driver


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
    user.click("Open an example")
    return user
