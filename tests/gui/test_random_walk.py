"""Random clicks and edits over degenerate tables: whatever is on screen equals a fresh run with the same choices."""

import random

import pytest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QTabBar,
    QTableView,
    QTabWidget,
)

from robust_bayes.reports.blocks import Facts
from robust_bayes.reports.text import as_text
from robust_bayes.session.asking import ask
from robust_bayes.session.log import result_blocks
from robust_bayes.session.run import Session
from robust_bayes.storage.codec import encode
from roc_gui.widgets.matrix_view import MatrixView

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
NEVER = ("Quit", "Finish", "Compare", "About", "Dark", "Light", "Open an example", "Open a one-class example")


def act(user, dice, files):
    if isinstance(user.dialog, QFileDialog):
        saving = user.dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave
        path = files[0].with_name(f"saved.{user.dialog.defaultSuffix()}") if saving else dice.choice(files)
        user.answer_file(path, wait=False)
        if saving and path.suffix == ".roc":
            user.settle()
            files.append(path)
        return

    def usable(kind):
        return [each for each in user.visible(kind) if each.isEnabled()]

    buttons = [each.text().replace("&", "").strip("<> ") for each in usable(QAbstractButton)]
    buttons = [text for text in buttons if text and text not in NEVER]
    weights = {"Next": 8, "Classify": 8, "Cross-validate": 8, "Open a database…": 4, "OK": 4, "Back": 2}
    moves = [(weights.get(text, 0.7), lambda text=text: user.click(text, wait=dice.random() < 0.8)) for text in buttons]
    for box in usable(QComboBox):
        if box.count():
            moves.append(
                (1, lambda box=box: user.pick(box.accessibleName(), box.itemText(dice.randrange(box.count()))))
            )
    for field in (*usable(QAbstractSpinBox), *usable(QLineEdit)):
        if name := field.accessibleName():
            moves.append((0.7, lambda name=name: user.type(name, dice.choice(["2", "2", "3", "0", "1", "x", ""]))))
    for bar in usable(QTabBar):
        shown = [bar.tabText(index) for index in range(bar.count()) if bar.isTabVisible(index)]
        moves.append((4, lambda shown=shown: user.tab(dice.choice(shown))))
    for table in usable(QTableView):
        if table.model().rowCount():
            cell = (
                table.accessibleName(),
                dice.randrange(table.model().rowCount()),
                dice.randrange(table.model().columnCount()),
            )
            edit = (
                (lambda cell=cell: user.edit_cell(*cell, dice.choice(["0.5", "2", "x"])))
                if isinstance(table, MatrixView) and table.is_editable
                else None
            )
            moves.append((1, edit or (lambda cell=cell: user.click_cell(*cell))))
    dice.choices([move for _, move in moves], [weight for weight, _ in moves])[0]()


def check(user):
    session = user.session
    if session is None or session.model is None or user.dialog:
        return
    fresh = Session(session.choices).learned()
    assert session.is_loaded or encode(session.model) == encode(fresh.model)
    result = user.page.result if user.step == 6 else None
    if result is None or session.is_loaded:
        return
    again = ask(fresh, result.question).results[-1]
    expected = as_text(result_blocks(again))
    assert as_text(result_blocks(result)).startswith(expected.rstrip())
    shown = [block for block in user.named("Results", QTabWidget).summary.blocks if isinstance(block, Facts)]
    assert all(value in expected for facts in shown for _, value in facts.rows)


@pytest.mark.parametrize("seed", range(8))
def test_random_walk(user, write, seed):
    dice = random.Random(seed)
    files = [write(text, f"table{index}.csv") for index, text in enumerate(TABLES)]
    user.open(files[[2, 6, 7][seed % 3]])
    if seed % 4 == 3:
        user.click("One-class detector")
    steps = set()
    for _ in range(150):
        act(user, dice, files)
        steps.add(user.step)
        if dice.random() < 0.8:
            user.settle()
            check(user)
    assert len(steps) > 1
