import math
import multiprocessing
import operator
import os
import time

import pytest

from robust_bayes import RocError, passing_process
from robust_bayes.progress import Cancelled


@pytest.fixture
def staying_open(monkeypatch):
    monkeypatch.setattr(passing_process, "_is_staying_open", True)
    yield
    assert multiprocessing.active_children() == []


def test_a_script_starts_no_process():
    with passing_process.passing_process(lambda: None) as call:
        assert call(operator.call, os.getpid) == os.getpid()


def test_one_other_process_takes_every_call_and_passes_on_an_error(staying_open):
    with passing_process.passing_process(lambda: None) as call:
        first = call(operator.call, os.getpid)
        with pytest.raises(ValueError, match=r"math domain|nonnegative"):
            call(math.sqrt, -1)
        assert os.getpid() != first == call(operator.call, os.getpid)


def test_cancelling_ends_the_process(staying_open):
    is_ready = []

    def watch():
        if is_ready:
            raise Cancelled

    with passing_process.passing_process(watch) as call:
        is_ready.append(call(abs, -1))
        with pytest.raises(Cancelled):
            call(time.sleep, 600)


def test_a_process_that_is_killed_gives_a_message(staying_open):
    with passing_process.passing_process(lambda: None) as call, pytest.raises(RocError, match="memory"):
        call(os._exit, 9)
