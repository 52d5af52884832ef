"""The notes that hold a word of the user's own."""

import re
from collections.abc import Iterable, Iterator

from relnotes.catalog.catalog import Catalog
from relnotes.text.cleaning import one_line
from relnotes.text.terms import folded
from relnotes.values import Mention


def watched_in(catalog: Catalog, words: Iterable[str]) -> Iterator[tuple[int, Mention]]:
    """A word or phrase matches whole, in any case, and with a plural's "s": "port" finds "ports", not "support"."""
    for word in words:
        if not (needle := folded(word)):
            continue
        before, after = (_is_spaced(needle[0]), _is_spaced(needle[-1]))
        whole = re.compile("(?<![a-z0-9])" * before + re.escape(needle) + "s?(?![a-z0-9])" * after)
        for serial in catalog.containing(needle, None):
            position = catalog.position_of_serial[serial]
            if whole.search(folded(catalog.note(position).text)):
                yield position, Mention(one_line(word), "", 0)


def _is_spaced(character: str) -> bool:
    return character.isascii() and character.isalnum()
