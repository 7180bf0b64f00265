"""The installers agree with the application. `build.py --try-installer` runs the one for Windows."""

import plistlib
import re
import shutil
import sys

import pytest
from PIL import Image

from roc_gui import association


@pytest.fixture
def installers(script):
    return script("installers")


def test_the_installer_and_the_wizard_register_the_same_types(installers, monkeypatch):
    text = installers.SCRIPT.read_text("utf-8")
    registered = re.findall(r'\$\{action\} "(.+)" "(.+)" "(.+)"', text)
    assert {suffix: (name, title) for suffix, name, title in registered} == association._KINDS
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", "$INSTDIR/roc.exe")
    assert f"!define OPEN '{association._opening_command()}'".replace("/", "\\") in text


@pytest.mark.skipif(not shutil.which("makensis"), reason="needs NSIS")
def test_the_script_compiles_and_too_large_an_installer_is_refused(installers, tmp_path, monkeypatch):
    application, icon, setup = tmp_path / "Données", tmp_path / "roc.ico", tmp_path / "RoC-setup.exe"
    (application / "_internal").mkdir(parents=True)
    for name in ("roc.exe", "roc-gui.exe", "THIRD-PARTY-LICENCES.txt", "_internal/python3.dll"):
        (application / name).write_text(name)
    Image.new("RGBA", (32, 32)).save(icon)
    monkeypatch.setattr(installers, "LARGEST_MIB", 0)
    with pytest.raises(SystemExit, match="larger than"):
        installers.windows_installer(application, "1.0.0", icon, setup)
    assert b'requestedExecutionLevel level="asInvoker"' in setup.read_bytes()


def test_no_disk_image_is_made_of_a_bundle_without_high_resolution(installers, tmp_path):
    (tmp_path / "Contents").mkdir()
    (tmp_path / "Contents" / "Info.plist").write_bytes(plistlib.dumps({"CFBundleExecutable": "roc-gui"}))
    with pytest.raises(SystemExit, match="Retina"):
        installers.disk_image(tmp_path, tmp_path / "RoC.dmg")
