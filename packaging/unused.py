"""What PyInstaller would pack although RoC never loads it."""

import re
import subprocess
from collections.abc import Iterable
from pathlib import Path, PurePath

from babel.core import get_global
from babel.localedata import locale_identifiers

from robust_bayes.tables.months import LANGUAGES

Entry = tuple[str, str, str]  # as PyInstaller lists a file: its place in the application, its source, and its kind

MODULES = [
    *("tkinter", "setuptools", "readline", "_sqlite3", "pydoc_data", "PySide6.QtNetwork", "PySide6.QtDBus"),
    *("PIL._avif", "PIL._webp", "PIL._imagingcms", "PIL._imagingtk"),
    *("lxml.objectify", "lxml.isoschematron", "pyarrow.tests"),
    *(f"pyarrow.{part}" for name in ("flight", "substrait", "dataset", "orc") for part in (name, f"_{name}")),
    *("pyarrow._s3fs", "pyarrow._gcsfs", "pyarrow._azurefs", "pyarrow._parquet_encryption"),
    *("pyarrow._dataset_orc", "pyarrow._dataset_parquet", "pyarrow._dataset_parquet_encryption"),
]
QT_TRANSLATIONS = {"qtbase_es.qm", "qtbase_zh_CN.qm"}
_WITH_ALL_REGIONS = {"en", "es", "zh", "pt", "fr", "de"}
_FILES = re.compile(
    r"""pyarrow/(include|includes|src|tests)/ | \.(pyx|pxd|pxi|pyi|lib)$
    | arrow_(python_)?(flight|s3|gcs|azure|parquet_encryption)
    | arrow_(substrait|dataset)\.dll  # elsewhere, every part of Arrow is linked to these
    | sklearn/(datasets|cluster|manifold)/ | lxml/html/ | docx/templates/default-docx-template/
    | mpl-data/(sample_data/|images/|fonts/afm/|fonts/ttf/DejaVuSerif)
    | opengl32sw\.dll | Qt6Network\.dll
    | plugins/(generic|egldeviceintegrations|xcbglintegrations|wayland-graphics-integration-client)/
    | plugins/imageformats/(?!(lib)?q(svg|ico|icns)\.)  # Qt itself reads PNG
    | plugins/platforms/(lib)?q(direct2d|eglfs|linuxfb|minimalegl|vkkhrdisplay|vnc)\.
    """,
    re.VERBOSE,
)
_LOADED_BY_NAME = re.compile(r"/plugins/|^libpython|(^|/)(?!lib)[^/]+$|\.cpython-")
_LEFT_TO_THE_SYSTEM = (
    *("libstdc++.", "libgcc_s.", "libX11", "libglib-", "libgthread-", "libdbus-"),  # every desktop has them
    *("libcups.", "libcrypto.", "libssl."),  # only a printer needs the first, and Python can hash without the others
)


def locales() -> set[str]:
    """Babel's locales that RoC may ask for, and those that they inherit from."""
    waiting = [*LANGUAGES, *(name for name in locale_identifiers() if name.split("_")[0] in _WITH_ALL_REGIONS)]
    kept = {"root"}
    while waiting:
        if (name := waiting.pop()) not in kept:
            kept.add(name)
            waiting.append(str(get_global("parent_exceptions").get(name) or name.rpartition("_")[0] or "root"))
    return kept


def used(entries: Iterable[Entry]) -> list[Entry]:
    kept_locales = locales()

    def is_used(place: PurePath) -> bool:
        if place.suffix == ".qm":
            return place.name in QT_TRANSLATIONS
        if place.parent.name == "locale-data" and place.suffix == ".dat":
            return place.stem in kept_locales
        return not _FILES.search(place.as_posix())

    return [entry for entry in entries if is_used(PurePath(entry[0]))]


def linked(entries: list[Entry]) -> list[Entry]:
    """Without the Linux libraries that no module or plugin needs, directly or through others."""
    sources = {Path(place): source for place, source, kind in entries if kind in ("BINARY", "EXTENSION")}
    waiting = [place for place in sources if _LOADED_BY_NAME.search(place.as_posix())]
    reached = set()
    while waiting:
        if (place := waiting.pop()) not in reached and not place.name.startswith(_LEFT_TO_THE_SYSTEM):
            reached.add(place)
            dynamic = subprocess.check_output(["readelf", "--dynamic", sources[place]], text=True)
            needed = re.findall(r"\(NEEDED\).*\[(.+)\]", dynamic)
            waiting += [other for other in sources if other.name in needed]
    return [entry for entry in entries if Path(entry[0]) in reached or Path(entry[0]) not in sources]
