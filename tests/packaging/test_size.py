"""The build leaves out only what RoC never loads."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy
import pyarrow
import PySide6
import pytest
from babel import localedata

from robust_bayes.tables.months import LANGUAGES

on_linux = pytest.mark.skipif(sys.platform != "linux" or not shutil.which("readelf"), reason="needs Linux's binutils")
QT = Path(PySide6.__file__).parent / "Qt"


@pytest.mark.parametrize(
    ("place", "is_kept"),
    [
        ("PySide6/Qt/translations/qtbase_es.qm", True),
        ("PySide6/translations/qtbase_zh_CN.qm", True),
        ("PySide6/translations/qtbase_zh_TW.qm", False),
        ("PySide6/Qt/plugins/imageformats/libqsvg.so", True),
        ("PySide6/plugins/imageformats/qsvg.dll", True),
        ("PySide6/plugins/imageformats/qtiff.dll", False),
        ("PySide6/plugins/platforms/qwindows.dll", True),
        ("PySide6/Qt/plugins/platforms/libqcocoa.dylib", True),
        ("PySide6/Qt/plugins/platforminputcontexts/libibusplatforminputcontextplugin.so", True),
        ("PySide6/opengl32sw.dll", False),
        ("pyarrow/arrow_substrait.dll", False),
        ("pyarrow/libarrow_substrait.so.2700", True),
        ("babel/global.dat", True),
        ("babel/locale-data/zh_Hans_CN.dat", True),
        ("babel/locale-data/yo.dat", False),
        ("robust_bayes/locale/es.po", True),
        ("roc_resources/help/zh/data.md", True),
    ],
)
def test_which_files_are_packed(script, place, is_kept):
    assert bool(script("unused").used([(place, "source", "DATA")])) == is_kept


def test_babel_reads_no_locale_that_is_left_out(script, monkeypatch):
    kept = script("unused").locales()
    monkeypatch.setattr(localedata, "_cache", {})
    for name in (*LANGUAGES, *kept):
        localedata.load(name)
    assert set(localedata._cache) == kept
    assert len(kept) < len(localedata.locale_identifiers()) / 2


@on_linux
def test_a_library_goes_with_the_last_that_needs_it(script):
    def entries(*places):
        return [(f"Qt/{place}", str(QT / place), "BINARY") for place in places]

    needed = entries("plugins/imageformats/libqsvg.so", "lib/libQt6Svg.so.6", "lib/libQt6Gui.so.6")
    needed += entries("lib/libQt6DBus.so.6")  # only through Gui
    module = Path(pyarrow.lib.__file__)  # named like a library, and listed by PyInstaller as one
    needed.append((f"pyarrow/{module.name}", str(module), "BINARY"))
    assert script("unused").linked(needed + entries("lib/libQt6Network.so.6")) == needed


@on_linux
def test_icu_still_sorts_with_less_data(script, tmp_path):
    original = next((QT / "lib").glob("libicudata.so.*"))
    lesser = Path(shutil.copy(original, tmp_path))
    script("shrink").relink_icu_data(lesser)
    assert lesser.stat().st_size < original.stat().st_size / 4
    program = f"""
import ctypes, functools
ctypes.CDLL({str(lesser)!r})
from PySide6.QtCore import QCollator, QLocale
assert {str(original.resolve())!r} not in open("/proc/self/maps").read()
for language, words in ("es", ["nz", "ña", "o"]), ("de", ["ña", "nz", "o"]), ("zh", ["啊", "波", "中"]):
    assert sorted(words[::-1], key=functools.cmp_to_key(QCollator(QLocale(language)).compare)) == words, language
"""
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


@on_linux
def test_a_library_that_its_wheel_patched_still_loads(script, tmp_path):
    libraries = shutil.copytree(Path(numpy.__file__).parents[1] / "numpy.libs", tmp_path / "libraries")
    script("shrink").shrink(libraries)
    blas = next(libraries.glob("*openblas*"))
    assert subprocess.run([sys.executable, "-c", f"import ctypes; ctypes.CDLL({str(blas)!r})"]).returncode == 0


@on_linux
def test_only_identical_files_become_links(script, tmp_path):
    contents = {"a": b"1" * 2**21, "b": b"1" * (2**21 - 1) + b"2", "c": b"1" * 2**21, "d": b"1" * 2**21}
    for name, content in contents.items():
        (tmp_path / name).write_bytes(content)
    script("shrink").link_copies(tmp_path)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == contents
    assert {path.name: str(path.readlink()) for path in tmp_path.iterdir() if path.is_symlink()} == {"c": "a", "d": "a"}
