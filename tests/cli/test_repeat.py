"""Every declared option goes out through the repeat command and comes back through the parser."""

import shlex
from dataclasses import replace

import pytest

import robust_bayes as rb
from robust_bayes.choices import CaseFile, Choices, Question
from robust_bayes.commands.repeat import repeat_command
from robust_bayes.declaring import options_of
from robust_bayes.models.families import FAMILIES
from robust_bayes.tables.table import Column, Table
from roc_cli.arguments import Arguments
from roc_cli.parser import parse

CELLS = {
    "a=b": ["1", "2"],
    "y": ["p", "p"],
    "day": ["2026-01-31"] * 2,
    "tick___1": ["0", "1"],
    "form_complete": ["0", "2"],
}
TABLE = Table(tuple(Column.of(name, cells) for name, cells in CELLS.items()))
PLAIN = {
    "encoding": "cp1250",
    "separator": "\t",
    "class_name": "y",
    "group": "a=b",
    "time": "day",
    "count": "a=b",
    "keep_rows": ("1", ""),
}
PLAIN |= {"weight": "a=b", "follow_up": "a=b", "since": "day"}
PLAIN["prevalence"] = {"-k=1": 0.25}
PLAIN["years_until"] = "2026-12-31"
PLAIN |= {"derive": {"new one": 'if([a=b] = 1, "-x", 2)'}, "where": ("[a=b] >= 1", 'y != "q"'), "hold_out": "[a=b] = 1"}
BESIDE = {name: {"classifier": "weighted"} for name in ("caution", "gaps_as_evidence", "most_attributes", "always_use")}
BESIDE |= {name: {"classifier": "flexible"} for name in ("pairs", "shape", "updatable")}
FLEXIBLE = rb.ClassifierOptions(classifier="flexible")


def unusual_values(option):
    """Values of an option other than its default."""
    if option.name in PLAIN:
        return [PLAIN[option.name]]
    items = option.choices or {
        bool: [True, False],
        int: [3],
        float: [2.5 if option.name == "gap_bias" else 0.25],
        str: ["-a b=c"],
    }.get(option.item, [])
    values = [(item,) if option.is_list else item for item in items]
    for _ in range(option.keys):
        values = [{"-k=1": value} for value in values]
    return [value for value in values if value != option.default]


def variations(group):
    return [
        pytest.param(group(**{name: value}, **BESIDE.get(name, {})), id=f"{name}={value}")
        for name, option in options_of(group).items()
        for value in unusual_values(option)
    ]


def round_trip(choices, question, tmp_path):
    choices = replace(choices, paths=(str(tmp_path / "data.csv"),), class_name="y")
    arguments = Arguments(parse(shlex.split(repeat_command(choices, question))[1:]))
    start = Choices(paths=tuple(arguments["data"]), reading=arguments.reading)
    assert (arguments.choices(TABLE, start), arguments.question(TABLE.names)) == (choices, question)


def learning_choices():
    for family in FAMILIES.values():
        for name in ("reading", "variables", *family.learning_choices):
            if name in options_of(Choices):
                values = unusual_values(options_of(Choices)[name])
            else:
                values = [each.values[0] for each in variations(type(getattr(Choices(), name)))]
            for value in values:
                if getattr(value, "binning", None) != "smooth":
                    yield Choices(branch=family.name, **{name: value})
    yield Choices(classifier=FLEXIBLE, variables=rb.VariableOptions(binning="smooth"))


@pytest.mark.parametrize("choices", list(learning_choices()))
def test_learning_options(choices, tmp_path):
    round_trip(choices, Question(CaseFile(str(tmp_path / "new.csv"))), tmp_path)


@pytest.mark.parametrize("column", variations(rb.ColumnOptions))
def test_column_options(column, tmp_path):
    columns = {"day" if column.years_until else "form_complete" if column.unopened_form else "a=b": column}
    classifier = FLEXIBLE if column.binning == "smooth" else rb.ClassifierOptions()
    round_trip(
        Choices(variables=rb.VariableOptions(columns=columns), classifier=classifier),
        Question(rb.FoldOptions()),
        tmp_path,
    )


@pytest.mark.parametrize("deciding", variations(rb.DecisionOptions))
def test_deciding_options(deciding, tmp_path):
    round_trip(Choices(), Question(rb.FoldOptions(folds=3, seed=9), deciding), tmp_path)


@pytest.mark.parametrize("reading", variations(rb.ReadOptions))
def test_the_test_files_layout(reading, tmp_path):
    round_trip(Choices(), Question(CaseFile(str(tmp_path / "new.csv"), reading, {"a=b": "c"})), tmp_path)


def test_a_files_mending(tmp_path):
    mending = {"convert": {"a=b": 'if([a=b] = 1, "x", 2)'}, "recode": {"y": {"-1": "", "p": "q"}}}
    round_trip(Choices(), Question(CaseFile(str(tmp_path / "new.csv"), **mending, ignore_saved_steps=True)), tmp_path)
