"""The calculator: one HTML file with a classifier's tables, and the script in `web` that reads them."""

import base64
import hashlib
import json
import re
from html import escape
from importlib.resources import files

from ..answers import Json
from ..messages import in_language, language, tr, translations_of, with_local_marks
from ..phrases import capitalized, chance_text, listed
from ..reports import Block, Facts, Heading, Paragraph
from .about import About
from .open_model import open_model

_SCRIPTS = ("numbers.js", "formulas.js", "scorecard.js", "profiles.js", "pending.js", "form.js", "page.js")
_MESSAGE = re.compile(r'\b_\(\s*("(?:[^"\\]|\\.)*")')


def _text_of(name: str) -> str:
    return files(__package__).joinpath("web", name).read_text(encoding="utf-8")


def _paragraphs(*texts: str) -> str:
    return "\n".join(f"<p>{escape(text)}</p>" for text in texts if text)


def calculator_html(about: About) -> str:
    """Its policy lets the page run its own script, and fetch or send nothing."""
    script = "\n".join(map(_text_of, _SCRIPTS))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    messages = translations_of(map(json.loads, _MESSAGE.findall(script)))
    model: Json = open_model(about) | {"messages": messages, "decimalMark": with_local_marks(".")}
    if model["decimalMark"] == ",":  # its readers group thousands with a point, whatever the training file did
        model["numbers"]["usual"] = ","
    data = json.dumps(model, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")
    phones = tr("On an iPhone or iPad, this page works only from a web server, and not from a file or a mail.")
    offline = tr("It works offline. Nothing that you enter is stored or sent.")
    return _text_of("page.html").format(
        language=language(),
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
    text = tr("A range for the gaps in the training data holds however the training gaps are filled.")
    if gap_bias := about.deciding.gap_bias:
        text = tr(
            "A range for the gaps in the training data holds if the training gaps are at most {gap_bias:g} times as "
            "biased as chance.",
            gap_bias=gap_bias,
        )
    return f"{text} {promise.terms(about.deciding)}"


def _sample_answers(about: About) -> list[str]:
    if not about.is_about_one_class:
        headline = tr("Likeliest: {outcome}, {chance}", outcome=about.outcome, chance=chance_text(0.75))
        return [f"{headline}. {about.side_text(True)}"]
    threshold = about.deciding.threshold or 0.5
    answers = []
    for chance in ((1 + threshold) / 2, threshold / 2):
        headline = tr("{outcome}: {chance}", outcome=capitalized(about.outcome), chance=chance_text(chance))
        answers.append(f"{headline}. {about.side_text(chance > threshold)}")
    return answers


def calculator_preview(about: About, code: str | None = None) -> list[Block]:
    """The calculator's words, as its reader will meet them in the language with this `code`."""
    answers, asks = tr("It answers"), tr("It asks for")
    with in_language(code or language()):
        fields = map(about.worded, about.fields)
        return [
            Heading(about.title, 3),
            *map(Paragraph, about.whom_it_is_for()),
            Heading(answers, 3),
            *map(Paragraph, _sample_answers(about)),
            Heading(asks, 3),
            Facts([(each.title, listed(each.labels, 6, "or") or each.extent_text) for each in fields]),
        ]
