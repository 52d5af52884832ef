"""Find the notes that are copies of one change. Two different changes must never end up together."""

from array import array
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from relnotes.catalog.ancestry import Descent, Step
from relnotes.catalog.ids import credited_pull
from relnotes.text.patterns import regex

_GROUPS_TRIED = 8
_FEWEST_WORDS = 5  # fewer do not tell one change from another
_BREAKING_LABEL = regex(r"^\W*breaking(?: changes?)?[^\w\s]+ ?|\W+breaking\W*$")


class Keys(NamedTuple):
    """Hashes by position. See `ids.keys_of`."""

    identity: Sequence[int]
    text: Sequence[int]
    pull: Sequence[int]


class CopyFinder:
    """Joins copies into groups. A group's leader is its first position, which is its newest copy."""

    def __init__(self, keys: Keys) -> None:
        self._keys = keys
        self._parent = array("I", range(len(keys.text)))

    def leaders(self) -> "array[int]":
        return array("I", map(self._find, range(len(self._parent))))

    def fold_within(self, span: range) -> None:
        """In one release, the same text is a copy if it is telling, or has the same pull requests."""
        seen: dict[tuple[int, int], int] = {}
        for position in span:
            text, pull = self._keys.text[position], self._keys.pull[position]
            if text & 1 or pull:
                self._parent[position] = seen.setdefault((text, 0 if text & 1 else pull), position)

    def fold_into_guide(self, span: range, count: int, texts: Sequence[str]) -> None:
        """Join a release's notes to the first `count`, a guide's, that tell of the same change at more length.

        The guide's note holds the other's first sentence, or has the pull request that only that note is for.
        """
        by_pull = {self._keys.pull[one]: one for one in reversed(span[:count]) if self._keys.pull[one]}
        guide, ends = "\n".join(texts[:count]), list(accumulate(len(text) + 1 for text in texts[:count]))
        others = list(zip(span[count:], texts[count:], strict=True))
        pulls = [credited_pull(text) or self._keys.pull[position] for position, text in others]
        counts, taken = Counter(pulls), set()
        for (position, text), pull in zip(others, pulls, strict=True):
            same = by_pull.get(pull) if counts[pull] == 1 else None
            if same is None and (place := _place_of_first_sentence(text, guide)) >= 0:
                same = span[bisect_right(ends, place)]
            if same is not None and same not in taken:
                taken.add(same)
                ours, theirs = sorted((self._find(position), self._find(same)))
                self._parent[theirs] = ours

    def fold_across(self, steps: Sequence[Step], spans: Sequence[range]) -> None:
        """Join copies in the releases of one package, given oldest first, by text and then by pull request.

        No group may hold two releases from one line of descent, where the same words are a new change.
        """
        descent = Descent(steps)
        starts = [-span.start for span in spans]  # ascending, as positions run from the newest release
        groups: dict[int, tuple[int, ...]] = {}  # a leader to its group's releases, once it has several

        def join(position: int, release: int, others: tuple[int, ...]) -> bool:
            """Put a note in the group of the first of the others that it may be a copy of. Returns whether it is."""
            ours, is_prerelease = self._find(position), steps[release].version.is_prerelease
            our_releases = groups.get(ours, (release,))
            for other in others:
                if (theirs := self._find(other)) == ours:
                    return True
                other_release = bisect_left(starts, -other)
                # Successive pre-releases repeat words for new changes too; only the pull request tells.
                if is_prerelease and descent.are_one_family(release, other_release) and self._differ(position, other):
                    continue
                their_releases = groups.get(theirs, (other_release,))
                if not descent.share_a_line(our_releases, their_releases):
                    self._parent[max(ours, theirs)] = min(ours, theirs)
                    groups.pop(max(ours, theirs), None)
                    groups[min(ours, theirs)] = our_releases + their_releases
                    return True
            return False

        for keyed in (self._telling_texts, self._sole_pulls):
            holders: dict[int, tuple[int, ...]] = {}  # a key to the latest notes that began a group with it
            for release, span in enumerate(spans):
                for key, position in keyed(span):
                    earlier = holders.get(key, ())
                    if not (earlier and join(position, release, earlier)):
                        holders[key] = (position, *earlier[: _GROUPS_TRIED - 1])

    def _differ(self, a: int, b: int) -> bool:
        return self._keys.pull[a] != self._keys.pull[b]

    def _telling_texts(self, span: range) -> Iterator[tuple[int, int]]:
        texts = self._keys.text
        return iter({texts[position]: position for position in span if texts[position] & 1}.items())

    def _sole_pulls(self, span: range) -> Iterator[tuple[int, int]]:
        """A pull request with several notes in a release cannot say which of them another note repeats."""
        keys = self._keys
        notes = {(keys.pull[position], keys.text[position]): position for position in span if keys.pull[position]}
        counts = Counter(pull for pull, _ in notes)
        return ((pull, position) for (pull, _), position in notes.items() if counts[pull] == 1)

    def _find(self, position: int) -> int:
        parent = self._parent
        while parent[position] != position:
            parent[position] = parent[parent[position]]
            position = parent[position]
        return position


def _place_of_first_sentence(text: str, guide: str) -> int:
    """Where the guide has it, or -1."""
    sentence = _BREAKING_LABEL.sub("", text[:1000]).partition(". ")[0].rstrip(".")
    place = guide.find(sentence) if sentence.count(" ") + 1 >= _FEWEST_WORDS else -1
    end = place + len(sentence)
    return -1 if place < 0 or guide[end : end + 1].isalnum() or guide[end : end + 1] in ("_", "-") else place
