"""The Windows installer and the macOS disk image, each made from the built application."""

import os
import plistlib
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SCRIPT = Path(__file__).with_name("windows") / "installer.nsi"
LARGEST_MIB = 120
_KEYS = (
    r"Software\Microsoft\Windows\CurrentVersion\Uninstall\RoC",
    r"Software\Classes\RoC.Project",
    r"Software\Classes\RoC.Classifier",
)
_PATIENCE_SECONDS = 120


def _require(holds: object, complaint: str) -> None:
    if not holds:
        sys.exit(complaint)


def windows_installer(application: Path, version: str, icon: Path, setup: Path) -> None:
    usual_place = str(Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS"))  # NSIS does not add itself to the path
    makensis = shutil.which("makensis") or shutil.which("makensis", path=usual_place)
    if not makensis:
        sys.exit("The installer needs NSIS 3, and makensis was not found.")
    kib = sum(path.stat().st_size for path in application.rglob("*") if path.is_file()) // 1024
    values = {"APPLICATION": application, "VERSION": version, "ICON": icon, "SETUP": setup, "KIB": kib}
    defines = [f"-D{name}={value}" for name, value in values.items()]
    subprocess.run([makensis, "-V2", "-WX", "-INPUTCHARSET", "UTF8", *defines, SCRIPT], check=True)
    size = setup.stat().st_size / 2**20
    print(f"{setup.name}: {size:.0f} MiB", flush=True)
    _require(size <= LARGEST_MIB, f"The installer is larger than {LARGEST_MIB} MiB.")


def _traces() -> "list[bool]":
    """Whether each registry key, and the Start menu's entry, is there."""
    keys = [subprocess.run(["reg", "query", rf"HKCU\{key}"], capture_output=True, check=False) for key in _KEYS]
    shortcut = Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/RoC.lnk")
    return [*(key.returncode == 0 for key in keys), shortcut.exists()]


def try_windows_installer(setup: Path) -> None:
    _require(not any(_traces()), "RoC is installed or opens this user's files, and the trial would undo that.")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "Données de l'étude")
        subprocess.run(f'"{setup}" /S /D={folder}', check=True)  # NSIS takes this folder only without quotes
        _require(all(_traces()), "The installer did not register RoC.")
        stale, own = folder / "_internal" / "stale.dll", folder / "mine.rocp"
        stale.touch()
        own.touch()
        subprocess.run([setup, "/S"], check=True)
        _require(not stale.exists(), "The upgrade left an old file.")
        subprocess.run([folder / "roc.exe", "--self-test"], check=True)
        subprocess.run([folder / "uninstall.exe", "/S"], check=True)
        deadline = time.monotonic() + _PATIENCE_SECONDS  # it has only started a copy of itself
        while any(_traces()) and time.monotonic() < deadline:
            time.sleep(1)
        _require(not any(_traces()), "The removal left RoC registered.")
        _require(list(folder.iterdir()) == [own], "The removal did not leave just the user's file.")
    print("The installer installs, upgrades and removes RoC.")


def disk_image(bundle: Path, image: Path) -> None:
    declared = plistlib.loads((bundle / "Contents" / "Info.plist").read_bytes())
    _require(declared.get("NSHighResolutionCapable") is True, "The bundle would be blurred on a Retina screen.")
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run(["ditto", bundle, Path(scratch, bundle.name)], check=True)  # keeps the links and the signature
        Path(scratch, "Applications").symlink_to("/Applications")
        options = ["-volname", "RoC", "-fs", "HFS+", "-format", "ULMO", "-ov"]
        subprocess.run(["hdiutil", "create", *options, "-srcfolder", scratch, image], check=True)
    subprocess.run(["hdiutil", "verify", image], check=True)
