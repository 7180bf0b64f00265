"""Whether the gaps matter, the table of cases, the Word report, and tables on the clipboard."""

import io
import re
import subprocess
import sys
import zipfile
from xml.etree import ElementTree

import docx
import numpy as np
import pandas as pd
import pytest
from PIL import Image
from scipy import stats

import robust_bayes as rb
from robust_bayes.reports import Grid, as_pasted, as_word
from roc_resources import PATIENTS

VALIDATE = ("validate", PATIENTS.training, "--class", "diagnosis")


def tables_of(path):
    """By their captions."""
    found, caption = {}, ""
    for part in docx.Document(path).iter_inner_content():
        if hasattr(part, "rows"):
            found[caption] = [[" ".join(cell.text.split()) for cell in row.cells] for row in part.rows]
        caption = getattr(part, "text", "").partition(". ")[2]
    return found


@pytest.mark.parametrize("column", ["diagnosis", "chest pain"])
def test_gaps_by_class_are_tested_as_scipy_would(column):
    frame = pd.read_csv(PATIENTS.training, index_col=0).dropna(subset=column)
    frame.loc[(frame[column] == frame[column].iloc[0]) & (frame.index % 3 == 0), "age"] = None
    found = rb.gaps_by_class(frame, column)
    assert {each["name"] for each in found} == set(frame.columns[frame.isna().any()])
    for own in found:
        table = pd.crosstab(frame[own["name"]].isna(), frame[column])
        assert own["missing"] == table.loc[True].to_dict()
        if column == "diagnosis":
            assert own["p"] == pytest.approx(stats.fisher_exact(table).pvalue)
        else:
            usual = stats.chi2_contingency(table)
            assert own["p"] == pytest.approx(usual.pvalue, abs=1e-9 if usual.expected_freq.min() >= 5 else 0.06)
    steps = [min(1, each["p"] * (len(found) - rank)) for rank, each in enumerate(found)]
    assert [each["adjusted_p"] for each in found] == pytest.approx(np.maximum.accumulate(steps))
    assert (found[0]["name"], found[0]["adjusted_p"] < 0.001) == ("age", True)


def test_small_counts_in_many_classes_get_the_exact_p():
    frame = pd.DataFrame({"x": [None, None, *"ababababab"], "y": list("pppqqqrrrsss")})
    assert rb.gaps_by_class(frame, "y")[0]["p"] == pytest.approx(2 / 11, abs=0.01)  # that both fall in one class


def test_the_word_report_holds_the_runs_own_figures(roc_json, tmp_path):
    path, frame = tmp_path / "report.docx", pd.read_csv(PATIENTS.training)
    found = roc_json(*VALIDATE, "--classifier", "weighted", "--baselines", "--log", path)
    tables, document = tables_of(path), docx.Document(path)
    low, high = found["intervals"]["auc"]
    assert tables["Performance"][1] == ["AUC", "all", f"{found['auc']:.3f} ({low:.3f} to {high:.3f})"]
    assert tables["Flow of the cases"][-1] == ["Cases cross-validated", "800"]
    ill = frame[frame["diagnosis"] == "ill"]
    by_class = {row[0].strip(): row[-2] for row in tables["The cases, by outcome"]}
    assert by_class["age"] == "{:.0f} ({:.0f} to {:.0f})".format(*ill["age"].quantile([0.5, 0.25, 0.75]))
    assert by_class["yes"] == f"{(ill['smoker'] == 'yes').sum()} ({(ill['smoker'].dropna() == 'yes').mean():.0%})"
    patterns = next(rows for title, rows in tables.items() if title.startswith("Patterns"))
    assert [int(row[1]) for row in patterns[1:]] == frame.isna().value_counts().tolist()[:6]
    text = "\n".join(each.text for each in document.paragraphs)
    for part in (found["verdict"], "roc validate", "DeLong ER", "Ramoni M", "Vickers AJ", "gap bias"):
        assert part in text
    assert {"Against the usual models, on the same cases", 'Evidence for "ill"'} <= tables.keys()
    for shape in document.inline_shapes:
        image = document.part.related_parts[shape._inline.graphic.graphicData.pic.blipFill.blip.embed]
        assert Image.open(io.BytesIO(image.blob)).width >= 300 * shape.width.inches
    assert len(document.inline_shapes) == 7


def test_the_effects_multiply_to_a_cases_odds(roc, roc_json, tmp_path):
    learn = ("learn", PATIENTS.training, "--class", "diagnosis", "--classifier", "weighted", "--case", "smoker=yes")
    roc(*learn, "--predictions", tmp_path / "case.csv", "--log", tmp_path / "report.docx")
    (factor,) = (float(row[2]) for row in tables_of(tmp_path / "report.docx")['Evidence for "ill"'] if row[0] == "yes")
    text = " ".join(each.text for each in docx.Document(tmp_path / "report.docx").paragraphs)
    before = float(text.partition('starting odds of "ill" are ')[2].split()[0].rstrip(".,"))
    share = pd.read_csv(tmp_path / "case.csv")["probability(ill)"].item()
    assert before * factor == pytest.approx(share / (1 - share), rel=0.01)


