import csv
import os
import subprocess
import sys

import openpyxl
import pytest

import robust_bayes as rb
from roc_resources import PATIENTS

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX limits and permissions")
RISKY = 'note,=v,y / =1+1,-5,+ / @SUM(A1),007,- / "café, ""chaud""",-5,+ / -2+3,007,- / +A1,-5,=x'


def run_python(code, *arguments):
    return subprocess.run(
        [sys.executable, "-c", code, *map(str, arguments)], capture_output=True, text=True, check=False
    )


@pytest.fixture
def risky_answers(write):
    path = write(RISKY)
    return rb.predict(rb.learn(path, "y"), path, deciding=rb.DecisionOptions(rule="weak"))


def test_csv_keeps_accents_numbers_and_signs_and_defuses_formulas(risky_answers, tmp_path):
    rb.export(risky_answers, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    header, *rows = csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert header[:6] == ["note", "'=v", "y", "predicted", "lower(+)", "upper(+)"]
    assert [row[0] for row in rows] == ["'=1+1", "'@SUM(A1)", 'café, "chaud"', "'-2+3", "'+A1"]
    assert [row[1:4] for row in rows[:2]] == [["-5", "+", "+"], ["007", "-", "-"]]
    assert [float(row[4]) for row in rows] == risky_answers.lower[:, 0].tolist()


def test_xlsx_has_no_formula(risky_answers, tmp_path):
    rb.export(risky_answers, tmp_path / "out.xlsx")
    rows = list(openpyxl.load_workbook(tmp_path / "out.xlsx").active.rows)
    assert {cell.data_type for row in rows for cell in row} == {"s", "n"}
    assert [[cell.value for cell in row[:3]] for row in rows[1:3]] == [["=1+1", -5, "+"], ["@SUM(A1)", "007", "-"]]


def test_saving_never_overwrites_the_input(write, refusal, tmp_path):
    path = write(RISKY)
    before = path.read_bytes()
    os.link(path, tmp_path / "alias.csv")
    for flag in ("-o", "--log"):
        assert "never overwritten" in refusal("learn", path, "--class", "y", flag, tmp_path / "alias.csv")
    with pytest.raises(rb.RocError, match="never overwritten"):
        rb.export(rb.predict(rb.learn(path, "y"), path), path)
    assert path.read_bytes() == before


@posix_only
@pytest.mark.parametrize(
    ("flag", "name"), [("-o", "m.roc"), ("--predictions", "p.csv"), ("--predictions", "p.xlsx"), ("--log", "log.txt")]
)
def test_a_write_that_runs_out_of_room_leaves_the_earlier_file_whole(write, tmp_path, flag, name):
    earlier = write(b"earlier", name)
    code = (
        "import resource, sys; from roc_cli.main import main; sys.dont_write_bytecode = True\n"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)); sys.exit(main(sys.argv[1:]))"
    )
    done = run_python(code, "learn", PATIENTS.training, "--class", "last", "--test", PATIENTS.new_cases, flag, earlier)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1), done.stderr
    assert "Cannot write" in done.stderr
    assert (earlier.read_bytes(), [path.name for path in tmp_path.iterdir()]) == (b"earlier", [name])


@posix_only
def test_a_kill_during_a_save_leaves_the_earlier_file_whole(write):
    earlier = write(b"earlier", "m.roc")
    code = (
        "import os, sys, pathlib; from robust_bayes.storage.atomic import replacing\n"
        "with replacing(pathlib.Path(sys.argv[1])) as file: file.write(b'half'); file.flush(); os.kill(os.getpid(), 9)"
    )
    assert run_python(code, earlier).returncode == -9
    assert earlier.read_bytes() == b"earlier"


@posix_only
@pytest.mark.parametrize("locked", [".", "m.roc"])
def test_a_read_only_folder_or_file_is_named(write, tmp_path, locked):
    earlier = write(b"earlier", "m.roc")
    tmp_path.chmod(0o777)
    (tmp_path / locked).chmod(0o555)
    code = (
        "import os, sys, pathlib; from robust_bayes.storage.atomic import write_bytes\n"
        "os.chdir(sys.argv[1])\n"
        "if os.geteuid() == 0: os.setuid(65534)\n"  # root may write anywhere
        "write_bytes(pathlib.Path('m.roc'), b'new')"
    )
    assert "read-only" in run_python(code, tmp_path).stderr.splitlines()[-1]
    assert earlier.read_bytes() == b"earlier"
