"""Survey tools', statistics packages' and spreadsheets' exports, each as its own documentation describes it."""

import csv
import datetime
import gzip
import struct

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyreadstat
import pytest

import robust_bayes as rb
from robust_bayes.readers.reading import read_table

ANSWERS = [[("rot", "grün", "blau")[at % 3], ("ja", "nein")[at % 2], ("oft", "nie")[at // 10]] for at in range(20)]


@pytest.fixture(params=["csv", "xlsx"])
def saved(request, tmp_path):
    def saved(rows):
        path = tmp_path / f"export.{request.param}"
        if request.param == "xlsx":
            sheet_of(rows).parent.save(path)
        else:
            with path.open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows(rows)
        return path

    return saved


def sheet_of(rows):
    sheet = openpyxl.Workbook().active
    for row in rows:
        sheet.append([None if cell == "" else cell for cell in row])
    return sheet


def summary(found, key):
    return found["cases"], {name: own[key] for name, own in found["variables"].items()}


@pytest.mark.parametrize("with_ids", [True, False])
def test_question_texts_become_labels(with_ids, saved, describe):
    questions = ["Welche Farbe mögen Sie?", "Kommen Sie wieder?", "Wie oft kommen Sie"]
    ids = [[f'{{"ImportId":"QID{at}"}}' for at in range(3)]] * with_ids
    path = saved([["F1", "F2", "F3"], questions, *ids, *ANSWERS])
    assert summary(describe(path), "label") == (20, dict(zip(["F1", "F2", "F3"], questions, strict=True)))
    assert describe(path, "--header-rows", 1)["cases"] == 21 + with_ids


def test_a_question_is_joined_to_its_sub_questions(saved, describe):
    path = saved(
        [
            ["Nr", "Wie war es?", "", "Wieder?"],
            ["", "Farbe", "Preis", "Response"],
            *([at * 7, *row] for at, row in enumerate(ANSWERS)),
        ]
    )
    labels = {"Nr": "", "Wie war es? - Farbe": "Farbe", "Wie war es? - Preis": "Preis", "Wieder?": ""}
    assert summary(describe(path), "label") == (20, labels)


@pytest.mark.parametrize("unit", ["cm", ""])
def test_a_row_of_units_gives_units(unit, saved, describe):
    path = saved(
        [
            ["mass", "height", "y"],
            ["(kg)", unit, ""],
            *([60 + at * 1.5, 150.5 + at, row[1]] for at, row in enumerate(ANSWERS)),
        ]
    )
    assert summary(describe(path), "unit") == (20, {"mass": "kg", "height": unit, "y": ""})


def test_a_doubtful_second_row_stays_a_case_until_the_user_says(saved, roc, describe, tmp_path):
    path = saved([["a", "b", "y"], ["Colour", "Will you return?", "Visits"], *ANSWERS])
    assert (describe(path)["cases"], "--header-rows 2" in roc("describe", path).err) == (21, True)
    assert len(rb.predict(rb.learn(path, "y", reading=rb.ReadOptions(header_rows=2)), path)) == 20


def test_a_first_case_with_rare_values_is_a_case(saved, describe):
    found = describe(saved([["a", "b", "y"], ["lila", "vielleicht", "oft"], *ANSWERS]))
    assert (found["cases"], found["warnings"]) == (21, [])


@pytest.mark.parametrize("padding", [[], ["", ""]])
def test_stacked_tables_are_one(padding, saved, describe):
    part = [["age", "b", "y"], *([20 + 3 * at, *row[:2]] for at, row in enumerate(ANSWERS))]
    found = describe(saved([["Station A", *padding], *part, [], ["Station B", *padding], ["ab März", *padding], *part]))
    assert summary(found, "kind") == (40, {"age": "continuous", "b": "nominal", "y": "nominal"})
    assert found["missing_entries"] == 0


@pytest.mark.parametrize("kind", ["xlsx", "ods"])
def test_hidden_rows_are_read_with_a_warning_that_offers_the_visible(kind, tmp_path, roc, describe):
    path, rows = tmp_path / f"book.{kind}", [["a", "b", "y"], *ANSWERS]
    if kind == "xlsx":
        sheet = sheet_of(rows)
        sheet.parent.create_sheet("empty", 0)
        for line in (2, 5, 21):
            sheet.row_dimensions[line].hidden = True
        sheet.parent.save(path)
    else:
        from odf.opendocument import load
        from odf.table import TableRow

        pd.DataFrame(ANSWERS, columns=rows[0]).to_excel(path, index=False, engine="odf")
        book = load(path)
        for line in (2, 5, 21):
            book.getElementsByType(TableRow)[line - 1].setAttribute("visibility", "filter")
        book.save(path := tmp_path / "filtered.ods")
    assert (describe(path)["cases"], "--visible-rows" in roc("describe", path).err) == (20, True)
    rb.save(rb.learn(path, "y", reading=rb.ReadOptions(visible_rows=True)), tmp_path / "model.roc")
    found = rb.predict(rb.load(tmp_path / "model.roc"), path).matched.table.columns[0].cells()
    assert found == [row[0] for at, row in enumerate(ANSWERS) if at + 2 not in (2, 5, 21)]


@pytest.mark.parametrize("cell", ["XFD1048576", "B900000", "ZZ3"])
def test_a_stray_cell_far_from_the_table_is_named_and_left_out(cell, tmp_path, describe):
    sheet = sheet_of([["a", "b", "y"], *ANSWERS])
    sheet[cell] = "oops"
    sheet.parent.save(tmp_path / "book.xlsx")
    found = describe(tmp_path / "book.xlsx")
    assert (found["cases"], len(found["variables"]), cell in found["notes"]) == (20, 3, True)


def test_numbers_in_cells_formatted_as_dates_are_numbers_and_durations_are_times(tmp_path, describe):
    ages = [21.5 + 4 * at for at in range(20)]
    born = [datetime.date(1905 + 5 * at, 1, 2) for at in range(20)]
    rows = zip(ages, ages, born, (datetime.timedelta(hours=5 * at) for at in range(20)), strict=True)
    sheet = sheet_of([["some", "all", "born", "stay"], *rows])
    for cell in (*sheet["A"][1::3], *sheet["B"][1:]):
        cell.number_format = "dd/mm/yyyy"
    sheet.parent.save(tmp_path / "book.xlsx")
    assert [column.numbers[column.codes].tolist() for column in read_table(tmp_path / "book.xlsx").columns[:2]] == [
        ages
    ] * 2
    assert list(summary(describe(tmp_path / "book.xlsx"), "kind")[1].values())[2:] == ["ignored"] * 2


@pytest.mark.parametrize(("weights", "cases"), [([2.0, 3.0, 0.0, 5.0], 10), ([0.5, 1.5, 1.0, 1.0], 4)])
def test_spsss_weight_is_a_count_if_it_is_whole(weights, cases, tmp_path, describe):
    path = tmp_path / "data.sav"
    pyreadstat.write_sav(pd.DataFrame({"text": ["twelve bytes"] * 4, "w": weights, "y": list("pqpq")}), path)
    content = path.read_bytes()
    path.write_bytes(content[:76] + struct.pack("<i", 3) + content[80:])  # the text takes two slots
    found = describe(path)
    assert (found["cases"], found["variables"]["w"]["kind"]) == (cases, "ignored")
    learned = rb.learn(path, "y")
    assert learned.counts.classes.tolist() == pytest.approx([2, 8, 0] if cases == 10 else [1.5, 2.5, 0])
    unweighted = rb.learn(path, "y", variables=rb.VariableOptions(columns={"w": rb.ColumnOptions(kind="ignored")}))
    assert unweighted.counts.classes.tolist() == [2, 2, 0]
    assert rb.learn(path, "y", variables=rb.VariableOptions(weight="w")).census.cases == 4


def test_spsss_nominal_codes_labels_and_odd_dates(tmp_path, describe):
    frame = pd.DataFrame({"ward": np.arange(36.0) % 12, "seen": [1e15, *13.9e9 + 86400 * np.arange(35)], "stay": 1e12})
    more = {"variable_measure": {"ward": "nominal"}, "variable_format": {"seen": "DATE11", "stay": "TIME8"}}
    pyreadstat.write_sav(frame, tmp_path / "data.sav", column_labels=["Ward of admission", None, None], **more)
    found = describe(tmp_path / "data.sav")
    assert summary(found, "kind") == (36, {"ward": "nominal", "seen": "ignored", "stay": "ignored"})
    assert found["variables"]["ward"]["label"] == "Ward of admission"


@pytest.mark.parametrize("write", [pyreadstat.write_sav, pyreadstat.write_dta, pyreadstat.write_xport])
def test_each_package_gives_the_same_table(write, tmp_path):
    frame = pd.DataFrame({"mass": [70.5, None], "seen": [datetime.date(2026, 3, 1), None], "y": ["p", "q"]})
    write(frame, tmp_path / "data", column_labels=["Body mass", None, None])
    columns = read_table(tmp_path / "data").columns
    assert [column.cells() for column in columns] == [["70.5", ""], ["2026-03-01", ""], ["p", "q"]]
    assert (columns[0].declared.label, columns[1].declared.kind) == ("Body mass", "date")


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("data.rds", gzip.compress(b"X\n\0\0\0\3"), "write.csv"),
        ("data", gzip.compress(b"RDX3\nX\n\0\0\0\3"), "write.csv"),
        ("data.sas7bdat", bytes(12) + bytes.fromhex("c2ea8160b31411cfbd92080009c7318c181f1011"), "as a SAS file"),
    ],
    ids=["rds", "RData", "SAS"],
)
def test_what_cannot_be_read_is_named(name, content, said, write, refusal):
    assert said in refusal("describe", write(content, name))


def test_a_named_index_and_periods_in_parquet_are_no_attributes(tmp_path, describe):
    frame = pd.DataFrame(
        {"month": pd.period_range("2020-01", periods=6, freq="M"), "x": [1, 2] * 3},
        index=pd.Index([9, 4, 7, 1, 3, 8], name="chart"),
    )
    frame.to_parquet(tmp_path / "data.parquet")
    assert summary(describe(tmp_path / "data.parquet"), "kind")[1] == {
        "month": "ignored",
        "x": "ordinal",
        "chart": "ignored",
    }
    assert rb.learn(frame.assign(y=list("pq") * 3), "y").attributes == ("x",)


def test_a_folder_of_parquet_parts_and_an_arrow_table_are_the_frame(tmp_path, roc_json):
    frame = pd.DataFrame(ANSWERS, columns=["a", "b", "y"]).sort_values("a", kind="stable", ignore_index=True)
    frame.to_parquet(tmp_path / "parts", partition_cols=["a"], index=False)
    (tmp_path / "parts" / "_SUCCESS").touch()
    expected = rb.predict(rb.learn(frame, "y"), frame).lower
    for data in (tmp_path / "parts", pa.Table.from_pandas(frame)):
        assert np.allclose(rb.predict(rb.learn(data, "y"), data).lower, expected)
    assert roc_json("validate", tmp_path / "parts", "--class", "y", "--log", tmp_path / "log.txt")["cases"] == 20


def test_an_infinity_in_a_frame_is_not_silently_a_gap():
    with pytest.warns(UserWarning, match='"inf" .case 1'):
        rb.learn(pd.DataFrame({"x": [np.inf, *np.arange(19) / 3], "y": list("pq") * 10}), "y")


def test_arff_states_may_be_parted_by_spaces(write, describe):
    path = write(
        "@relation r / @attribute a {low 'very high' mid} / @attribute y {p,q} / @data / mid,p / 'very high',q",
        "a.arff",
    )
    assert describe(path)["variables"]["a"]["states"] == ["low", "very high", "mid"]


def test_oranges_one_row_header(write, describe):
    found = describe(
        write("D#ward\tC#dose\tmS#name\ti#x\tplain\tcD#y / 1\t1\tAl\t1\ta\t0 / 2\t2\tBo\t2\tb\t1", "data.tab")
    )
    kinds = {
        "ward": "nominal",
        "dose": "continuous",
        "name": "ignored",
        "x": "ignored",
        "plain": "nominal",
        "y": "nominal",
    }
    assert (summary(found, "kind")[1], found["class"]) == (kinds, "y")


@pytest.mark.parametrize(("above", "between"), [("Ward report /  / ", ""), ("", " / ")])
def test_oranges_three_rows_under_a_title_or_with_a_blank_line(above, between, write, describe):
    found = describe(write(f"{above}a\ty / c\td / {between}\tclass / 1\tp / 2\tq", "data.tab"))
    assert (found["cases"], found["class"]) == (2, "y")


def test_c5s_excluded_and_derived_attributes(write, describe, refusal):
    names = " / a: continuous. / b: continuous. / ratio := a / b. / y: p, q. / attributes excluded: b.".replace(
        "a / b", "a/b"
    )
    write(f"y.{names}", "data.names")
    found = describe(path := write("1,2,p / 3,4,q", "data.data"))
    assert summary(found, "kind")[1] == {"a": "continuous", "b": "ignored", "y": "nominal"}
    assert '"ratio" by a formula' in found["warnings"][0]
    write(f"ratio.{names}", "data.names")
    assert "defines the class by a formula" in refusal("describe", path)


def test_c45_with_the_class_first(write, describe):
    write("p, q. / a: continuous. / b: x, z.", "data.names")
    found = describe(write("p,1.5,x / q,2.5,z", "data.data"))
    assert (list(found["variables"]), found["class"]) == (["class", "a", "b"], "class")


def test_a_large_column_of_distinct_texts_is_kept_exactly(tmp_path):
    cells = [f"{each:.7f}" if at % 50 else "né?" for at, each in enumerate(np.random.default_rng(0).random(300_000))]
    (tmp_path / "data.csv").write_text(
        "x,y\n" + "".join(f"{cell},{'pq'[at % 2]}\n" for at, cell in enumerate(cells)), "utf-8"
    )
    with pytest.warns(UserWarning, match="6,000 cells"):
        model = rb.learn(tmp_path / "data.csv", "y")
    rb.export(rb.predict(model, tmp_path / "data.csv"), tmp_path / "out.csv")
    assert (model.census.missing_entries, read_table(tmp_path / "out.csv").columns[0].cells() == cells) == (6000, True)


@pytest.mark.parametrize(
    ("sample", "flags", "twin"),
    [
        ("counts.csv", "--count Freq", "counts.twin.csv"),
        ("units.csv", "", "units.twin.csv"),
        ("typo.csv", "", "typo.twin.csv"),
        ("units.twin.xpt", "", "units.twin.csv"),
    ],
)
def test_the_samples_give_their_twins_results(sample, flags, twin, shared, roc_json):
    own, other = (
        roc_json("validate", shared.parent / "samples" / name, "--class", "outcome", *more)
        for name, more in ((sample, flags.split()), (twin, ()))
    )
    assert (own["confusion"], own["auc"]) == (other["confusion"], pytest.approx(other["auc"]))


@pytest.mark.parametrize(("word", "has_ids"), [("Response", True), ("Response", False), ("Antwort", True)])
def test_a_row_of_placeholders_is_no_case_and_no_label(word, has_ids, saved, describe):
    rows = [["Id", "a", "b", "y"], ["", word, word, word], *([9000 - 7 * at, *row] for at, row in enumerate(ANSWERS))]
    cases, labels = summary(describe(saved([row[not has_ids :] for row in rows])), "label")
    assert (cases, set(labels.values())) == (20, {""})


def test_a_tick_boxs_own_text_is_part_of_the_header(saved, describe):
    ticks = [["Cough" * (at % 2), "Fever" * (at % 3 > 0), "Rash"] for at in range(20)]
    rows = ([9000 - 7 * at, *ticks[at], row[0]] for at, row in enumerate(ANSWERS))
    found = describe(saved([["Id", "Signs?", "", "", "y"], ["", "Cough", "Fever", "Rash", "Response"], *rows]))
    assert (found["cases"], list(found["variables"])[1:]) == (
        20,
        ["Signs? - Cough", "Signs? - Fever", "Signs? - Rash", "y"],
    )


def test_a_first_patient_with_a_response_is_a_case(saved, describe):
    rows = ([f"P{at}", "No response"] for at in range(1, 20))
    assert describe(saved([["patient", "outcome"], ["P0", "Response"], *rows]))["cases"] == 20


@pytest.mark.parametrize("labels", [{}, {"a": "Not assessed"}])
def test_statas_missing_letter_is_not_the_label_that_it_resembles(labels, tmp_path, describe):
    more = {"variable_value_labels": {"grade": {1: "A", 2: "B"} | labels}, "missing_user_values": {"grade": ["a"]}}
    pyreadstat.write_dta(pd.DataFrame({"grade": [1, 1, 1, 2, "a"]}), tmp_path / "data.dta", **more)
    grade = describe(tmp_path / "data.dta")["variables"]["grade"]
    assert (grade["states"], grade["missing"]) == (["A", "B"], 1)


@pytest.mark.parametrize("version", [5, 8])
def test_a_transport_files_data_sets_are_chosen_as_sheets_are(version, tmp_path, describe, refusal):
    parts = []
    for name, frame in {"ONE": {"x": [1.0, 2, 3]}, "TWO": {"u": [4.0, None], "v": ["p", "q"]}}.items():
        pyreadstat.write_xport(pd.DataFrame(frame), tmp_path / "part", table_name=name, file_format_version=version)
        parts.append((tmp_path / "part").read_bytes())
    (path := tmp_path / "both.xpt").write_bytes(parts[0] + parts[1][240:])
    assert (summary(describe(path), "missing"), describe(path)["sheets"]) == ((3, {"x": 0}), ["ONE", "TWO"])
    assert summary(describe(path, "--sheet", "two"), "missing") == (2, {"u": 1, "v": 0})
    assert '"ONE" and "TWO"' in refusal("describe", path, "--sheet", "three")


@pytest.mark.parametrize(
    ("name", "cases", "gaps"),
    [
        ("samples/formats/monkey_single.csv", 120, 0),
        ("samples/formats/monkey_ticks.csv", 120, None),
        ("data/wild/steak-risk-survey.csv", 550, None),
        ("samples/formats/childpugh_labelled.dta", None, 1),
        ("samples/formats/childpugh_unlabelled.dta", None, 20),
        ("samples/formats/two_members.xpt", 20, None),
    ],
)
def test_the_shared_exports(name, cases, gaps, shared, describe):
    found = describe(shared.parent / name)
    assert cases in (None, found["cases"])
    assert gaps in (None, found["missing_entries"])
