"""Findings from a package's own manifest: it needs a newer runtime than the user declares, or has another licence."""

import posixpath
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache as memoised
from typing import NamedTuple

from relnotes.documents.file_tree import FileTree, PackageTree
from relnotes.ecosystems.declared import Declaration
from relnotes.ecosystems.record import Ecosystem
from relnotes.ecosystems.table import RECORDS, record_of
from relnotes.errors import SourceError, TooLargeError
from relnotes.evidence import manifest_licences as licences
from relnotes.evidence.manifest_wording import as_code, package_name
from relnotes.evidence.review import Case, Finding, Outcome, Review
from relnotes.evidence.runtimes import UserRuntime, declaring, minimum_of, user_runtimes
from relnotes.storage import cache
from relnotes.values import Gap

_AT_ONCE = 8  # each waits for git
_LARGEST_FILE = 1024 * 1024


class _Terms(NamedTuple):
    """What a package demands at one version."""

    needs: dict[str, str]  # each runtime's constraint
    licence: str  # as its manifest names it
    licence_of_file: str = ""  # the family of its licence file's text


def find(review: Review) -> Mapping[str, Outcome]:
    runtimes = memoised(lambda folder: user_runtimes(review.files, folder))

    def outcome(case: Case) -> Outcome:
        try:
            old, new = _terms_of(case, review.request.refresh)
        except TooLargeError:
            return Outcome(unchecked=1)
        except SourceError as error:
            return Outcome(unchecked=1, gaps=(Gap("manifest", f"Cannot compare the manifests. {error}", None, False),))
        locked = case.project.loaded.locked
        users = runtimes(locked.folder if locked else "") if new.needs != old.needs else {}
        findings = [*_new_runtimes(case, old, new, users), *_new_licence(case, old, new)]
        return Outcome(findings, checked=1) if any(new) else Outcome(unchecked=1)

    cases = [case for case in review.cases if case.trees and _records_for(case)]
    with ThreadPoolExecutor(_AT_ONCE) as threads:
        return dict(zip((case.key for case in cases), threads.map(outcome, cases), strict=True))


def _new_runtimes(case: Case, old: _Terms, new: _Terms, users: Mapping[str, UserRuntime]) -> Iterator[Finding]:
    """A minimum that the user did not meet before is news only if it has risen."""
    for name, constraint in new.needs.items():
        user, before = users.get(name), old.needs.get(name, "")
        if user and not user.meets(constraint) and (user.meets(before) or minimum_of(constraint) > minimum_of(before)):
            earlier = f", where it needed {as_code(before)}" if before else ""
            text = f"{as_code(package_name(case))} now needs {name} {as_code(constraint)}{earlier}."
            why = f"you declare {name} {user.version}"
            yield Finding("change", f"{text} Your project declares {name} {user.version}.", user.places, why=why)


def _new_licence(case: Case, old: _Terms, new: _Terms) -> Iterator[Finding]:
    """Where either manifest names no licence that we understand, the licence files decide."""
    before, after = (
        (old.licence, new.licence) if _name_licences(old, new) else (old.licence_of_file, new.licence_of_file)
    )
    if licences.is_another(before, after):
        text = f"The licence of {as_code(package_name(case))} changes from {as_code(before)} to {as_code(after)}."
        yield Finding("change", text, subjects=(after,), why="it has another licence")


def _name_licences(*ends: _Terms) -> bool:
    return all(licences.named_families(terms.licence) for terms in ends)


def _records_for(case: Case) -> list[Ecosystem]:
    """A repository that was not opened as a package may be of any ecosystem."""
    own = record_of(case.project.identity.ecosystem)
    return [record for record in ([own] if own else RECORDS.values()) if record.declarers()]


def _terms_of(case: Case, refresh: bool) -> tuple[_Terms, _Terms]:
    """At the start and at the target."""

    def read() -> tuple[_Terms, _Terms]:
        assert case.trees
        old, new = (_declared(end, case) for end in case.trees())
        if _name_licences(old, new):
            return old, new
        before, after = map(_licence_of_file, case.trees())
        return old._replace(licence_of_file=before), new._replace(licence_of_file=after)

    if not (ends := case.project.loaded.ends):
        return read()
    slot = cache.slot("manifests", ends, case.project.identity.ecosystem, package_name(case), case.start, case.target)
    return cache.cached(slot, read, refresh=refresh)


def _declared(end: PackageTree, case: Case) -> _Terms:
    """What the manifests in the package's folder say. One that names another package is its monorepo's."""
    files = [name for name, kind in end.tree.listing(end.folder).items() if kind == "file"]
    present = [
        (record, manifests)
        for record in _records_for(case)
        if (manifests := declaring(record.declarers(), (name for name in files if name.endswith(record.manifests))))
    ]
    if len(present) != 1:
        return _Terms({}, "")
    record, manifests = present[0]
    declarations: list[Declaration] = []
    texts = _texts(end.tree, [posixpath.join(end.folder, name) for name, _ in manifests])
    for (name, pattern), text in zip(manifests, texts, strict=True):
        read = record.declarers()[pattern]
        own = read(text)
        is_named = own.name and case.project.identity.ecosystem
        if not is_named or _same_name(record, own.name, package_name(case)):
            above = _texts(end.tree, list(_files_above(end, name))) if own.inherits else ()
            declarations += [own, *map(read, above)]
    needs = {need.runtime: need.written for one in reversed(declarations) for need in one.needs[::-1] if need.written}
    return _Terms(needs, next((one.licence for one in declarations if one.licence), ""))


def _same_name(record: Ecosystem, one: str, other: str) -> bool:
    return record.normalised(one) == record.normalised(other)


def _folders_upwards(folder: str) -> list[str]:
    parts = folder.split("/") if folder else []
    return ["/".join(parts[:depth]) for depth in range(len(parts), -1, -1)]


def _files_above(end: PackageTree, name: str) -> Iterator[str]:
    folders = _folders_upwards(end.folder)[1:]
    return (posixpath.join(folder, name) for folder in folders if end.tree.listing(folder).get(name) == "file")


def _licence_of_file(end: PackageTree) -> str:
    """The family of the nearest licence file."""
    for folder in _folders_upwards(end.folder):
        for name, kind in sorted(end.tree.listing(folder).items(), reverse=True):
            if kind == "file" and licences.LICENCE_FILE.fullmatch(name):
                return licences.family_of_text(_texts(end.tree, [posixpath.join(folder, name)])[0])
    return ""


def _texts(tree: FileTree, paths: Sequence[str]) -> list[str]:
    documents, texts = tree.documents(paths), []
    for path in paths:
        if isinstance(document := documents[path], SourceError):
            raise document
        data = document.read() if document.size <= _LARGEST_FILE else b""
        texts.append(data.decode("utf-8-sig", "replace").replace("\r\n", "\n"))
    return texts
