"""An invented package at two versions, and what its API findings say of an app."""

from pathlib import Path
from textwrap import dedent

from relnotes.documents.file_tree import PackageTree
from relnotes.evidence.api import findings
from relnotes.evidence.review import Case, Review
from relnotes.evidence.user_files import UserFiles
from relnotes.fetching.request import Request
from relnotes.projects.project import Identity, Loaded, ProjectNotes
from relnotes.sources.local import DiskTree
from tests.support import write


def outcome_with(source, trees, app):
    """`source` names the package, as in "pypi:quill"."""
    ecosystem, _, name = source.partition(":")
    _write_all("app", app)
    case = Case(ProjectNotes(Loaded(name, b"", True, Identity(name, ecosystem=ecosystem))), "1", "2", (), trees)
    return findings.find(Review([case], UserFiles(["app"]), Request(())))[name]


def outcome(source, old, changes, app):
    """The target has the files `old`, with `changes`. None deletes a file."""
    _write_all("old", old)
    _write_all("new", old | changes)
    trees = tuple(PackageTree(DiskTree(Path(end).resolve(), []), "", "") for end in ("old", "new"))
    return outcome_with(source, lambda: trees, app)


def texts(found):
    return [finding.text for finding in found.findings]


def lines(found):
    return {finding.text: [place.line for place in finding.places] for finding in found.findings}


def _write_all(folder, files):
    for name, text in files.items():
        if text is not None:
            write(Path(folder, name), dedent(text).lstrip("\n"))
