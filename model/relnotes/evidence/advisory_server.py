"""A client of the OSV API, which matches versions against published vulnerabilities."""

import json
import re
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import quote

from relnotes.ecosystems import disk
from relnotes.errors import SourceError, TooLargeError
from relnotes.fetching.last_copy import RefusedError, RemoteAnswer, answer_or_last_copy
from relnotes.fetching.request import Request
from relnotes.fetching.urls import without_secrets
from relnotes.fetching.web import Web
from relnotes.storage import cache
from relnotes.text.cleaning import one_line

_QUERIES_PER_BATCH = 1000  # the API's limit
_MOST_PAGES = 50
_LARGEST_ANSWER = 32 * 1024 * 1024


class PackageVersion(NamedTuple):
    ecosystem: str  # as OSV spells it
    name: str
    version: str


Matches = dict[PackageVersion, dict[str, str]]  # the id of each advisory, and when it was last modified


class Advisory(NamedTuple):
    """What we keep of an OSV record. All of it is foreign text."""

    ids: tuple[str, ...]  # its own, then its aliases
    summary: str = ""
    severity: str = ""
    fixes: tuple[PackageVersion, ...] = ()
    links: tuple[str, ...] = ()
    is_withdrawn: bool = False


class AdvisoryServer:
    def __init__(self, address: str, request: Request) -> None:
        self._root = f"{address.rstrip('/')}/v1"
        self._shown = one_line(without_secrets(address))
        self._request = request
        self._outage: SourceError | None = None  # after which the other records would only wait for the same

    def matches(self, versions: Sequence[PackageVersion]) -> RemoteAnswer[Matches]:
        """The advisories that affect each version. The server is asked anew in every run."""
        slot = cache.slot("advisories", self._root, sorted(versions), any_version=True)
        shown = f"the advisories of {self._shown}"
        return answer_or_last_copy(slot, shown, self._request, lambda copy: self._ask_matches(versions))

    def advisory(self, own_id: str, modified: str) -> Advisory:
        """A record is fetched again only once it has been modified."""

        def ask(copy: object) -> tuple[str, Advisory]:
            return modified, _advisory_in(self._json(f"vulns/{quote(own_id, safe='')}"), own_id)

        slot = cache.slot("advisory", self._root, own_id, Advisory._fields, any_version=True)
        shown = one_line(own_id, 80)
        answer = answer_or_last_copy(
            slot, shown, self._request, ask, lambda copy, age: modified and copy[0] == modified
        )
        if answer.outage:
            raise answer.outage
        return answer.value[1]

    def _ask_matches(self, versions: Sequence[PackageVersion]) -> Matches:
        matches: Matches = {version: {} for version in versions}
        unfinished = dict.fromkeys(versions, "")  # each with the token of its next page
        for _ in range(_MOST_PAGES + len(versions) // _QUERIES_PER_BATCH):
            batch = list(unfinished)[:_QUERIES_PER_BATCH]
            queries = [_query(version, unfinished.pop(version)) for version in batch]
            results = disk.list_at(self._json("querybatch", {"queries": queries}), "results")
            if len(results) != len(batch) or not all(isinstance(result, dict) for result in results):
                raise self._not_osv()
            for version, result in zip(batch, results, strict=True):
                for one in disk.list_at(result, "vulns"):
                    if not (own_id := disk.text_at(one, "id")):
                        raise self._not_osv()
                    matches[version][own_id] = disk.text_at(one, "modified")
                if token := disk.text_at(result, "next_page_token"):
                    unfinished[version] = token
            if not unfinished:
                return matches
        raise SourceError(f"{self._shown} lists more than {_MOST_PAGES} pages of advisories. Check the server.")

    def _json(self, path: str, posted: object = None) -> object:
        if self._outage:
            raise self._outage
        try:
            body = json.dumps(posted).encode() if posted else None
            data = disk.parsed_json(Web(self._request).json_api(f"{self._root}/{path}", body, _LARGEST_ANSWER))
        except TooLargeError:
            raise self._not_osv() from None
        except SourceError as error:
            self._outage = self._outage or (None if isinstance(error, RefusedError) and error.is_final else error)
            raise
        if not isinstance(data, dict) or ("results" if posted else "id") not in data:
            raise self._not_osv()
        return data

    def _not_osv(self) -> SourceError:
        return SourceError(f"{self._shown} does not answer as an OSV server does. Check `advisories` in config.toml.")


def _query(wanted: PackageVersion, token: str) -> dict[str, object]:
    package = {"ecosystem": wanted.ecosystem, "name": wanted.name}
    return {"package": package, "version": wanted.version} | ({"page_token": token} if token else {})


def _advisory_in(record: object, own_id: str) -> Advisory:
    fixes = (
        PackageVersion(disk.text_at(affected, "package", "ecosystem"), disk.text_at(affected, "package", "name"), fixed)
        for affected in disk.list_at(record, "affected")
        for span in disk.list_at(affected, "ranges")
        for event in disk.list_at(span, "events")
        if disk.text_at(span, "type") != "GIT" and (fixed := disk.text_at(event, "fixed"))
    )
    references = sorted(disk.list_at(record, "references"), key=lambda one: disk.text_at(one, "type") != "ADVISORY")
    urls = (disk.text_at(reference, "url") for reference in references)
    return Advisory(
        ids=(own_id, *(alias for alias in disk.list_at(record, "aliases") if isinstance(alias, str))),
        summary=disk.text_at(record, "summary") or one_line(disk.text_at(record, "details"), 300).partition(". ")[0],
        severity=disk.text_at(record, "database_specific", "severity").lower(),
        fixes=tuple(fixes),
        links=tuple(url for url in urls if re.fullmatch(r"https?://[!-~]+", url))[:1],
        is_withdrawn=bool(disk.value_at(record, "withdrawn")),
    )
