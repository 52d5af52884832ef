"""Whether a marks file holds marks on a project's notes, made under another name: before a move, alone, or by URL."""

import os
from pathlib import Path

from relnotes.marks.anchors import Anchors
from relnotes.marks.records import Contents, Record, list_of, text_of
from relnotes.projects.project import Project

_RECORDS_TRIED = 40
_TELLING_WORDS = 15


def is_kin(contents: Contents, project: Project, anchors: Anchors) -> bool:
    known_by, origin = contents.header.get("known_by"), text_of(contents.header, "origin")
    if project.identity.mark_set or known_by == "name":
        return False
    if origin == project.identity.origin != "-":
        if known_by != "repository" or not project.loaded.complete:
            return True
    elif known_by == "repository" and project.identity.repository:
        return False
    one_per_release = {text_of(record, "version"): record for record in contents.records.values()}
    tried = [*one_per_release.values(), *contents.records.values()][:_RECORDS_TRIED]
    is_elsewhere = _lives_elsewhere(origin, project.identity.origin)
    return any(_is_recognised(record, anchors.evidence(record), is_elsewhere) for record in tried)


def _is_recognised(record: Record, found: list[str], is_elsewhere: bool) -> bool:
    """Any two projects may share an "Initial release", so one that is still in its own place needs more proof."""
    words = sum(len(text.split()) for text in found)
    if is_elsewhere:
        return len(found) >= 3 and words >= _TELLING_WORDS
    return len(found) >= 2 or (not list_of(record, "neighbours") and words >= 4)


def _lives_elsewhere(theirs: str, ours: str) -> bool:
    a, b = Path(theirs), Path(ours)
    both_exist = a.is_absolute() and b.is_absolute() and os.path.lexists(a)
    return both_exist and not (a.is_relative_to(b) or b.is_relative_to(a))
