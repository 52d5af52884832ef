"""A repository's Releases, in as few requests as the range allows."""

from collections.abc import Collection
from urllib.parse import quote

from relnotes.errors import SourceError
from relnotes.sources.github.api import Api, Record, RefusalError, is_absent, records, text_at
from relnotes.sources.tags.history import Published, ReleaseListing

_END_OF_LISTINGS = 422  # GitHub lists only the newest 1,000
_MOST_ASKED_SINGLY = 20


class GitHubReleases:
    def __init__(self, api: Api) -> None:
        self._api = api

    def releases(self, wanted: Collection[str] | None, older: Collection[str] = ()) -> ReleaseListing:
        """The Releases of the wanted tags (None for all), and any met on the way. `older` tags lie before the range."""
        found: dict[str, Published] = {}
        try:
            for tag in self._page_through(found, wanted, older):
                self._ask_singly(found, tag)
        except SourceError as error:
            return ReleaseListing(found, error, is_absent(error) and not found)
        return ReleaseListing(found)

    def _page_through(
        self, found: dict[str, Published], wanted: Collection[str] | None, older: Collection[str]
    ) -> list[str]:
        """Add to `found`, newest first. Returns the tags that are cheaper to ask for one by one than to page on for."""
        missing = set(wanted or ())
        try:
            for number, (page, has_more) in enumerate(self._api.pages("releases?per_page=100"), 1):
                self._api.report(f"Fetching the Releases of {self._api.repository} (page {number})")
                listed = _published(records(page))
                found.update(listed)
                is_past_the_range = missing.isdisjoint(listed) and any(tag in older for tag in listed)
                missing -= listed.keys()
                # The range may start at a backport that is younger than what it leads to. So even past its start,
                # a few missing ones are asked for.
                few = _MOST_ASKED_SINGLY if is_past_the_range else number
                if has_more and wanted is not None and len(missing) <= few:
                    return sorted(missing)
                if listed and all(tag in older for tag in listed):
                    break
        except RefusalError as error:
            if error.status != _END_OF_LISTINGS:
                raise
            if wanted is None or len(missing) > _MOST_ASKED_SINGLY:
                raise SourceError(f"GitHub lists only the newest {len(found):,}. Pass a shorter range.") from None
            return sorted(missing)
        return []

    def _ask_singly(self, found: dict[str, Published], tag: str) -> None:
        try:
            found.update(_published([self._api.record(f"releases/tags/{quote(tag, safe='')}")]))
        except SourceError as error:
            if not is_absent(error):
                raise


def _published(releases: list[Record]) -> dict[str, Published]:
    return {
        text_at(one, "tag_name"): Published(
            text_at(one, "name"),
            text_at(one, "body"),
            text_at(one, "published_at") or text_at(one, "created_at"),
            one.get("prerelease") is True,
        )
        for one in releases
        if not one.get("draft")
    }
