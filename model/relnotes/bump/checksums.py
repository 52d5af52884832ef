"""Gaps for the downloads that keep their name and version in a lockfile, and get another checksum."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from relnotes.bump.changes import Change, file_with_gaps, gap_of_change, some_named
from relnotes.bump.sides import Side
from relnotes.ecosystems.formats import DependencyFile
from relnotes.ecosystems.scanning import texts_of
from relnotes.text.cleaning import one_line


def replaced_downloads(old: Side, new: Side, files: Sequence[DependencyFile]) -> Iterator[Change]:
    """A checksum that is only added or dropped, as for another platform's wheel, is no change."""
    for file in (one for one in files if not one.format.is_manifest):
        before, after = (_checksums(side, file) for side in (old, new))
        replaced = sorted(name for name in before.keys() & after.keys() if before[name].isdisjoint(after[name]))
        if replaced:
            text = (
                f"{one_line(file.path)} has another checksum for the same version of {some_named(replaced)}. "
                "Find out why its contents differ, and accept the gap."
            )
            yield file_with_gaps(file.path, gap_of_change(text, [(name, sorted(after[name])) for name in replaced]))


def _checksums(side: Side, file: DependencyFile) -> dict[str, set[str]]:
    found = defaultdict(set)
    for text in texts_of(side, [file.path]).values():
        for pattern in file.ecosystem.checksums:
            for *name, hashes in re.findall(pattern, text):
                found[" ".join(name)].update(re.findall(r"sha\d+[:-](\S+)", hashes) or [hashes])
    return found
