"""Builds the application in a clean environment, leaves its archive and installer in dist/, and tests the archive."""

import argparse
import os
import platform
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from environment import ROOT, install
from gnu import CARRIER, require_gnu_texts
from installers import disk_image, try_windows_installer, windows_installer
from shrink import shrink

DIST, WORK = ROOT / "dist", ROOT / "build"
LARGEST_MIB = 350
APPLICATION = "RoC.app" if sys.platform == "darwin" else "RoC"
NOTICES = "THIRD-PARTY-LICENCES.txt"


def prepare() -> Path:
    python = install(WORK / "environment", ".", "pyinstaller", fresh=True)
    install(WORK / "environment", "--no-deps", CARRIER)
    for plugin in (WORK / "environment").glob("lib/*/site-packages/PySide6/Qt/plugins/platformthemes/libqgtk3.so"):
        plugin.unlink()  # it would bring this machine's whole GTK along
    return python


def freeze(python: Path) -> None:
    options = ["--noconfirm", "--clean", "--log-level", "WARN", "--distpath", str(DIST), "--workpath", str(WORK)]
    subprocess.run([python, "-m", "PyInstaller", *options, ROOT / "packaging" / "roc.spec"], check=True, cwd=WORK)
    if sys.platform != "darwin":
        shutil.copy(WORK / "roc" / NOTICES, DIST / APPLICATION)
    if sys.platform == "linux":
        shrink(DIST / APPLICATION)
        shutil.copy(WORK / "roc" / "roc.png", DIST / APPLICATION)
        shutil.copytree(ROOT / "packaging" / "linux", DIST / APPLICATION, dirs_exist_ok=True)


def programs_in(folder: Path) -> Path:
    return folder / APPLICATION / ("Contents/MacOS" if sys.platform == "darwin" else "")


def built_version() -> str:
    return subprocess.check_output([programs_in(DIST) / "roc", "--version"], text=True).split()[-1]


def archive(name: str) -> Path:
    if os.name == "nt":
        return Path(shutil.make_archive(str(DIST / name), "zip", DIST, APPLICATION))
    with tarfile.open(DIST / f"{name}.tar.gz", "w:gz", compresslevel=4) as packed:
        packed.add(DIST / APPLICATION, APPLICATION)
    return DIST / f"{name}.tar.gz"


def check(packed: Path) -> None:
    """As a user would run it: from an awkward folder, with no Python to be found, and moved between two starts."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "Données de l'étude")
        shutil.unpack_archive(packed, folder)
        size = sum(path.lstat().st_size for path in folder.rglob("*")) / 2**20
        print(f"{packed.name}: {packed.stat().st_size / 2**20:.0f} MiB, and {size:.0f} MiB unpacked", flush=True)
        if size > LARGEST_MIB:
            sys.exit(f"The application is larger than {LARGEST_MIB} MiB.")
        inside = "Contents/Resources/roc_resources" if sys.platform == "darwin" else ""
        application = folder / APPLICATION
        require_gnu_texts(application / inside / NOTICES)
        kept = {name: os.environ[name] for name in ("SYSTEMROOT", "TEMP", "TMP", "LANG") if name in os.environ}
        bare = kept | dict.fromkeys(("PATH", "HOME", "USERPROFILE"), str(folder))
        font_caches = []
        for program in ("roc", "roc-gui"):
            place = folder / f"start of {program}"
            place.mkdir()
            application = application.rename(place / APPLICATION)
            subprocess.run([programs_in(place) / program, "--self-test"], check=True, cwd=folder, env=bare)
            font_caches.append({path: path.stat().st_mtime_ns for path in folder.rglob("fontlist-*.json")})
        if not font_caches[0] or font_caches[0] != font_caches[1]:
            sys.exit("The font cache did not last from one start to the next.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--try-installer", action="store_true", help="on Windows, also install, self-test, upgrade and remove RoC"
    )
    arguments = parser.parse_args()
    freeze(prepare())
    version = built_version()
    name = f"RoC-{version}-{platform.system()}-{platform.machine()}"
    check(archive(name))
    if sys.platform == "win32":
        setup = DIST / f"{name}-setup.exe"
        windows_installer(DIST / APPLICATION, version, WORK / "roc" / "roc.ico", setup)
        if arguments.try_installer:
            try_windows_installer(setup)
    elif sys.platform == "darwin":
        disk_image(DIST / APPLICATION, DIST / f"{name}.dmg")


if __name__ == "__main__":
    main()
