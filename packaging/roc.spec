"""One folder with two programs, roc-gui and roc. build.py runs this on Linux, Windows and macOS."""

import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

from robust_bayes import __version__

sys.path.insert(0, SPECPATH)
import unused
from assets import licence_texts, write_icon
from gnu import require_gnu_texts

PACKAGES = ("robust_bayes", "roc_cli", "roc_gui", "roc_resources")
# Pages and readers are imported by name, and matplotlib's back ends by the file's ending.
HIDDEN = [name for package in (*PACKAGES, "pyreadstat") for name in collect_submodules(package)]
BACK_ENDS = ["Agg", "SVG", "PDF"]

analysis = Analysis(
    ["launcher.py"],
    datas=[
        *(file for package in PACKAGES for file in collect_data_files(package)),
        # python-docx reaches its templates by parts/../templates, so that folder must be on the disk too.
        *collect_data_files("docx", include_py_files=True),
    ],
    hiddenimports=HIDDEN,
    excludes=unused.MODULES,
    hooksconfig={"matplotlib": {"backends": BACK_ENDS}},
)
binaries, datas = unused.used(analysis.binaries), unused.used(analysis.datas)
if sys.platform == "linux":
    binaries = unused.linked(binaries)
# A library that is left out takes its link along.
gone = {Path(entry[0]) for entry in analysis.binaries} - {Path(entry[0]) for entry in binaries}
binaries, datas = (
    [(place, source, kind) for place, source, kind in entries if kind != "SYMLINK" or Path(source) not in gone]
    for entries in (binaries, datas)
)
if absent := unused.QT_TRANSLATIONS - {Path(entry[0]).name for entry in datas}:
    sys.exit(f"Qt's translations were not found: {', '.join(sorted(absent))}.")

icon, licences = Path(workpath, "roc.png"), Path(workpath, "THIRD-PARTY-LICENCES.txt")
write_icon(icon)
licences.write_text(licence_texts(source for _, source, _ in binaries), encoding="utf-8")
require_gnu_texts(licences)
datas.append((f"roc_resources/{licences.name}", str(licences), "DATA"))

modules = PYZ(analysis.pure)
# On Linux the modules lie beside each program, so that shrink.py can make one copy of the two.
options = {"append_pkg": False} if sys.platform == "linux" else {"icon": str(icon)}
programs = [
    EXE(modules, analysis.scripts, exclude_binaries=True, name=name, console=console, upx=False, **options)
    for name, console in (("roc-gui", False), ("roc", True))
]
folder = COLLECT(*programs, binaries, datas, name="RoC", upx=False)

if sys.platform == "darwin":
    documents = [
        {"CFBundleTypeName": f"RoC {name}", "CFBundleTypeExtensions": [ending], "CFBundleTypeRole": "Editor"}
        for name, ending in (("classifier", "roc"), ("project", "rocp"))
    ]
    BUNDLE(
        folder,
        name="RoC.app",
        icon=str(icon),
        bundle_identifier="roc-classifier.RoC",
        version=__version__,
        info_plist={
            "CFBundleExecutable": "roc-gui",
            "CFBundleDocumentTypes": documents,
            "LSBackgroundOnly": False,
            "NSHighResolutionCapable": True,
        },
    )
