"""Find code that changed between two commits, for a release that has no note and no commit to show."""

import re
from collections.abc import Collection, Iterator
from itertools import groupby, pairwise

from relnotes.fetching.git.listing import TreeItem
from relnotes.sources.git.repository import Repository
from relnotes.sources.git.tree import CommitTree
from relnotes.sources.tags.history import CommitScope
from relnotes.sources.tags.lines import Line
from relnotes.sources.tags.needs import TagSpan, ends_in
from relnotes.text.cleaning import one_line
from relnotes.text.versions import Version
from relnotes.values import Gap

_MOST_COMPARED = 30  # files; no release changes more of them only to write its version
_NO_CODE = re.compile(
    r"(?:^|/)(?:\.|(?:docs?|tests?|examples?|change(?:s|logs?)(?:\.d)?)/)"
    r"|\.(?:md|mdx|rst|adoc|txt|lock|sum|cff)$|lock\.(?:json|yaml)$"
    r"|(?:^|/)(?:change(?:s|log)|news|history|readme|licen[cs]e|authors)[^/.]*$",
    re.IGNORECASE,
)
_THREE_NUMBERS = rb"\d+(?:(?:[.-]|, ?)\d+){2,}"  # 1.2.3, (1, 2, 3), 2031-06-01
_STAGE = rb"[-.+]?(?:dev|pre|rc|alpha|beta|snapshot|[ab](?=\d))[\d.]*"
_VERSION_NAME = rb"(?:version|major|minor|(?<!dis)patch|release)\w{0,30}|\b(?:micro|tiny|pre)"
_ASSIGNED = rb"""["']?(?: *[:=>](?!=)| +["'\d]).*"""  # after the name, as in `VERSION = "1.2"` or `#define PATCH 3`
_VERSION_OR_DATE = re.compile(
    rb"%s(?:%s)?|(?:%s)%s" % (_THREE_NUMBERS, _STAGE, _VERSION_NAME, _ASSIGNED), re.IGNORECASE
)


def silent_releases(
    repository: Repository, line: Line, span: TagSpan, described: Collection[Version], scope: CommitScope
) -> list[Gap]:
    """A gap for each run of the range's releases that changes the code, though no note or commit is shown for it."""
    low, high = ends_in(line, span)
    steps = [tag for tag in line.tags if low and high and low <= tag <= high and tag not in line.late]
    steps = [tag for tag in steps if tag in (low, high) or not tag.version.is_prerelease]
    finals = {version.final for version in described}
    runs = groupby(pairwise(steps), lambda pair: pair[1].version.final not in finals)
    silent = [(run[0][0], run[-1][1]) for is_silent, pairs in runs if is_silent and (run := list(pairs))]
    repository.fetch([tag.object_id for pair in silent for tag in pair])
    gaps = []
    for pair in silent:
        before, after = repository.trees_of([(tag.object_id, tag.name if tag.is_tag else tag.text) for tag in pair])
        gaps += unexplained_code(repository, before, after, scope, pair[1].text)
    return gaps


def unexplained_code(
    repository: Repository, before: CommitTree, after: CommitTree, scope: CommitScope, version: str | None
) -> list[Gap]:
    """A gap if a file of the package has changed in more than its version numbers."""
    changed = list(_changed_files(before, after, scope))
    pairs = [(path, old, new) for path, old, new in changed if old and new]
    if len(pairs) == len(changed) <= _MOST_COMPARED:
        blobs = repository.blobs([item.object_id for _, *items in pairs for item in items if item.kind == "file"])

        def code(item: TreeItem) -> object:
            data = blobs.get(item.object_id)
            return _VERSION_OR_DATE.sub(b"", data) if isinstance(data, bytes) else item

        changed = [(path, old, new) for path, old, new in pairs if code(old) != code(new)]
    if not changed:
        return []
    start, target, path = (one_line(text, 80) for text in (before.label, after.label, changed[0][0]))
    fact = f"Code such as {path} changed between {start} and {target}, but no note tells of it."
    return [Gap(f"no notes for the code of {target}", f"{fact} Compare the two yourself.", version)]


def _changed_files(
    before: CommitTree, after: CommitTree, scope: CommitScope
) -> Iterator[tuple[str, TreeItem | None, TreeItem | None]]:
    for folder in sorted(before.folders.keys() | after.folders.keys()):
        old, new = before.folders.get(folder, {}), after.folders.get(folder, {})
        for name in sorted(old.keys() | new.keys()) if old != new and scope.holds(folder) else ():
            path, items = f"{folder}/{name}".lstrip("/"), (old.get(name), new.get(name))
            is_file = any(item and item.kind != "folder" for item in items)
            if is_file and items[0] != items[1] and not _NO_CODE.search(path):
                yield path, *items
