"""The hashes that tell notes apart. Users' marks hold entry ids, so what goes into one must never change."""

import hashlib
import re
from array import array
from collections import Counter
from collections.abc import Sequence
from itertools import chain, groupby

from relnotes.text import terms
from relnotes.text.patterns import regex
from relnotes.values import Note

_CHERRY_PICK = regex(
    r"(?:\[release[\w.-]*\] )?(?:automated )?cherry[- ]?picks?(?: of)? "  # "[release-1.2] automated cherry pick of "
    r"(?P<pulls>(?:#\d{1,9},? ?)+)(?:(?:on|to) [\w./-]+)?:? ?"  # "#12, #13 on release-1.2: "
)
_CREDIT = regex(r" by @\S{1,60} in #(\d{1,9})\b")


def digest(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), "big", signed=True)


def keys_of(note: Note, folded: str, release: str | None) -> tuple[int, int, int]:
    """The hashes of a note's identity, of its text, and of its pull requests (0 for none).

    The lowest bit of the text's hash says whether the text is long enough to tell a change from all others.
    """
    identity = digest(f"{release}\n{folded}\n{sorted(note.refs)}")
    pulls = sorted(note.pulls)
    if picked := _CHERRY_PICK.match(folded):
        folded = folded[picked.end() :]
        pulls = sorted(map(int, re.findall(r"\d+", picked["pulls"])))
    folded = folded.rstrip(". ")
    is_telling = folded.count(" ") >= 3 or (not folded.isascii() and sum(map(terms.is_unspaced, folded[:40])) >= 8)
    return identity, digest(folded) & ~1 | is_telling, digest(str(pulls)) if pulls else 0


def credited_pull(folded: str) -> int:
    """The hash that `keys_of` gives for a pull request, if the text still holds one: "by @ada in #12". Otherwise 0."""
    credit = _CREDIT.search(folded[:400])
    return digest(str([int(credit[1])])) if credit else 0


def entry_ids(identities: Sequence[int], packages: Sequence[str | None], spans: Sequence[range]) -> "array[int]":
    """An id comes from a note's identity and the count of equal notes before it in its package.

    The package counts only where two have the same note, so that a changelog has the same ids when opened alone.
    """
    holders: Counter[int] = Counter()
    for span in spans if len(set(packages)) > 1 else ():
        holders.update(set(identities[span.start : span.stop]))
    ids = array("q")
    for package, own in groupby(zip(packages, spans, strict=True), lambda pair: pair[0]):
        seen: dict[int, int] = {}
        for identity in chain.from_iterable(identities[span.start : span.stop] for _, span in own):
            count = seen[identity] = seen.get(identity, -1) + 1
            salt = package if holders and holders[identity] > 1 else None
            ids.append(digest(f"{identity} {salt} {count}") if count or salt else identity)
    return ids
