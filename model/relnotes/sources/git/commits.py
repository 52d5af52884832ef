"""What each tag adds to those before it, by ancestry and never by date."""

import os
import posixpath
from collections.abc import Callable, Mapping, Sequence
from itertools import chain

from relnotes.fetching.git.objects import Git, as_lines, items_in_tree, read_objects
from relnotes.sources.tags.history import Addition, Additions, CommitScope, VersionTag
from relnotes.sources.tags.lines import repository_lines
from relnotes.storage import cache

MOST_COMMITS = 20_000

_TAG_FIELDS = "%(refname:strip=2)%00%(objecttype)%00%(creatordate:short)%00%(contents)%00"

_Added = dict[VersionTag, list[str]]  # the ids of the commits that each tag adds, newest first


def cached_additions(
    git_on_use: Callable[[], Git], line: Sequence[VersionTag], wanted: Sequence[VersionTag], scope: CommitScope
) -> Additions:
    """Commits never change, so a second run needs neither git nor the history."""
    slot = cache.slot("commits", [(tag.name, tag.object_id) for tag in line], [tag.name for tag in wanted], scope)
    return cache.cached(
        slot, lambda: _additions(git_on_use(), line, wanted, scope), keep_if=lambda made: not made.shortfall
    )


def tags_leading_to(git: Git, commit: str) -> set[str]:
    return set(
        os.fsdecode(git(["for-each-ref", f"--merged={commit}", "--format=%(refname:strip=2)", "refs/tags"])).split()
    )


def is_ancestor(git: Git, earlier: str, later: str) -> bool:
    return not git(["rev-list", "--max-count=1", earlier, f"^{later}"])


def first_releases(git: Git, tags: Mapping[str, str], commit: str, paths: Sequence[str]) -> dict[str, str]:
    """For each file, the oldest release on the way to `commit` that holds it."""
    leading = tags_leading_to(git, commit)
    lines = repository_lines({name: tags[name] for name in tags.keys() & leading}, frozenset(), "")
    releases = [tag for line in lines if not line.package for tag in line.tags if not tag.version.is_prerelease]
    folders = sorted({posixpath.dirname(path) for path in paths if "\n" not in path})
    places = [(tag, folder) for tag in releases for folder in folders]
    trees = read_objects(git, [f"{tag.object_id}:{folder}" for tag, folder in places])
    first: dict[str, str] = {}
    for (tag, folder), tree in zip(places, trees, strict=True):
        for name in items_in_tree(tree or b"", len(tag.object_id) // 2):
            first.setdefault(posixpath.join(folder, name), tag.text)
    return {path: first[path] for path in paths if path in first}


def _additions(git: Git, line: Sequence[VersionTag], wanted: Sequence[VersionTag], scope: CommitScope) -> Additions:
    first = line.index(wanted[0])
    revisions = as_lines("^" * (index < first) + tag.object_id for index, tag in enumerate(line))
    graph = git(["rev-list", "--parents", "--stdin"], revisions).decode().splitlines()
    parents = {commit: rest for commit, *rest in map(str.split, graph)}
    added = _assign(parents, line[first:])
    added = {tag: added[tag] for tag in wanted}
    is_cut = not _cut_ends(git, parents).isdisjoint(chain(*added.values()))
    if scope != CommitScope():
        added |= _in_scope(git, added, line, scope, revisions)
    chosen, is_whole = _newest({tag: [one for one in own if len(parents[one]) < 2] for tag, own in added.items()})
    of_tag = _described(git, chosen)
    if is_cut:
        return Additions(of_tag, "The clone is shallow. Run git fetch --unshallow --tags.")
    return Additions(of_tag, "" if is_whole else f"Only the newest {MOST_COMMITS:,} are shown. Pass a shorter range.")


def _in_scope(git: Git, added: _Added, line: Sequence[VersionTag], scope: CommitScope, revisions: bytes) -> _Added:
    """The commits that touch the package, for the tags that had its folder. Until it moved there, any may count."""
    paths = [*(f":(literal){one}" for one in scope.folders), *(f":(exclude,literal){one}" for one in scope.nested)]
    listing = git(["rev-list", "--full-history", "--stdin"], revisions + as_lines(["--", *paths]))
    touching, folders = set(listing.decode().split()), scope.folders or ("",)
    trees = read_objects(git, [f"{tag.object_id}:{folder}" for tag in line for folder in folders])
    has_folder = [any([next(trees) for _ in folders]) for _ in line]  # noqa: C419 - each tag takes all of its trees
    pairs = zip(line, has_folder, [has_folder[0], *has_folder], strict=False)
    settled = (tag for tag, now, before in pairs if now and before and tag in added)
    return {tag: [commit for commit in added[tag] if commit in touching] for tag in settled}


def _newest(commits: _Added) -> tuple[_Added, bool]:
    """As many of the newest commits as the limit allows, and whether they are all."""
    chosen, room = {}, MOST_COMMITS
    for tag in sorted(commits, reverse=True):
        if room > 0:
            chosen[tag] = commits[tag][:room]
        room -= len(commits[tag])
    return chosen, room >= 0 and len(chosen) == len(commits)


def _described(git: Git, added: _Added) -> dict[str, Addition]:
    messages, labels = _messages(git, list(chain(*added.values()))), _labels(git)
    return {
        tag.name: Addition(*labels.get(tag.name, ("", "")), [messages[commit] for commit in commits])
        for tag, commits in added.items()
    }


def _assign(parents: Mapping[str, Sequence[str]], tags: Sequence[VersionTag]) -> _Added:
    """Give each commit to the lowest tag that holds it, in the order of `parents`."""
    from relnotes.reading.syntax.commit_graph import first_holders  # a cached start imports no reader

    lowest = {tag.object_id: tag for tag in reversed(tags)}
    holders = first_holders(parents, [tag.object_id for tag in tags])
    added: _Added = {tag: [] for tag in tags}
    for commit in parents:
        added[lowest[holders[commit]]].append(commit)
    return added


def _cut_ends(git: Git, parents: Mapping[str, Sequence[str]]) -> set[str]:
    """The commits whose parents a shallow clone lacks. They look like first commits, but their objects name parents."""
    firsts = [commit for commit, rest in parents.items() if not rest]
    objects = read_objects(git, firsts)
    headers = ((data or b"").partition(b"\n\n")[0] for data in objects)
    return {commit for commit, header in zip(firsts, headers, strict=True) if b"\nparent " in header}


def _messages(git: Git, commits: Sequence[str]) -> dict[str, str]:
    if not commits:
        return {}
    arguments = ["rev-list", "--no-walk=unsorted", "--encoding=UTF-8", "--format=%x00%B%x00", "--stdin"]
    fields = git(arguments, as_lines(commits)).decode(errors="replace").split("\0")  # "commit ID", then its message
    return {header.split()[-1]: message for header, message in zip(fields[::2], fields[1::2], strict=False)}


def _labels(git: Git) -> dict[str, tuple[str, str]]:
    """Each tag's date, and its message if it has one of its own."""
    fields = git(["for-each-ref", f"--format={_TAG_FIELDS}", "refs/tags"]).decode(errors="replace").split("\0")
    rows = zip(*(fields[column::4] for column in range(4)), strict=False)
    return {name.strip(): (date, message if kind == "tag" else "") for name, kind, date, message in rows}