def test_users_text_stays_text_in_word(roc, write, tmp_path):
    odd = ["</w:t>&amp;", "bell\x07\ufffe", "$1_$2"]
    path = write(" / ".join([f"{odd[0]},y", *(f"{odd[1 + at % 2]},{odd[at % 3]}" for at in range(30))]))
    assert roc("validate", path, "--class", "y", "--log", tmp_path / "report.docx").code == 0
    rows = tables_of(tmp_path / "report.docx")["The cases, by outcome"]
    assert (rows[2][0], {odd[0], odd[2]} < set(rows[0])) == (odd[0], True)


def test_a_table_too_wide_for_the_page_is_continued_and_loses_no_column():
    header = ["Class", *(f"column {at}" for at in range(30))]
    document = docx.Document(io.BytesIO(as_word("", [Grid("Wide", header, [["a", *"1" * 30]])], None)))
    assert [cell.text for table in document.tables for cell in table.rows[0].cells[1:]] == header[1:]
    assert max(sum(each.width.inches for each in table.columns) for table in document.tables) < 6.7


def test_the_text_and_html_logs_say_what_word_does(roc, tmp_path):
    for kind in ("docx", "html", "txt"):
        roc(*VALIDATE, "--log", tmp_path / f"log.{kind}")
    cells = {
        cell for rows in tables_of(tmp_path / "log.docx").values() for row in rows for cell in row if '"' not in cell
    }
    for kind in ("html", "txt"):
        text = (
            (tmp_path / f"log.{kind}")
            .read_text("utf-8")
            .replace("&lt;", "<")
            .replace("&gt;", ">")
            .replace("&#x27;", "'")
        )
        assert [cell for cell in cells if cell not in text] == []


def test_a_pasted_table_keeps_numbers_as_numbers_and_text_as_text():
    html, plain = as_pasted(Grid("", ["<b>", "n"], [["=1+1", "−0.5"], ["007", "1,200"], ["a\tb", "+1 (0 to 2)"]]))
    assert plain == "<b>\tn\n'=1+1\t-0.5\n007\t1200\na b\t'+1 (0 to 2)\n"
    assert all(part in html for part in ("&lt;b&gt;", '\\@">=1+1<', '\\@">007<', '"right">-0.5<', '"right">1200<'))


@pytest.mark.parametrize("more", [(), ("--json",), ("--classifier", "weighted")])
def test_a_plain_run_loads_nothing_heavy(more):
    words = ["learn", str(PATIENTS.training), "--class", "diagnosis", "--test", str(PATIENTS.new_cases), *more]
    heavy = {"docx", "lxml", "matplotlib", "pandas", "scipy", "sklearn"}
    code = "import sys; from roc_cli.main import main\n"
    code += f"sys.exit(main({words!r}) or ' '.join({heavy!r} & set(sys.modules)) or 0)"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8", check=False)
    assert run.returncode == 0, run.stderr


def test_numbers_are_pasted_as_a_spreadsheet_with_a_decimal_comma_reads_them():
    html, plain = as_pasted(Grid("", ["a", "b", "c", "d"], [["1.5", "4,238", "−1,200.5", "1,5"]]), ",")
    assert plain.splitlines()[1] == "1.5\t4238\t-1200,5\t1,5"
    assert '<td align="right">4238</td><td align="right">-1200,5</td>' in html


def test_word_opens_the_report_outside_compatibility_mode():
    with zipfile.ZipFile(io.BytesIO(as_word("Title", [], lambda _: b""))) as report:
        assert re.search(r'"compatibilityMode"[^>]*w:val="15"', report.read("word/settings.xml").decode())


@pytest.mark.parametrize(
    "branch", [["validate", "--curves", "--thresholds"], ["one-class", "learn", "--target", "p\uffff"]]
)
def test_no_character_of_a_name_spoils_an_svg(branch, roc, write, tmp_path):
    rows = (f"{at * 1.5 if at % 9 else ''},s\ufffe\x01{at % 3},{'pq'[at % 2]}\uffff" for at in range(40))
    path = write(" / ".join(["x\ufffe,g\x0b\ufffe,y\ufffe", *rows]), encoding="utf-8-sig")
    more = ["--classifier", "weighted", "--explain", 1] if "validate" in branch else ["--screen", "--time", 1]
    outcome = roc(*branch, path, "--class", "last", *more, "--plots", tmp_path / "plots", "--plot-format", "svg")
    assert outcome.code == 0, outcome.err
    assert len([ElementTree.parse(each) for each in (tmp_path / "plots").iterdir()]) >= (
        5 if "validate" in branch else 1
    )
