"""Random clicks and edits over degenerate tables: whatever is on screen equals a fresh run with the same choices."""

import os
import random
from functools import partial

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QSlider,
    QTabBar,
    QTableView,
)

from robust_bayes.errors import Action
from robust_bayes.evaluation import performance_of
from robust_bayes.evaluation.wording.measure_tables import main_tiles
from robust_bayes.reports.blocks import Facts
from robust_bayes.reports.text import as_text
from robust_bayes.session.analyses import analyse
from robust_bayes.session.questions import ask
from robust_bayes.session.reporting.result_blocks import result_blocks
from robust_bayes.session.state import Session
from roc_gui.widgets.matrix_view import MatrixView
from roc_gui.widgets.report_view import ReportView
from roc_resources import EXAMPLES

TABLES = [
    "a,y / 1,p / 2,q",
    "a,y / x,p / z,p",
    "a,b,y / ?,?,p / ?,1,q / ?,?,? / ?,2,p / ?,2,p / ?,3,p / ?,1,q",
    "a,y / 1,p / 2 / 3,q / 4,q / 5,q / 6,q",
    "only / x / z / x",
    "a;b;y",
    "<b>$x_$,&k,y / "
    + " / ".join(f"{n * 1.5 if n % 4 else ''},{'<i>$1_$' if n % 3 else 'NA'},{'pqr'[n % 3]}" for n in range(30)),
    "v,same,y / " + " / ".join(f"{n * n}e90,7,{'+-'[n % 2] if n % 7 else ''}" for n in range(24)),
]
CONTROLS = {"button", "escape", "step list", "list", "field", "tab", "cell", "file"}
CLASSIFIER_CONTROLS = {"card", "caution", "gaps as evidence", "evidence for", "slider", "threshold", "way out"}
KINDS = {
    "Flexible classifier": "card",
    "As in the paper": "card",
    "Caution": "caution",
    "Whether a value is missing is evidence too": "gaps as evidence",
    "Evidence for": "evidence for",
} | {each.button: "way out" for each in (Action.LIMIT_GAP_BIAS, Action.USE_WEIGHTED, Action.RAISE_CAUTION)}
LATE = {"slider", "threshold", "way out"}
HOMES = {"card": 1, "caution": 3, "gaps as evidence": 3, "evidence for": 4, "tab": 6, "file": 7}
SLIDES = (Qt.Key.Key_Home, Qt.Key.Key_Left, Qt.Key.Key_PageDown, Qt.Key.Key_Right, Qt.Key.Key_End)
NEVER = (
    "Project",
    "Print…",
    "Quit",
    "Finish",
    "Compare",
    "Dark",
    "Light",
    *(example.title() for example in EXAMPLES),
)


def act(user, dice, files, unseen):
    """One random move, with a leaning to the `unseen` kinds of control. Returns the kind of control that it used."""
    if isinstance(user.dialog, QFileDialog):
        saving = user.dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave
        path = files[0].with_name(f"saved.{user.dialog.defaultSuffix()}") if saving else dice.choice(files)
        user.answer_file(path, wait=False)
        if saving and path.suffix == ".roc":
            user.settle()
            files.append(path)
        return "file"

    def usable(kind):
        return [each for each in user.visible(kind) if each.isEnabled()]

    buttons = [each.text().replace("&", "").strip("<> ") for each in usable(QAbstractButton)]
    buttons = [text for text in buttons if text and text not in NEVER]
    weights = {"Next": 8, "Classify": 8, "Cross-validate": 8, "Open a database…": 4, "OK": 4, "Back": 2}
    moves = [
        (KINDS.get(text, "button"), weights.get(text, 0.7), partial(press, user, text, dice.random() < 0.8))
        for text in buttons
    ]
    moves.append(("escape", 0.7, partial(user.press, Qt.Key.Key_Escape)))
    if not user.dialog:
        moves.append(("step list", 1, partial(click_step, user, dice.randint(1, 7))))
    for box in usable(QComboBox):
        if box.count():
            name, text = box.accessibleName(), box.itemText(dice.randrange(box.count()))
            moves.append((KINDS.get(name, "list"), 1, partial(user.pick, name, text)))
    for field in (*usable(QAbstractSpinBox), *usable(QLineEdit)):
        if name := field.accessibleName():
            text = dice.choice(["2", "2", "3", "0", "1", "x", ""])
            moves.append((KINDS.get(name, "field"), 0.7, partial(user.type, name, text)))
    for slider in usable(QSlider):
        kind = "slider" if slider.accessibleName() == "Gap bias" else "threshold"
        moves.append((kind, 4, partial(user.slide, slider.accessibleName(), dice.choice(SLIDES))))
    for bar in usable(QTabBar):
        shown = [bar.tabText(index) for index in range(bar.count()) if bar.isTabVisible(index)]
        moves.append(("tab", 4, partial(user.tab, dice.choice(shown))))
    for table in usable(QTableView):
        if rows := table.model().rowCount():
            cell = (table.accessibleName(), dice.randrange(rows), dice.randrange(table.model().columnCount()))
            if isinstance(table, MatrixView) and table.is_editable:
                moves.append(("cell", 1, partial(user.edit_cell, *cell, dice.choice(["0.5", "2", "x"]))))
            else:
                moves.append(("cell", 1, partial(user.click_cell, *cell)))
    kind, _, move = dice.choices(moves, [weight * (12 if kind in unseen else 1) for kind, weight, _ in moves])[0]
    move()
    return kind


