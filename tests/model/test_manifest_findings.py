"""Findings from a package's manifest at two versions, against the runtimes that the user declares."""

import json
from pathlib import Path

import pytest

from relnotes.documents.file_tree import PackageTree
from relnotes.errors import SourceError
from relnotes.evidence import manifest
from relnotes.evidence.manifest_licences import is_another
from relnotes.evidence.review import Case, Review
from relnotes.evidence.runtimes import admits, user_runtimes
from relnotes.evidence.user_files import UserFiles
from relnotes.fetching.request import Request
from relnotes.projects.project import Identity, Loaded, ProjectNotes
from relnotes.sources.local import DiskTree
from relnotes.storage import locations
from tests.repositories import Repository
from tests.support import git, printed, write

MIT = "Copyright Ada\n\nPermission is hereby granted, free of\ncharge, to any person"
BUSL = "Business Source License 1.1\n\nChange License: Apache License, Version 2.0"


def write_all(folder, files):
    Path(folder).mkdir(exist_ok=True)
    for name, text in files.items():
        write(Path(folder, name), text)


def outcome_of(ecosystem, trees):
    case = Case(ProjectNotes(Loaded("quill", b"", True, Identity("quill", ecosystem=ecosystem))), "1", "2", (), trees)
    return manifest.find(Review([case], UserFiles(["app"]), Request(())))["quill"]


def findings(ecosystem, old, new, app=(), folder=""):
    for name, files in (("old", old), ("new", new), ("app", dict(app))):
        write_all(name, files)
    trees = tuple(PackageTree(DiskTree(Path(name).resolve(), []), folder, "") for name in ("old", "new"))
    return outcome_of(ecosystem, lambda: trees).findings


def node(version, **more):
    return json.dumps({"name": "quill", "engines": {"node": version}} | more, indent=1)


RUNTIMES = [
    ("pypi", "pyproject.toml", '[project]\nrequires-python = ">={}"', ("3.9", "3.10", "3.11")),
    ("pypi", "pyproject.toml", '[tool.poetry.dependencies]\npython = "^{}"', ("3.9", "3.10", "3.11")),
    ("pypi", "setup.cfg", "\ufeff[options]\r\npython_requires = >={}, !=3.0.*\r\n", ("3.9", "3.10", "3.11")),
    ("pypi", "setup.py", "setup(\n    python_requires='>={}',\n)", ("3.9", "3.10", "3.11")),
    ("npm", "package.json", '{{\n"engines": {{"node": ">= {}"}}}}', ("16", "18.2.0", "20")),
    ("go", "go.mod", "module quill\ngo {}\n", ("1.9", "1.21", "1.22.0")),
    ("crate", "Cargo.toml", '[package]\nrust-version = "{}"', ("1.60", "1.70", "1.80")),
    ("gem", "quill.gemspec", 'x do |s|\n  s.required_ruby_version = [">= {}", "< 4"]', ("2.7", "3.0", "3.1")),
    ("composer", "composer.json", '{{\n"require": {{"php": "^{}"}}}}', ("7.4", "8.1", "8.2")),
]


@pytest.mark.parametrize(("ecosystem", "name", "text", "versions"), RUNTIMES)
def test_only_a_runtime_above_the_users_is_a_finding(ecosystem, name, text, versions):
    low, middle, high = ({name: text.format(version)} for version in versions)
    assert not findings(ecosystem, low, high)  # the user declares none
    (found,) = findings(ecosystem, low, high, middle)
    assert versions[2] in found.text and versions[1] in found.why
    assert [(place.file, place.line) for place in found.places] == [(f"app/{name}", 2)]
    assert not findings(ecosystem, low, middle, middle)
    assert not findings(ecosystem, high, high, middle)


@pytest.mark.parametrize(
    ("constraint", "version", "expected"),
    [
        (">=20.9", (20,), True),
        (">=20.9", (20, 0, 0), False),
        ("^18.18 || ^20.9 || >=21.1", (19,), False),
        ("^18.18 || ^20.9 || >=21.1", (22,), True),
        ("<4,>=3.10", (3, 9), False),
        (">= 1.25.0-0 < 1.31.0-0", (1, 25), True),
        ("1.20 - 1.30", (1, 22), True),
        ("*", (1,), True),
        ("<14 || >=16", (12,), True),
    ],
)
def test_constraints(constraint, version, expected):
    assert admits(constraint, version) == expected


