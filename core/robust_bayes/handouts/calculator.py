"""The calculator: one HTML file with a classifier's tables, and the script in `web` that reads them."""

import base64
import hashlib
import json
from html import escape
from importlib.resources import files

from ..decisions import assumption_text
from ..messages import tr
from ..phrases import capitalized, chance_text, listed
from ..reports import Block, Facts, Heading, Paragraph
from .about import About
from .open_model import open_model

_SCRIPTS = ("numbers.js", "formulas.js", "scorecard.js", "profiles.js", "pending.js", "form.js", "page.js")


def _text_of(name: str) -> str:
    return files(__package__).joinpath("web", name).read_text(encoding="utf-8")


def _paragraphs(*texts: str) -> str:
    return "\n".join(f"<p>{escape(text)}</p>" for text in texts if text)


def calculator_html(about: About) -> str:
    """Its policy lets the page run its own script, and fetch or send nothing."""
    script = "\n".join(map(_text_of, _SCRIPTS))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    data = json.dumps(open_model(about), separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")
    phones = tr("On an iPhone or iPad, this page works only from a web server, and not from a file or a mail.")
    offline = tr("It works offline. Nothing that you enter is stored or sent.")
    return _text_of("page.html").format(
        policy=f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; form-action 'none'",
        title=escape(about.title),
        style=_text_of("page.css"),
        purpose=_paragraphs(*about.whom_it_is_for()),
        no_script=_paragraphs(tr("This viewer does not run scripts. Open the file in a web browser."), phones),
        about=_paragraphs(about.origin(), *about.validation(), _promise(about), about.closing()),
        remarks=_paragraphs(offline, phones),
        data=data,
        script=script,
    )


def _promise(about: About) -> str:
    promise = about.card.promise
    if not (promise.has_gaps or promise.without_outcome):
        return ""
    text = tr(
        "A range for the gaps in the training data holds {assumption_text}.",
        assumption_text=assumption_text(about.deciding),
    )
    return f"{text} {promise.terms(about.deciding)}"


def calculator_preview(about: About) -> list[Block]:
    """The calculator's words, as its reader will meet them."""
    fields = [
        (each.title, listed(each.labels, 6, "or") or each.extent_text) for each in map(about.worded, about.fields)
    ]
    threshold = about.deciding.threshold or 0.5
    answers = [
        f"{capitalized(about.outcome)}: {chance_text(chance)}. {about.side_text(chance > threshold)}"
        for chance in ((1 + threshold) / 2, threshold / 2)
    ]
    if not about.is_about_one_class:
        answers = [
            tr(
                "Likeliest: {outcome}, {FIXME}. {side_text}",
                outcome=about.outcome,
                FIXME=chance_text(0.75),
                side_text=about.side_text(True),
            )
        ]
    return [
        Heading(about.title, 3),
        *map(Paragraph, about.whom_it_is_for()),
        Heading(tr("It answers"), 3),
        *map(Paragraph, answers),
        Heading(tr("It asks for"), 3),
        Facts(fields),
    ]
