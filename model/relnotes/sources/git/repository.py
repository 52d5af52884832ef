"""The one way into a repository: its tags, its tree at a ref, and its commits."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from relnotes.documents.document import Document
from relnotes.errors import SourceError
from relnotes.fetching.git.local import LocalRepository
from relnotes.fetching.git.objects import Git, commit_named, items_in_tree, read_objects
from relnotes.fetching.git.remote import Remote
from relnotes.fetching.last_copy import RemoteAnswer
from relnotes.fetching.urls import GitAddress
from relnotes.sources.gathered import Gathered, report_last_copy
from relnotes.sources.git import commits
from relnotes.sources.git.tree import CommitTree, file_document
from relnotes.sources.tags.history import Additions, CommitScope, VersionTag
from relnotes.text.cleaning import plural

T = TypeVar("T")

_COMMITTED = re.compile(rb"^committer .* (\d+) [-+]\d+$", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Repository:
    """A remote repository or a checkout. Nothing is fetched until it is asked for."""

    name: str  # for messages
    site: str  # what the locations of its documents start with
    store: Remote | LocalRepository
    gathered: Gathered  # is told of progress, and of a copy that stands in
    address: str = ""  # what opens it again: a URL without credentials, or a checkout's path
    origin: GitAddress | None = None  # where its forge is, and the source's @REF

    @property
    def ref(self) -> str:
        return self.origin.ref if self.origin else ""

    @property
    def is_checkout(self) -> bool:
        return isinstance(self.store, LocalRepository)

    def tags(self) -> Mapping[str, str]:
        """Each tag's name and commit."""
        self._announce(f"the tags of {self.name}")
        return self._warn_if_copied(self.store.tags())

    def tree_at(self, ref: str) -> CommitTree:
        """The files of a branch, tag or commit; without one, those of the default branch."""
        return CommitTree(self, self._tip(ref), ref or "HEAD")

    def trees_of(self, labels: Sequence[tuple[str, str]]) -> list[CommitTree]:
        """The files of known commits, each given with its tag's name or its own id. They come in one round trip."""
        self.fetch([commit for commit, _ in labels])
        return [CommitTree(self, commit, label) for commit, label in labels]

    def commits(self, steps: Sequence[VersionTag], wanted: Sequence[VersionTag], scope: CommitScope) -> Additions:
        """What each wanted step adds to the steps before it, which are tags or commits."""
        untagged = [step.object_id for step in steps if not step.is_tag]
        return commits.cached_additions(lambda: self._history(scope != CommitScope(), untagged), steps, wanted, scope)

    def commit_at(self, ref: str) -> str:
        """The whole id of the commit that a ref or a short id names."""
        tip = self._tip(ref)
        return commit_named(self.store.run, tip) or tip

    def fetch(self, commit_ids: Collection[str]) -> None:
        self.store.fetch_commits(commit_ids, self._announce(f"the releases of {self.name}"))

    def blobs(self, ids: Sequence[str]) -> Mapping[str, bytes | SourceError]:
        return self.store.blobs(ids, self._announce(f"{plural(len(ids), 'file')} of {self.name}")) if ids else {}

    def file_at_each(self, tags: Sequence[VersionTag], path: str) -> dict[VersionTag, Document | SourceError]:
        """One file at each of the tags that have it."""
        self.fetch([tag.object_id for tag in tags])
        folder, _, name = path.rpartition("/")
        trees = read_objects(self.store.run, [f"{tag.object_id}:{folder}" for tag in tags])
        items = (items_in_tree(tree or b"", len(tag.object_id) // 2) for tag, tree in zip(tags, trees, strict=True))
        ids = {tag: own[name] for tag, own in zip(tags, items, strict=True) if name in own}
        blobs = self.blobs(list(ids.values()))
        return {tag: file_document(self.site, tag.name, path, one, blobs[one]) for tag, one in ids.items()}

    def made_after(self, target: VersionTag, tags: Sequence[VersionTag]) -> list[VersionTag]:
        """Those of the fetched tags whose commits are younger than the target's, which therefore cannot hold them."""
        objects = read_objects(self.store.run, [tag.object_id for tag in (target, *tags)] if tags else [])
        times = [int(found[1]) if (found := _COMMITTED.search(data or b"")) else 0 for data in objects]
        return [tag for tag, time in zip(tags, times[1:], strict=True) if time > times[0] > 0]

    def tags_leading_to(self, commit: str) -> set[str]:
        return commits.tags_leading_to(self._history(also=[commit]), commit)

    def leads_to(self, earlier: str, later: str) -> bool:
        """Whether the one commit is an ancestor of the other."""
        return commits.is_ancestor(self._history(also=[earlier, later]), earlier, later)

    def first_releases(self, commit: str, paths: Sequence[str]) -> Mapping[str, str]:
        """For each file, the version of the first tag on the way to `commit` that holds it."""
        if not paths or not (tags := self.tags()):
            return {}
        return commits.first_releases(self._history(with_trees=True, also=[commit]), tags, commit, paths)

    def _tip(self, ref: str) -> str:
        return self._warn_if_copied(self.store.tip(ref, self._announce(self.name)))

    def _history(self, with_trees: bool = False, also: Collection[str] = ()) -> Git:
        return self.store.history(with_trees, self._announce(f"the history of {self.name}"), also)

    def _announce(self, what: str) -> Callable[[str], None]:
        """Say what is being fetched, and return a function that adds git's own progress."""
        if not self.is_checkout:
            self.gathered.report(f"Fetching {what}")
        return lambda progress: self.gathered.report(f"Fetching {what}: {progress}")

    def _warn_if_copied(self, answer: RemoteAnswer[T]) -> T:
        if answer.copied is not None:
            report_last_copy(self.gathered, self.name, answer.copied, answer.outage)
        return answer.value
