import csv
import io
import random

import pytest

from robust_bayes import ReadOptions, RocError, VariableOptions
from robust_bayes.readers.delimited import bulk
from robust_bayes.readers.reading import read_table
from robust_bayes.variables.preparation.definition import define
from roc_resources import format_samples

WORDS = ["red", "café au lait", "Köln", "a,b", "c;d", 'say "hi"', "two\nlines", "x|y", "-", "None"]


def random_table(dice, cases):
    columns = {"size": [dice.choice([None, round(dice.uniform(-99, 999), 2), 1.5]) for _ in range(cases - 1)] + [0.5]}
    for position in range(dice.randint(1, 5)):
        states = dice.sample(WORDS, 3)
        columns[f"field {position}"] = [dice.choice(states) for _ in range(cases)]
    return columns


@pytest.mark.parametrize("seed", range(150))
def test_random_tables_in_random_dialects_read_back(write, monkeypatch, seed):
    dice = random.Random(seed)
    # Long tables with a short tail go through Arrow, and the others row by row.
    monkeypatch.setattr(bulk, "TAIL_LINES", dice.choice([3, 100]))
    columns = random_table(dice, dice.choice([4, 12, 300]))
    separator, decimal = dice.choice(",;\t|"), dice.choice(".,")
    gap, end = dice.choice(["", "?", "NA", "null"]), dice.choice(["\n", "\r\n"])
    text = io.StringIO()
    writer = csv.writer(
        text, delimiter=separator, lineterminator=end, quoting=dice.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    )
    writer.writerows([["A title"], []] * dice.randint(0, 1) + [list(columns)])
    for size, *words in zip(*columns.values(), strict=True):
        writer.writerow([gap if size is None else str(size).replace(".", decimal), *words])
    path = write(text.getvalue().encode(dice.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])))

    size, *others = define(read_table(path), VariableOptions()).profiles.values()
    numbers = size.entries.numbers[size.entries.column.codes].tolist()
    read = {"size": [None if number != number else number for number in numbers]}
    assert read | {each.variable.name: each.entries.column.cells() for each in others} == columns
    assert size.entries.missing == columns["size"].count(None)


DAMAGE = [
    b'"',
    b"'",
    b",",
    b"\t",
    b"\n",
    b"\r",
    b"{",
    b"}",
    b"\\",
    b"%",
    b"|",
    b":",
    b".",
    b" ",
    b"@data",
    b"\xff",
    b"1e999",
]
SPARSE = b"@relation r\n@attribute 'a b' {x,'y z'}\n@attribute n real\n@data\n{0 'y z', 1 2}\n{}\nx,3\n"


@pytest.mark.parametrize("ending", ["csv", "txt", "tab", "arff", "sparse.arff", "data", "names"])
def test_damaged_text_gives_a_table_or_our_own_error(write, ending):
    folder = format_samples()[0].parent
    whole = SPARSE if ending == "sparse.arff" else (folder / f"sample.{ending}").read_bytes()
    dice, tables = random.Random(ending), 0
    for sibling in ("data", "names"):
        write((folder / f"sample.{sibling}").read_bytes(), f"d.{sibling}")
    for _ in range(250):
        content = whole
        for _ in range(dice.randint(1, 5)):
            at = dice.randrange(len(content) + 1)
            content = content[:at] + dice.choice([b"", *DAMAGE]) + content[at + dice.choice([0, 0, 1, 5, 60]) :]
        path = write(content, f"d.{ending}")
        try:
            table = read_table(
                path.with_suffix(".data") if ending == "names" else path, ReadOptions(skip_bad_rows=dice.random() < 0.5)
            )
            assert {len(column.codes) for column in table.columns} == {len(table)}
            assert define(table, VariableOptions()).missing_entries <= len(table) * len(table.columns)
            tables += 1
        except RocError:
            continue
    assert tables > 10