def press(user, text, wait):
    """At rest, Next and Back turn the page, each in its own direction."""
    before, is_free = user.step, wait and user.conductor.is_idle and not (user.dialog or user.problem)
    user.click(text, wait)
    if is_free and not user.problem and text in ("Next", "Back"):
        assert user.step > before if text == "Next" else user.step < before


def click_step(user, step):
    user.settle()
    expected = step if user.wizard.step_list.is_link(step - 1) else user.step
    user.click_step(step)
    assert user.step == expected


def check(user):
    session = user.session
    if session is None or session.model is None or user.dialog:
        return
    fresh = Session(session.choices).learned()
    assert session.is_loaded or session.family.to_document(session.model) == fresh.family.to_document(fresh.model)
    result = user.page.result if user.step == 6 else None
    if result is None or session.is_loaded:
        return
    fresh = ask(fresh, result.question)
    for name in result.findings:  # some were carried over from an earlier rule
        fresh = analyse(fresh, fresh.results[-1], name)
    expected = as_text(result_blocks(fresh, fresh.results[-1]))
    assert as_text(result_blocks(session, result)) == expected
    shown = [block for view in user.visible(ReportView) for block in view.blocks if isinstance(block, Facts)]
    tiles = [main_tiles(performance_of(fresh.results[-1].answer))] if session.classifies and result.is_scored else []
    assert [value for facts in shown if facts not in tiles for _, value in facts.rows if value not in expected] == []


def walk_towards(user, step):
    while user.step < step and user.button("Next").isEnabled():
        user.click("Next")


@pytest.mark.parametrize("seed", range(6) if os.environ.get("CI") else [2])  # the long walks run in CI alone
def test_random_walk(new_user, write, seed):
    """Each walk goes on, from new starts near what it has missed, until it has seen its whole branch."""
    dice, branch = random.Random(seed), "detector" if seed % 3 == 2 else "classifier"
    files = [write(text, f"table{index}.csv") for index, text in enumerate(TABLES)]
    unseen = {(branch, step) for step in range(1, 8)} | CONTROLS
    if branch == "classifier":
        unseen |= CLASSIFIER_CONTROLS
    start = [2, 6, 7, 7, 7, 6][seed]
    if start == 7:  # its only gaps are in the class, and by default those cases are left out
        unseen -= {"slider", "way out"}
    for attempt in range(30):
        user = new_user()
        is_late = attempt > 0 and unseen <= LATE  # which only step 6 has, and only with gaps
        user.open(files[2 if is_late else start])
        if is_late:
            user.click("As in the paper")
            user.go_to(6)
            user.tab("Threshold" if unseen == {"threshold"} else "Gaps")
        if branch == "detector":
            user.click("One-class detector")
        if attempt and not is_late:
            walk_towards(user, min(HOMES.get(each, 2) if isinstance(each, str) else each[1] for each in unseen - LATE))
        if user.step == 3 and branch == "classifier":
            user.open_more()
        for _ in range(8 if attempt else 50):
            unseen -= {(user.session and user.session.family.name, user.step)}
            unseen -= {(user.session and user.session.family.name, user.step), act(user, dice, files, unseen)}
            assert user.wizard.isVisible()
            if dice.random() < 0.8:
                user.settle()
                check(user)
        user.conductor.shut()
        if not unseen:
            break
    assert not unseen
