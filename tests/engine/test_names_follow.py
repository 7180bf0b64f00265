"""Through renaming, merging, undo and other data, no choice moves to another class or column without a word."""

import os
import random
from dataclasses import replace

import pandas as pd
import pytest

import robust_bayes as rb
from robust_bayes.choices import Choices
from robust_bayes.evaluation import class_of_interest
from robust_bayes.session import Session, held_to_outline, with_data, with_guesses
from roc_gui.history import History

VALUES, NAMES = list("abcd"), ["a", "b", "c", "bad", "good"]


def write_export(path, dice):
    frame = pd.DataFrame({"patient": [f"P{at % 12}" for at in range(48)], "x": dice.choices("uv", k=48)})
    values = VALUES[: dice.choice([2, 4, 4, 4])]
    frame["grade"] = values + dice.choices(values, [dice.random() for _ in values], k=48 - len(values))
    if dice.random() < 0.3:
        frame["grade"] = frame["grade"].replace("b", "B")
    if dice.random() < 0.1:
        frame = frame.drop(columns="patient")
    frame.rename(columns=dice.choice([str.lower, str.upper, str.title])).to_csv(path, index=False)
    return str(path)


def as_the_wizard_does(session):
    """The steps of its first two pages. One that fails leaves what the others gave."""
    for step in (
        Session.read,
        held_to_outline,
        Session.without_lost_columns,
        Session.defined,
        with_guesses,
        Session.ready,
    ):
        try:
            session = step(session)
        except rb.RocError:
            break
    return session


def meanings(session):
    """What each choice stands for in the file: the values of the class, and the column of the subjects."""
    training, choices = session.training, session.choices
    outcome, name = training.schema.class_variable, choices.target
    if choices.branch == "classifier":
        classes = outcome.states
        name = classes[class_of_interest(classes, training.class_sizes, session.applicable_rule().positive)]
    present = {text.lower() for text in session.table.find("grade").texts.to_pylist()}
    group = choices.group and session.definition.table.column(choices.group).key.lower()
    values = {value for value in present if outcome.states[outcome.keys[value]] == name}
    return {"values": values, "present": present, "group": group, "threshold": session.applicable_rule().threshold}


def random_change(session, dice, tmp_path):
    choices, kind = session.choices, dice.choice(["states", "states", "states", "order", "column", "data"])
    if kind == "data":
        return with_data(session, [write_export(tmp_path / f"{dice.random()}.csv", dice)])
    if kind == "column":
        name = dice.choice([choices.class_name, choices.group or choices.class_name])
        variables = choices.variables.with_column(name, name=dice.choice(["", f"new {dice.random():.3f}"]))
    elif kind == "order":
        variables = choices.variables.with_column(choices.class_name, order=dice.sample(NAMES, 3))
    else:
        renames = dict(choices.variables.column(choices.class_name).renames)
        renames |= {value: dice.choice(NAMES) for value in dice.sample(VALUES, dice.randint(1, 2))}
        variables = choices.variables.with_column(choices.class_name, renames=renames)
    return session.choosing(choices.with_variables(variables))


@pytest.mark.parametrize("branch", ["classifier", "detector"])
@pytest.mark.parametrize("seed", range(12 if os.environ.get("CI") else 2))  # the long walks run in CI alone
def test_the_class_of_interest_the_target_and_the_subject_id_never_move_without_a_word(seed, branch, tmp_path):
    dice, history, earlier = random.Random(seed), History(), []
    choices = Choices(paths=(write_export(tmp_path / "first.csv", dice),), branch=branch, class_name="grade")
    session, compared = as_the_wizard_does(Session(replace(choices, group="patient"))), 0
    for _ in range(40):
        if session.training and branch == "classifier" and dice.random() < 0.25:
            classes = session.training.schema.classes
            rule = {"positive": dice.choice([None, *classes]), "threshold": 0.2 if len(classes) == 2 else None}
            session = session.choose(deciding=rb.DecisionOptions(**rule))
        before, session = session.training and meanings(session), replace(session, adjustments=())
        if history.past and (not before or dice.random() < 0.25):
            session, before = as_the_wizard_does(history.travel(session, True)[0]), earlier.pop()
            assert before is None or meanings(session) == before
            continue
        history.leave(session, 1)
        earlier.append(before)
        session = as_the_wizard_does(random_change(session, dice, tmp_path))
        if before and session.training:
            after, said = meanings(session), " ".join(note.text for note in session.adjustments)
            common, compared = before["present"] & after["present"], compared + 1
            role = "class of interest" if branch == "classifier" else "target"
            assert before["values"] & common == after["values"] & common or role in said
            assert before["values"] & after["values"] or role in said
            assert before["group"] == after["group"] or "subject id" in said
            assert before["threshold"] == after["threshold"] or "threshold" in said
    assert compared > 5
