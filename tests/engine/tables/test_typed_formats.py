"""A table gives the same states whether its format stores text or typed values."""

import pandas as pd
import pytest
import xlsxwriter


@pytest.fixture
def workbook(tmp_path):
    def workbook(fill):
        with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
            fill(book.add_worksheet())
        return tmp_path / "book.xlsx"

    return workbook


def test_percentages_as_text_match_those_that_a_workbook_stores(workbook, write, roc_json):
    def fill(sheet):
        sheet.write_column(0, 0, ["share", 0.07, 0.123])
        sheet.write_column(0, 1, ["y", "p", "q"])

    found = roc_json("learn", workbook(fill), "--class", "y", "--test", write("share,y / 7%,p / 12.3 %,q"))
    assert (found["correct"], found["scored"]) == (2, 2)


@pytest.mark.parametrize(
    ("cells", "flags", "note"),
    [
        ("12% / 15 / 20%", (), "both with and without a per cent sign"),
        ("250.1 / 250.10 / 3", ("--kind", "v=nominal"), '"250.1" and "250.10" as'),
        ("$5 / €5 / $6", (), '"$5" and "€5" as'),
        ("well / ill / well.", (), 'only the last mark sets "well." apart'),
    ],
)
def test_doubtful_spellings_are_noted(write, describe, cells, flags, note):
    assert note in describe(write(f"v / {cells}"), "--header", *flags)["notes"]


def test_spellings_of_one_amount_need_no_note(write, describe):
    assert describe(write("v,y / 1.5,p / 1.50,q / $2,p / 2.0,q"))["notes"] == ""


def test_statas_single_precision_has_no_binary_noise(tmp_path, describe):
    pd.DataFrame({"x": [0.1, 99.9, None]}, dtype="float32").to_stata(tmp_path / "f.dta", write_index=False)
    x = describe(tmp_path / "f.dta", "--missing", "99.9")["variables"]["x"]
    assert (x["states"], x["missing"]) == (["0.1"], 2)


def test_a_header_of_two_rows_with_merged_cells(workbook, describe):
    def fill(sheet):
        sheet.merge_range("A1:A2", "age")
        sheet.merge_range("B1:C1", "Clinical")
        for row, cells in enumerate([("smoker", "glucose"), ("no", 5.5), ("yes", 6.1)], 1):
            sheet.write_row(row, 1, cells)
        sheet.write_column(2, 0, [42, 71])

    found = describe(workbook(fill))
    assert (found["cases"], list(found["variables"])) == (2, ["age", "smoker", "glucose"])


def test_formulas_never_calculated_and_a_row_of_means_are_warned_of(workbook, roc_json):
    def fill(sheet):
        for row, cells in enumerate([("age", "sex", "twice"), (40, "f", "=2*A2"), (60, "m", "=2*A3"), (50, "Mean", 1)]):
            sheet.write_row(row, 0, cells)

    warnings = " ".join(roc_json("describe", workbook(fill))["warnings"])
    assert ("never calculated" in warnings, 'The last row, "Mean"' in warnings) == (True, True)
