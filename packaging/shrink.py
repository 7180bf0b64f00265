"""Makes the built folder smaller on Linux, where libraries come with their symbols and Qt with all of ICU's data."""

import filecmp
import os
import re
import struct
import subprocess
import tempfile
from itertools import combinations
from pathlib import Path

# Qt sorts text with ICU. It has its own data on locales, and Python decodes RoC's files.
_UNUSED_IN_ICU = re.compile(
    rb"/(brkitr|rbnf|translit)/|\.cnv$|^\w+/(?!en[._]|res_index)[a-z]{2,3}(_\w+)?\.res$"
    rb"|/(curr|lang|region|unit|zone)/(?!(root|en|pool|res_index|supplementalData|tzdbNames)\.)"
)
_ICU_ALIGNMENT = 16


def _files(folder: Path) -> "list[Path]":
    return sorted(path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())


def _segments(library: Path) -> "list[tuple[int, int]]":
    """The address of each, and how far from aligned it lies in the file."""
    table = subprocess.check_output(["readelf", "--segments", "--wide", library], text=True)
    rows = (line.split() for line in table.splitlines() if line.startswith("  LOAD "))
    return [(int(row[2], 16), (int(row[2], 16) - int(row[1], 16)) % int(row[-1], 16)) for row in rows]


def strip(library: Path) -> None:
    """strip misaligns some libraries that their wheels have patched. Those would not load, and stay as they were."""
    stripped = library.with_name(library.name + ".stripped")
    subprocess.run(["strip", "-o", stripped, library], check=True)
    if _segments(stripped) == _segments(library):
        stripped.replace(library)
    else:
        stripped.unlink()


def icu_items(data: bytes) -> "dict[bytes, bytes]":
    """ICU's data is a header that starts with its own length, a count, and the offsets of each name and item."""
    body = data[struct.unpack_from("=H", data)[0] :]
    (count,) = struct.unpack_from("=I", body)
    offsets = struct.unpack_from(f"={2 * count}I", body, 4)
    names, starts = offsets[::2], (*offsets[1::2], len(body))
    return {body[name : body.index(0, name)]: body[starts[at] : starts[at + 1]] for at, name in enumerate(names)}


def lesser_icu_data(data: bytes) -> bytes:
    items = {name: item for name, item in icu_items(data).items() if not _UNUSED_IN_ICU.search(name)}
    body = bytearray(struct.pack("=I", len(items)) + bytes(8 * len(items)))
    for at, name in enumerate(items):
        struct.pack_into("=I", body, 4 + 8 * at, len(body))
        body += name + b"\0"
    for at, item in enumerate(items.values()):
        body += bytes(-len(body) % _ICU_ALIGNMENT)
        struct.pack_into("=I", body, 8 + 8 * at, len(body))
        body += item
    return data[: struct.unpack_from("=H", data)[0]] + body


def relink_icu_data(library: Path) -> None:
    """The library holds one array and no code."""
    symbol = f"icudt{library.suffix[1:]}_dat"
    with tempfile.TemporaryDirectory() as scratch:
        data = Path(scratch, "data")
        subprocess.run(["objcopy", "-O", "binary", "--only-section=.rodata", library, data], check=True)
        data.write_bytes(lesser_icu_data(data.read_bytes()))
        source = f'.section .rodata\n.balign {_ICU_ALIGNMENT}\n.globl {symbol}\n{symbol}: .incbin "data"\n'
        source += f".type {symbol}, %object\n.size {symbol}, . - {symbol}\n"
        subprocess.run(["as", "-o", "data.o"], input=source.encode(), check=True, cwd=scratch)
        link = ["ld", "-shared", "-z", "noexecstack", "-soname", library.name, "-o", str(library), "data.o"]
        subprocess.run(link, check=True, cwd=scratch)


def link_copies(folder: Path) -> None:
    """Above all, the two programs have the same archive of Python modules."""
    large = [path for path in _files(folder) if path.stat().st_size > 2**20]
    for first, copy in combinations(large, 2):
        if not copy.is_symlink() and filecmp.cmp(first, copy, shallow=False):
            copy.unlink()
            copy.symlink_to(os.path.relpath(first, copy.parent))


def shrink(application: Path) -> None:
    for path in _files(application):
        if path.name.startswith("libicudata.so."):
            relink_icu_data(path)
        elif ".so" in path.suffixes:
            strip(path)
    link_copies(application)
