"""A chart as the bytes of an image, or as a file."""

import io
import pickle
import threading
import warnings
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats
from ..errors import RocError
from ..messages import language, tr
from ..reports import Chart, ControlChart, height_in_inches
from ..storage import write_bytes
from .colours import Colours
from .drawing import draw
from .language import fonts, localize
from .library import load_matplotlib

FORMATS = ("png", "svg", "pdf")
_PAPER = Colours()
_KEPT_PICTURES, _KEPT_FIGURES = 16, 64
_ONE_AT_A_TIME = threading.Lock()  # matplotlib's settings are global


def _settings(colours: Colours) -> dict[Any, Any]:
    return {
        "text.parse_math": False,  # a label such as $10_$20 is text
        "font.family": fonts(),
        "font.size": 9,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "legend.frameon": False,
        **dict.fromkeys(("figure.facecolor", "axes.facecolor"), colours.background),
        **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.color", "ytick.color"), colours.text),
        **dict.fromkeys(("axes.edgecolor", "grid.color"), colours.grid),
    }


class Picture(NamedTuple):
    """An image. `spots` has the pixel position (x, y) of each case shown."""

    content: bytes
    spots: Floats


def render(
    chart: Chart,
    kind: str,
    size: tuple[float, float] | None = None,
    dpi: float = 150,
    colours: Colours = _PAPER,
    has_title: bool = True,
) -> Picture:
    """`size` is in inches. A picture that is given one is a PNG for the screen, which is not worth compressing."""
    matplotlib = load_matplotlib()
    with _ONE_AT_A_TIME, matplotlib.rc_context(_settings(colours)):
        # Neither a rare character nor a cramped window is a reason to alarm the user.
        warnings.filterwarnings("ignore", "Glyph .* missing from|constrained_layout not applied")
        figure = matplotlib.figure.Figure(size or (7, height_in_inches(chart)), dpi, layout="constrained")
        draw(chart, figure, colours, has_title)
        localize(figure)
        figure.get_layout_engine().execute(figure)
        figure.set_layout_engine(None)  # or saving would draw everything twice
        content = io.BytesIO()
        figure.savefig(content, format=kind, **({"pil_kwargs": {"compress_level": 0}} if size else {}))
    spots = np.empty((0, 2))
    if isinstance(chart, ControlChart):
        spots = figure.axes[0].transData.transform(np.column_stack([chart.times, chart.heights]))
        spots[:, 1] = figure.bbox.height - spots[:, 1]
    _take_apart(figure)
    return Picture(content.getvalue(), spots)


def _take_apart(figure: Any) -> None:
    """Frees a figure at once. Its reference cycles survive `clear`, so a report's figures would pile up."""
    for artist in figure.findobj():
        vars(artist).clear()


def screen_picture(chart: Chart, size: tuple[float, float], dpi: float, colours: Colours) -> Picture:
    """A PNG for the screen, cached for going back to a page or tab."""
    # A chart's lists and arrays cannot be a key.
    return _kept_picture(pickle.dumps(chart), size, dpi, colours, language())


@lru_cache(_KEPT_PICTURES)
def _kept_picture(chart: bytes, size: tuple[float, float], dpi: float, colours: Colours, _language: str) -> Picture:
    return render(pickle.loads(chart), "png", size, dpi, colours)


def png_of(chart: Chart, for_print: bool = False) -> bytes:
    """A PNG for a document, cached because a report is often saved again, and its log has the same figures."""
    return _kept_png(pickle.dumps(chart), for_print, language())


@lru_cache(_KEPT_FIGURES)
def _kept_png(chart: bytes, for_print: bool, _language: str) -> bytes:
    return render(pickle.loads(chart), "png", dpi=300 if for_print else 150, has_title=not for_print).content


def save_chart(chart: Chart, path: Path, inputs: tuple[Path, ...] = ()) -> None:
    kind = path.suffix.lower().lstrip(".")
    if kind not in FORMATS:
        raise RocError(tr("A plot is saved as .png, .svg or .pdf, and {name} is none of these.", name=path.name))
    write_bytes(path, render(chart, kind, dpi=200).content, inputs)
