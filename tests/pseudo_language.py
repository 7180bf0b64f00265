"""A made-up language: English with every letter accented, and a fifth longer. Plain letters are then untranslated."""

import re
import runpy
import string
from functools import cache
from pathlib import Path

from babel.messages import Catalog

from robust_bayes import messages

CODE = "es"  # it stands in for Spanish, whose help pages and Qt's words it borrows
CATALOG_TOOLS = runpy.run_path(str(Path(__file__).parents[1] / "resources" / "make_catalogs.py"))
template = cache(CATALOG_TOOLS["template"])
_ACCENTED = str.maketrans(string.ascii_letters, "áƀçďéƒĝĥíĵķĺɱñóþɋŕšţúṽŵẋýžÁƁÇĎÉƑĜĤÍĴĶĹṀÑÓÞɊŔŠŢÚṼŴẊÝŽ")
_KEPT = re.compile(r"({[^{}]*}|\*\.\w+)")


def accented(text):
    parts = _KEPT.split(text)
    parts[::2] = [
        re.sub("[aeiou][a-z]{2}", lambda found: found[0][0] + found[0], each).translate(_ACCENTED)
        for each in parts[::2]
    ]
    return "".join(parts)


@cache
def _compiled(only_for_handouts):
    catalog = Catalog(CODE, fuzzy=False)
    for message in template():
        if message.id and (CATALOG_TOOLS["is_handed_out"](message) or not only_for_handouts):
            if message.pluralizable:
                singular, plural = map(accented, message.id)
                text = (singular, *[plural] * (catalog.num_plurals - 1))
            else:
                text = accented(message.id)
            catalog.add(message.id, text, context=message.context)
    return CATALOG_TOOLS["compiled"](catalog)


def install(folder, monkeypatch, only_for_handouts=False):
    path = folder / CODE / "LC_MESSAGES" / f"{messages.DOMAIN}.mo"
    path.parent.mkdir(parents=True)
    path.write_bytes(_compiled(only_for_handouts))
    monkeypatch.setattr(messages, "CATALOGS", folder)
    monkeypatch.setattr(messages, "_catalog", cache(messages._catalog.__wrapped__))


def plain_words(text):
    return set(re.findall(r"\b[A-Za-z]{3,}\b", text))


def words_of(*paths):
    """The user's own words, which no language changes."""
    return {word for path in paths for word in plain_words(f"{path} {path.read_text('utf-8')}".replace("_", " "))}
