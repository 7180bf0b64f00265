"""One folder with two programs, roc-gui and roc. build.py runs this on Linux, Windows and macOS."""

import re
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

from robust_bayes import __version__

sys.path.insert(0, SPECPATH)
from assets import licence_texts, write_icon
from gnu import require_gnu_texts

# Pages and readers are imported by name, and matplotlib's back ends by the file's ending.
HIDDEN = [name for package in ("robust_bayes", "roc_gui", "pyreadstat") for name in collect_submodules(package)]
BACK_ENDS = ["Agg", "SVG", "PDF"]
UNUSED_MODULES = ["tkinter", "setuptools", "pyarrow.flight", "pyarrow._flight", "PySide6.QtNetwork", "PySide6.QtDBus"]
UNUSED_MODULES += ["PIL._avif", "PIL._webp", "PIL._imagingcms", "pyarrow._s3fs", "pyarrow._gcsfs", "pyarrow._azurefs"]
UNUSED_FILES = re.compile(
    r"pyarrow/(include|src|tests)/|arrow_(python_)?(flight|s3|gcs|azure)|(Qt|PySide6)/translations/"
    r"|sample_data/|sklearn/datasets/"
)

analysis = Analysis(
    ["launcher.py"],
    # python-docx reaches its templates by parts/../templates, so that folder must be on the disk too.
    datas=[
        *collect_data_files("roc_resources"),
        *collect_data_files("robust_bayes.handouts"),
        *collect_data_files("docx", include_py_files=True),
    ],
    hiddenimports=HIDDEN,
    excludes=UNUSED_MODULES,
    hooksconfig={"matplotlib": {"backends": BACK_ENDS}},
)
binaries, datas = (
    [entry for entry in entries if not UNUSED_FILES.search(Path(entry[0]).as_posix())]
    for entries in (analysis.binaries, analysis.datas)
)

icon, licences = Path(workpath, "roc.png"), Path(workpath, "THIRD-PARTY-LICENCES.txt")
write_icon(icon)
licences.write_text(licence_texts(source for _, source, _ in binaries), encoding="utf-8")
require_gnu_texts(licences)
datas.append((f"roc_resources/{licences.name}", str(licences), "DATA"))

modules = PYZ(analysis.pure)
look = {} if sys.platform == "linux" else {"icon": str(icon)}
programs = [
    EXE(modules, analysis.scripts, exclude_binaries=True, name=name, console=console, upx=False, **look)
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
        info_plist={"CFBundleExecutable": "roc-gui", "LSBackgroundOnly": False, "CFBundleDocumentTypes": documents},
    )
