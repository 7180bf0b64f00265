"""Blocks as one self-contained HTML file."""

import base64
from collections.abc import Callable, Sequence
from html import escape

from ..errors import Note
from ..messages import language, tr
from ..progress import Progress, silent
from .blocks import Block, Chart, Command, Facts, Grid, Heading, Paragraph
from .text import note_text

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1c2330; background: #fff; max-width: 56rem;
       margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word }
h1 { font-size: 1.7rem } h2 { font-size: 1.2rem; margin-top: 2.2rem; border-bottom: 2px solid #1f63b5 }
h3 { font-size: 1.05rem; margin-top: 1.6rem }
.wide { overflow-x: auto } table { border-collapse: collapse; margin: .8rem 0; font-size: 14px }
caption { text-align: left; font-weight: 600; white-space: nowrap; padding-bottom: .3rem }
th, td { padding: .25rem .7rem; border-bottom: 1px solid #dde2ea; text-align: left; vertical-align: top }
thead th { background: #f0f3f8 } tbody th { font-weight: 400; color: #505a6b }
.number { text-align: right; font-variant-numeric: tabular-nums }
.note { padding: .4rem .8rem; margin: .4rem 0; background: #f0f3f8; border-left: 4px solid #1f63b5 }
.warning { background: #fdf4e3; border-color: #b86e00 }
pre { background: #f0f3f8; padding: .7rem; white-space: pre-wrap; user-select: all }
@media (max-width: 30rem) { body { margin: 1rem auto; padding: 0 .5rem } th, td { padding: .2rem }
    h1 { font-size: 1.3rem } thead { font-size: 10px }
    table { font-size: 12px } td { overflow-wrap: anywhere } caption { white-space: normal } }
@media print { body { margin: 0; font-size: 12px } table { font-size: 11px } th, td { padding: .1rem .5rem } }
img { max-width: 100%; width: 44rem; display: block; margin: 1rem 0 }
"""


def as_html(title: str, blocks: Sequence[Block], png_of: Callable[[Chart], bytes], progress: Progress = silent) -> str:
    body = []
    for index, block in enumerate(blocks):
        progress(tr("Writing the log"), index / len(blocks))
        body.append(_element(block, png_of))
    head = (
        f'<!doctype html>\n<html lang="{language()}">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        f"<title>{escape(title)}</title>\n<style>{_STYLE}</style>\n</head>\n<body>"
    )
    return "\n".join([head, *body, "</body>\n</html>\n"])


def _element(block: Block, png_of: Callable[[Chart], bytes]) -> str:
    match block:
        case Heading(text, level):
            return f"<h{level}>{escape(text)}</h{level}>"
        case Paragraph(text):
            return f"<p>{escape(text)}</p>"
        case Command(text):
            return f"<pre><code>{escape(text, quote=False)}</code></pre>"
        case Note():
            return f'<p class="{"note warning" if block.warning else "note"}">{escape(note_text(block))}</p>'
        case Facts(rows, _, title):
            cells = "".join(f"<tr><th>{escape(name)}</th><td>{escape(value)}</td></tr>\n" for name, value in rows)
            caption = f"<caption>{escape(title)}</caption>" if title else ""
            return f"<table>{caption}<tbody>\n{cells}</tbody></table>"
        case Grid(title, header, body, texts):
            lines = "".join(_row("td", row, texts) for row in body)
            return (
                f'<div class="wide"><table><caption>{escape(title)}</caption>\n'
                f"<thead>{_row('th', header, texts)}</thead><tbody>\n{lines}</tbody></table></div>"
            )
        case _:
            image = base64.b64encode(png_of(block)).decode()
            return f'<img alt="{escape(block.title)}" src="data:image/png;base64,{image}">'


def _row(tag: str, cells: Sequence[str], text_columns: int) -> str:
    kinds = ("" if position < text_columns else ' class="number"' for position in range(len(cells)))
    row = "".join(f"<{tag}{kind}>{escape(cell)}</{tag}>" for kind, cell in zip(kinds, cells, strict=True))
    return f"<tr>{row}</tr>\n"
