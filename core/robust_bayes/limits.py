"""The sizes past which RoC refuses, all far above real use."""

from contextlib import suppress
from pathlib import Path

from .errors import out_of_memory

MIB = 2**20

MAX_COLUMNS = 20_000
MAX_STATES = 10_000
MAX_CLASSES = 1_000
MAX_BINS = 1_000
MAX_CELL_CHARACTERS = 100_000
MAX_LINE_BYTES = 16 * MIB
MAX_PIPE_BYTES = 2048 * MIB
MAX_GZIP_BYTES = 16 * 1024 * MIB
MAX_GZIP_RATIO = 200
GZIP_RATIO_APPLIES_FROM = 64 * MIB
MAX_WORKBOOK_BYTES = 1024 * MIB
MAX_SHEET_CELLS = 50_000_000
MAX_MODEL_BYTES = 256 * MIB
MAX_HELD_BYTES = 2048 * MIB
MAX_PROJECT_BYTES = 4096 * MIB
MAX_PROJECT_CHOICES_BYTES = 64 * MIB
MAX_COUNTED_CASES = 10**12
MAX_COUNT_CELLS = 20_000_000
MAX_PAIR_CELLS = 4_096
MAX_PAIR_COUNTS = 2**16  # cells × classes
MAX_FORMULA_CHARACTERS = 4_000
MAX_FORMULA_DEPTH = 100
MAX_CALCULATOR_SCORES = 2_000_000
MAX_DETECTOR_COLUMNS = 1_000

_WORTH_CHECKING = 32 * MIB
_RESERVE = 128 * MIB


def require_memory(size: float) -> None:
    """Refuse work that needs `size` more bytes than are free, before the system kills the program."""
    if size >= _WORTH_CHECKING and size + _RESERVE > _free_memory():
        raise out_of_memory()


def _free_memory() -> int:
    import psutil

    free = int(psutil.virtual_memory().available)
    # A Linux container's limit is not in the machine's figures.
    with suppress(OSError, ValueError):
        container_limit = int(Path("/sys/fs/cgroup/memory.max").read_text())
        free = min(free, container_limit - psutil.Process().memory_info().rss)
    return free
