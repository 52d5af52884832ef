"""Tags and commits through the API. Each release's commits cost a request, so only the newest are read."""

from bisect import bisect_left
from collections.abc import Collection, Mapping, Sequence
from itertools import groupby, islice
from urllib.parse import quote

from relnotes.errors import SourceError, TooLargeError
from relnotes.sources.github.api import Api, Record, is_absent, records, text_at
from relnotes.sources.tags.history import Addition, Additions, VersionTag

_MOST_RELEASES = 15
_MOST_RELEASES_WITH_A_TOKEN = 100
_MOST_PAGES_OF_COMMITS = 10


class GitHubHistory:
    """A `History`. It cannot keep to a folder, so a package gets all the commits between its tags."""

    def __init__(self, api: Api, ref: str) -> None:
        self._api = api
        self._ref = ref
        self._annotated: set[str] = set()

    def tags(self) -> Mapping[str, str]:
        self._api.report(f"Fetching the tags of {self._api.repository}")
        try:
            refs = [ref for page, _ in self._api.pages("git/matching-refs/tags/") for ref in records(page)]
        except SourceError as error:
            if is_absent(error):
                return {}
            raise
        self._annotated = {text_at(ref, "object", "sha") for ref in refs if text_at(ref, "object", "type") == "tag"}
        return {text_at(ref, "ref").removeprefix("refs/tags/"): text_at(ref, "object", "sha") for ref in refs}

    def leading_to_ref(self, tags: Sequence[VersionTag]) -> Collection[VersionTag]:
        """Asking about each tag would use up the budget. So find the newest that leads there, and take all below it."""
        if named := [tag for tag in tags if tag.name == self._ref]:
            return [tag for tag in tags if tag <= named[0]]
        for _, group in groupby(reversed(tags), lambda tag: tag.version.series):
            series = sorted(group)
            if self._is_ancestor(series[0], self._ref):
                count = bisect_left(series, True, lo=1, key=lambda tag: not self._is_ancestor(tag, self._ref))
                return [tag for tag in tags if tag <= series[count - 1]]
        return []

    def leads_to(self, earlier: VersionTag, later: VersionTag) -> bool:
        return self._is_ancestor(earlier, later.name)

    def additions(self, line: Sequence[VersionTag], wanted: Sequence[VersionTag], folder: str) -> Additions:
        most = _MOST_RELEASES_WITH_A_TOKEN if self._api.token() else _MOST_RELEASES
        before = dict(zip(line[1:], line, strict=False))
        of_tag: dict[str, Addition] = {}
        is_whole = len(wanted) <= most
        try:
            for tag in reversed(wanted[-most:]):
                commits, has_all = self._commits(before.get(tag), tag)
                of_tag[tag.name] = self._addition(tag, commits)
                is_whole &= has_all
        except TooLargeError:
            raise
        except SourceError as error:
            return Additions(of_tag, str(error))
        too_many = f"They are too many for GitHub's API. Pass a shorter range, or open {self._api.site}.git."
        return Additions(of_tag, "" if is_whole else too_many)

    def _is_ancestor(self, tag: VersionTag, ref: str) -> bool:
        try:
            comparison = self._api.record(f"compare/{quote(tag.name)}...{quote(ref)}?per_page=1")
        except SourceError as error:
            if is_absent(error):  # they share no history
                return False
            raise
        return comparison.get("status") in ("ahead", "identical")

    def _commits(self, before: VersionTag | None, tag: VersionTag) -> tuple[list[Record], bool]:
        """Newest first, and whether they are all. A comparison lists the oldest first."""
        name = quote(tag.name)
        path = f"compare/{quote(before.name)}...{name}?per_page=100" if before else f"commits?sha={name}&per_page=100"
        pages = list(islice(self._api.pages(path), _MOST_PAGES_OF_COMMITS))
        commits = [one for page, _ in pages for one in records(page.get("commits") if isinstance(page, dict) else page)]
        _, has_more = pages[-1]
        return commits[::-1] if before else commits, not has_more

    def _addition(self, tag: VersionTag, commits: list[Record]) -> Addition:
        is_annotated = tag.object_id in self._annotated
        label = self._api.record(f"git/tags/{quote(tag.object_id)}", tag.object_id) if is_annotated else {}
        date = text_at(label, "tagger", "date") or text_at(commits[0] if commits else {}, "commit", "committer", "date")
        messages = [text_at(one, "commit", "message") for one in commits if len(records(one.get("parents"))) < 2]
        return Addition(date, text_at(label, "message"), messages)
