"""Measures the wizard in a real window.

wizard_probe.py paint RUNS [PROGRAM]   from launch to a window on the screen, against a bare QWizard
wizard_probe.py run TRAIN TEST         a whole run: memory, the longest stall, the slider, and how soon Cancel acts
wizard_probe.py open FILE              the seconds from choosing a file to its preview
"""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

BARE = (
    "from PySide6.QtWidgets import *; a = QApplication([]); w = QWizard(); p = QWizardPage(); p.setTitle('Bare')\n"
    "w.addPage(p); w.setWindowTitle('RoC'); w.show(); a.exec()"
)


def seconds_to_first_paint(command):
    """The screen is black until something is painted on it; a few pixels of it are read until then.

    Also returns the seconds until the picture stops changing, which is when the first page can be used.
    """
    from PySide6.QtGui import QGuiApplication

    screen = (QGuiApplication.instance() or QGuiApplication([])).primaryScreen()

    def is_painted():
        return screen.grabWindow(0, 400, 250, 1, 1).toImage().pixelColor(0, 0).lightness() > 0

    while is_painted():
        time.sleep(0.01)
    started = time.perf_counter()
    with subprocess.Popen(command) as process:
        while not is_painted() and process.poll() is None:
            time.sleep(0.002)
        seconds = time.perf_counter() - started
        assert process.poll() is None, "the program ended before it painted"
        picture, changed = None, seconds
        while time.perf_counter() - started < changed + 0.8:
            if (now := screen.grabWindow(0, 250, 150, 300, 200).toImage()) != picture:
                picture, changed = now, time.perf_counter() - started
            time.sleep(0.01)
        assert process.poll() is None, "the program ended after it painted"
        process.kill()
    return seconds, changed


def paint(runs, program=None):
    commands = ([program or Path(sys.executable).with_name("roc-gui")], [sys.executable, "-c", BARE])
    rounds = [[seconds_to_first_paint(command) for command in commands] for _ in range(3 * int(runs))]
    (own, ready), (bare, _) = ([*map(median, zip(*each, strict=True))] for each in zip(*rounds, strict=True))
    print(f"\nFirst paint, against a bare QWizard\n  {own:.2f} s against {bare:.2f} s: {own / bare:.2f} ×")
    print(f"  The first page is whole after {ready:.2f} s")


def new_user():
    sys.path.insert(0, str(Path(__file__).parents[1]))
    from driver import Driver
    from robust_bayes.passing_process import stay_light
    from robust_bayes.tables import arrow
    from roc_gui.application import start_application

    arrow.use_system_memory()  # both as in roc_gui.launch
    stay_light()
    start_application()
    return Driver()


def opening(path):
    from PySide6.QtTest import QTest

    user = new_user()
    QTest.qWait(1500)  # as while a person looks for the file
    user.click("Open a database")
    started = time.perf_counter()
    user.answer_file(path, wait=False)
    while user.session is None:
        time.sleep(0.002)
        user.turn()
    print(time.perf_counter() - started)
    user.close()


def run(train, test):
    # The folder outlives the wizard: deleting a large export would count as a stall.
    with tempfile.TemporaryDirectory() as folder:
        whole_run(Path(train).absolute(), Path(test).absolute(), folder)


def whole_run(train, test, folder):
    from PySide6.QtCore import Qt, QTimer
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QSlider

    user, stalls, last = new_user(), [], [time.perf_counter()]

    def beat():
        stalls.append((time.perf_counter() - last[0], user.step))
        last[0] = time.perf_counter()

    timer = QTimer(user.wizard, interval=2)
    timer.timeout.connect(beat)
    timer.start()

    def cancelled():
        while user.conductor.workspace.job and user.conductor.workspace.job.done < 0.1:
            time.sleep(0.003)
            user.turn()
        started = time.perf_counter()
        if user.conductor.workspace.job:
            user.click("Cancel", wait=False)
        while not user.conductor.workspace.worker.is_idle:
            time.sleep(0.003)
            user.turn()
        return time.perf_counter() - started

    def slid(key):
        """Seconds until the figures are painted, and until every case has its new answer."""
        before, started = user.page.result, time.perf_counter()
        QTest.keyClick(user.named("Gap bias", QSlider), key)
        user.wizard.repaint()
        painted = time.perf_counter() - started
        while user.page.result is before:
            time.sleep(0.001)
            user.turn()
        answered = time.perf_counter() - started
        user.settle()
        return painted, answered

    QTest.qWait(1500)  # as while a person looks for the file
    user.with_file("Open a database", train, wait=False)
    cancels = [cancelled()]
    if user.session is None:
        user.open(train)
    user.table("Preview").horizontalHeader().setSortIndicator(2, Qt.SortOrder.AscendingOrder)
    user.settle()
    user.go_to(6)
    user.with_file("Classify a file", test)
    user.tab("Gaps")
    slides = [slid(key) for key in [Qt.Key.Key_Left] * 5 + [Qt.Key.Key_Right] * 5]
    user.tab("Cases")
    user.table("Cases").horizontalHeader().setSortIndicator(2, Qt.SortOrder.AscendingOrder)
    user.settle()
    user.click_cell("Cases", user.table("Cases").model().rowCount() // 2, 0)
    for tab in ("Threshold", "Every measure", "Comparisons", "Performance"):
        user.tab(tab)
    user.with_file("Export", Path(folder, "answers.csv"), wait=False)
    cancels.append(cancelled())
    user.with_file("Export", Path(folder, "answers.csv"))
    user.pick("Try it on", "Cross-validation")
    user.click("Cross-validate", wait=False)
    cancels.append(cancelled())
    user.click("Cross-validate")
    user.go_to(7)
    user.with_file("Save a report", Path(folder, "report.docx"))
    cases = len(user.session.table)
    user.close()
    stall, step = max(stalls)
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"\nA whole run on {cases:,} cases (targets: 350 MiB on Adult; stall 200 ms; Cancel 1 s)")
    print(f"  {memory:.0f} MiB; longest stall {1000 * stall:.0f} ms, on step {step}; Cancel {max(cancels):.2f} s")
    painted, answered = (1000 * median(each) for each in zip(*slides, strict=True))
    print(f"  The slider (target: 100 ms on Adult): its figures in {painted:.0f} ms, the page in {answered:.0f} ms")


if __name__ == "__main__":
    {"paint": paint, "run": run, "open": opening}[sys.argv[1]](*sys.argv[2:])