def test_the_nearest_folder_counts_and_its_oldest_version():
    Path(".git").mkdir()
    write_all(".", {".tool-versions": "nodejs 16.1.0\ngolang 1.22 # pinned\n", ".python-version": "pypy3.10\n"})
    write_all("web", {"package.json": node(">=20"), ".nvmrc": "v18.2\r\n", "mise.toml": '[tools]\nruby = "latest"'})
    found = user_runtimes(UserFiles(["."]), "web")
    assert {name: one.version for name, one in found.items()} == {"Node.js": "18.2", "Go": "1.22"}


def test_a_crate_inherits_from_its_workspace():
    member = {"tip/Cargo.toml": '[package]\nname = "quill"\nlicense.workspace = true'}
    old, new = ({**member, "Cargo.toml": f'[workspace.package]\nlicense = "{one}"'} for one in ("MIT", "GPL-3.0"))
    (found,) = findings("crate", old, new, folder="tip")
    assert found.text == "The licence of `quill` changes from `MIT` to `GPL-3.0`."


def test_the_manifest_of_a_monorepos_root_is_not_the_packages():
    old, new = ({"package.json": node(version, name="quill-monorepo")} for version in (">=16", ">=22"))
    assert not findings("npm", old, new, {".nvmrc": "18"})


def test_where_the_manifest_names_no_licence_its_file_decides():
    old, new = ({"go.mod": "module quill", "LICENSE": text} for text in (MIT, BUSL))
    assert [found.text for found in findings("go", old, new)] == [
        "The licence of `quill` changes from `MIT` to `BUSL`."
    ]
    old, new = ({"package.json": node("*", license=one), "LICENSE": MIT} for one in ("MIT", "SEE LICENSE IN LICENSE"))
    assert not findings("npm", old, new)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("MIT License", "MIT", False),
        ("Apache License, Version 2.0", "Apache-2.0", False),
        ("BSD", "BSD-3-Clause", False),
        ("MIT/Apache-2.0", "(Apache-2.0 OR MIT)", False),
        ("GPLv3+", "GPL-3.0-or-later", False),
        ("MIT", "MIT OR Apache-2.0", False),
        ("MIT OR Apache-2.0", "Apache-2.0", True),
        ("MIT", "MIT AND LGPL-2.1", True),
        ("GNU Lesser General Public License v3", "GPL-3.0-only", True),
        ("ISC", "BlueOak-1.0.0", True),
        ("MIT", "FSL-1.1-MIT", True),
    ],
)
def test_a_new_spelling_is_no_new_licence(old, new, expected):
    assert is_another(old, new) == expected


def test_trees_that_cannot_be_fetched_are_a_gap():
    def trees():
        raise SourceError("The forge is down.")

    Path("app").mkdir()
    (gap,) = outcome_of("npm", trees).gaps
    assert "The forge is down" in gap.text and not gap.is_acceptable


def test_a_bump_shows_the_finding_also_offline():
    project = '[project]\nname = "{}"\nrequires-python = ">={}"\n'.format
    quill = Repository("quill").commit("Start", {"pyproject.toml": project("quill", "3.9")}, "v1.0.0")
    quill.commit("Tidy", {"pyproject.toml": project("quill", "3.12")}, "v2.0.0")
    write(locations.config_dir() / "config.toml", f"[sources]\n'pypi:quill' = '{quill.url}'")
    write_all("app", {"pyproject.toml": project("app", "3.10"), "requirements.txt": "quill==1.0.0"})
    for command in (["init"], ["add", "."], ["commit", "-m", "Pin"]):
        git("app", *command)
    write("app/requirements.txt", "quill==2.0.0")
    for options in ([], ["--offline"]):
        (entry,) = printed("--diff", "-q", "origin:manifest", *options, cwd="app")["entries"]
        assert entry["text"].startswith("quill now needs Python >=3.12, where it needed >=3.9.")
        assert [(place["file"], place["line"]) for place in entry["mentions"]] == [("pyproject.toml", 3)]
