"""Brings each language's messages up to date with the source, and compiles them. Run it after any change to either."""

import ast
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import Any

from babel.messages import Catalog, Message
from babel.messages.extract import extract_from_file
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from robust_bayes.messages import CATALOGS, DOMAIN, ENGLISH, LANGUAGES

ROOT = Path(__file__).parents[1]
SOURCES = ("core", "roc_gui", "resources/roc_resources")
# A calculator or a card can show the messages of these, so every language has them.
HANDOUT_SOURCES = tuple(
    f"core/robust_bayes/{place}"
    for place in (
        *("handouts/web/", "handouts/about.py", "handouts/calculator.py", "handouts/open_model.py"),
        *("handouts/score_card.py", "phrases.py", "cautions.py", "decisions/promise.py", "reports/word.py"),
        *("scorecards/views/points_tables.py", "scorecards/recalibration.py", "scorecards/disclosure.py"),
        *("scorecards/scorecard.py", "models/classifier/model.py", "models/classifier/additive/fit.py"),
        *("models/classifier/naive_bayes/weighted.py", "variables/cases/horizon.py", "variables/columns/variable.py"),
        *("evaluation/metrics/calibration.py", "session/reporting/handout_files.py"),
    )
)
HEADER = "# Model-made translations. Keep to the terms of docs/languages.md, which also says how to correct one."


def _in_python(path: Path) -> Iterator[tuple[Any, str | None]]:
    """Each message and its context. Babel's own extractor misses a call inside an f-string."""
    calls = (node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Call))
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        match call.func, call.args:
            case ast.Name("tr" | "Later"), [ast.Constant(message), *_]:
                yield message, None
            case ast.Name("tr_n"), [ast.Constant(singular), ast.Constant(plural), *_]:
                yield (singular, plural), None
            case ast.Name("tr_as"), [ast.Constant(str(context)), ast.Constant(message), *_]:
                yield message, context


def _in_javascript(path: Path) -> Iterator[tuple[Any, str | None]]:
    return ((message, context) for _, message, _, context in extract_from_file("javascript", path))


def template() -> Catalog:
    """Every message in the source, with the files that use it."""
    catalog = Catalog()
    for messages_in, pattern in ((_in_python, "*.py"), (_in_javascript, "*.js")):
        for name in sorted(
            path.relative_to(ROOT).as_posix() for top in SOURCES for path in (ROOT / top).rglob(pattern)
        ):
            for message, context in messages_in(ROOT / name):
                catalog.add(message, context=context, locations=[(name, None)])
    return catalog


def is_handed_out(message: Message) -> bool:
    return any(path.startswith(HANDOUT_SOURCES) for path, _ in message.locations)


def po_path(code: str) -> Path:
    return CATALOGS / code / "LC_MESSAGES" / f"{DOMAIN}.po"


def updated(code: str, messages: Catalog) -> Catalog:
    """The messages that the language needs, with the translations that it has."""
    with po_path(code).open("rb") as file:
        known = read_po(file, code)
    catalog = Catalog(code, header_comment=HEADER, project="RoC", creation_date=known.creation_date, fuzzy=False)
    catalog.revision_date = known.creation_date
    for message in messages:
        if message.id and (LANGUAGES[code].is_whole or is_handed_out(message)):
            old = known.get(message.id, message.context)
            string = old.string if old and old.id == message.id else None
            catalog.add(message.id, string, message.locations[:1], context=message.context).flags.clear()
    return catalog


def compiled(catalog: Catalog) -> bytes:
    content = BytesIO()
    write_mo(content, catalog)
    return content.getvalue()


def main() -> None:
    messages = template()
    for code in sorted(LANGUAGES.keys() - {ENGLISH}):
        catalog = updated(code, messages)
        with po_path(code).open("wb") as file:
            write_po(file, catalog, width=0, include_lineno=False)
        po_path(code).with_suffix(".mo").write_bytes(compiled(catalog))
        missing = [message for message in catalog if message.id and not (message.string and message.string[0])]
        print(f"{code}: {len(catalog)} messages, {len(missing)} to translate")


if __name__ == "__main__":
    main()
