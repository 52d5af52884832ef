"""API findings in a bump: what is fetched, what is kept for the next run, and the limits."""

import json
import re
from pathlib import Path

import pytest

from relnotes.errors import SourceError
from relnotes.evidence.api import source, syntax_trees
from relnotes.evidence.code import program
from relnotes.fetching.git.remote import Remote
from relnotes.loading.load import load_all
from relnotes.loading.opening import Diff, Opening
from relnotes.storage import locations
from relnotes_tui.settings.config import read_config
from tests.bumping import GATE, bump, commit, entries, gate, publish
from tests.support import run, write
from tests.upgrading import outcome, outcome_with, texts

SMUDGE = "def smudge(text): ...\n"
APP = {"app.py": "import quill\n\nquill.smudge('a')\n"}


@pytest.fixture(autouse=True)
def in_a_checkout(monkeypatch):
    """Packages are published beside it."""
    Path("checkout").mkdir()
    monkeypatch.chdir("checkout")


@pytest.fixture
def fetched(monkeypatch):
    """The contents that the product has asked a remote for."""
    contents, blobs = [], Remote.blobs

    def recording(self, ids, report):
        found = blobs(self, ids, report)
        contents.extend(found.values())
        return found

    monkeypatch.setattr(Remote, "blobs", recording)
    return contents


def review():
    load_all(Opening(diff=Diff(), package_sources=read_config().sources))


def test_a_removal_that_no_note_tells_of_stops_the_gate_and_runs_nothing():
    trace = Path("was-run").resolve()
    publish("quill", "- Faster start-up.", f"open({str(trace)!r}, 'w')\n{SMUDGE}", f"open({str(trace)!r}, 'w')\n")
    bump("quill==", APP)
    (finding,) = entries("-q", "origin:api")
    places = [(place["file"], place["line"]) for place in finding["mentions"]]
    assert (finding["text"], places, gate(), trace.exists()) == (
        "quill.smudge no longer exists.",
        [("app.py", 3)],
        3,
        False,
    )


def test_a_second_run_parses_only_the_files_that_changed_and_opens_no_tree(monkeypatch, fetched):
    publish("quill", "- Faster start-up.", SMUDGE)
    bump("quill==", APP | {"other.py": "import quill\n"})
    traced, trace_file = [], program.trace_file
    monkeypatch.setattr(program, "trace_file", lambda file, *more: traced.append(file) or trace_file(file, *more))
    review()
    assert (sorted(traced), SMUDGE.encode() in fetched) == (["app.py", "other.py"], True)
    traced.clear(), fetched.clear()
    review()
    assert traced == []
    write("app.py", "import os\n" + APP["app.py"])
    review()
    assert (traced, SMUDGE.encode() in fetched) == (["app.py"], False)


def test_a_folder_that_no_use_reaches_is_fetched_only_where_it_changed(fetched):
    files = {"quill/__init__.py": SMUDGE, "quill/same/a.py": "SAME = 1\n", "quill/moved/a.py": "MOVED = 1\n"}
    commit(Path("../quill").resolve(), files)
    publish("quill", "- Faster start-up.")
    commit(Path("../quill").resolve(), {"quill/moved/a.py": "MOVED = 2\n"}, "v2.1.0")
    bump("quill==", {"app.py": APP["app.py"] + "thing.some_method()\n"}, target="2.1.0")
    review()
    assert (b"MOVED = 2\n" in fetched, b"SAME = 1\n" in fetched) == (True, False)


def test_a_project_whose_own_lockfile_stays_has_no_finding():
    publish("quill", "- Faster start-up.", SMUDGE)
    lock = '[[package]]\nname = "quill"\nversion = "{}"\n\n[metadata]\nlock-version = "2.0"\n'.format
    commit(".", APP | {"poetry.lock": lock("1.0.0"), "tool/poetry.lock": lock("1.0.0"), "tool/app.py": APP["app.py"]})
    write("poetry.lock", lock("2.0.0"))
    (finding,) = entries("-q", "origin:api")
    assert [place["file"] for place in finding["mentions"]] == ["app.py"]


def test_a_source_that_cannot_be_fetched_is_a_gap_that_cannot_be_accepted():
    def trees():
        raise SourceError("The host is down.")

    found = outcome_with("pypi:quill", trees, APP)
    assert (found.unchecked, [gap.is_acceptable for gap in found.gaps]) == (2, [False])


def test_without_trees_every_use_is_unchecked():
    found = outcome_with("pypi:quill", None, APP)
    assert (found.checked, found.unchecked, found.gaps) == (0, 2, ())


def test_a_file_past_the_limit_is_unchecked(monkeypatch):
    monkeypatch.setattr(syntax_trees, "_LARGEST_FILE", 10)
    found = outcome("pypi:quill", {"quill.py": SMUDGE}, {"quill.py": "def blot(text): ...\n"}, APP)
    assert (texts(found), found.unchecked) == ([], 1)


def test_a_name_behind_too_many_folders_is_unchecked():
    old = {f"quill/m{step}/__init__.py": f"from ..m{step + 1} import smudge" for step in range(30)}
    old |= {"quill/__init__.py": "from .m0 import smudge", "quill/m30.py": SMUDGE}
    found = outcome("pypi:quill", old, {"quill/m30.py": ""}, APP)
    assert (texts(found), found.unchecked) == ([], 1)


def test_star_imports_that_fan_out_are_unchecked(monkeypatch):
    monkeypatch.setattr(source, "_MOST_LOOK_UPS", 500)
    old = {f"quill/m{step}.py": f"from .m{step + 1} import *\n" * 2 for step in range(35)}
    old |= {"quill/__init__.py": "from .m0 import *", "quill/m35.py": SMUDGE}
    found = outcome("pypi:quill", old, {"quill/m35.py": "BLOT = 1"}, APP)
    assert (texts(found), found.unchecked) == ([], 1)


@pytest.mark.parametrize(
    ("package", "files", "app"),
    [
        ("pypi:quill", {"quill.py": "class A(B): ...\nclass B(A): ..."}, {"a.py": "import quill\nquill.A().dip()"}),
        (
            "go:example.test/wick",
            {"go.mod": "module example.test/wick", "a.go": "package wick\ntype A struct{ *A }\n"},
            {"a.go": 'package a\nimport "example.test/wick"\nfunc f(a wick.A) { a.Dim() }\n'},
        ),
        (
            "crate:wick",
            {"Cargo.toml": '[package]\nname = "wick"', "src/lib.rs": '#[path = "lib.rs"] pub mod a;\npub use a::*;'},
            {"a.rs": "use wick::trim;"},
        ),
        (
            "npm:wick",
            {"package.json": '{"name": "wick"}', "index.js": "export class A extends A {}"},
            {"a.js": 'import { A } from "wick"; new A().dim();'},
        ),
    ],
)
def test_a_cycle_in_the_source_ends(package, files, app):
    assert texts(outcome(package, files, {}, app)) == []


def test_a_source_with_a_mark_and_other_line_ends_reads_alike():
    old = {"quill.py": "\ufeffimport os\r\n" + SMUDGE.replace("\n", "\r\n")}
    assert texts(outcome("pypi:quill", old, {"quill.py": "\ufeffimport os\r\n"}, APP)) == [
        "`quill.smudge` no longer exists."
    ]


def test_the_authors_advice_stays_text():
    new = "def smudge(text):\n warn('See [this](https://x.test) <b>now</b>.', DeprecationWarning)"
    (said,) = texts(outcome("pypi:quill", {"quill.py": SMUDGE}, {"quill.py": new}, APP))
    assert said == r"`quill.smudge` is now deprecated: See \[this\](https://x.test) \<b\>now\</b\>."


def npm_lock(version):
    packages = {
        "": {"dependencies": {"pen": "npm:quill@*", "old": "npm:quill@0.5"}},
        "node_modules/pen": {"name": "quill", "version": version},
        "node_modules/old": {"name": "quill", "version": "0.5.0"},
    }
    return {"package-lock.json": json.dumps({"lockfileVersion": 3, "packages": packages})}


def cargo_lock(version):
    crate = '[[package]]\nname = "quill"\nversion = "{}"\nsource = "registry+https://github.com/rust-lang/crates.io-index"\n'
    app = f'[[package]]\nname = "app"\nversion = "0.1.0"\ndependencies = ["quill 0.5.0", "quill {version}"]\n'
    renames = f'my-pen = {{package = "quill", version = "{version}"}}\nold = {{package = "quill", version = "0.5"}}\n'
    return {
        "Cargo.lock": app + crate.format("0.5.0") + crate.format(version),
        "Cargo.toml": f'[package]\nname = "app"\n[dependencies]\n{renames}',
    }


def go_mod(version):
    return {"go.mod": f"module app\nrequire a.test/quill v1.0.0\nreplace a.test/quill => b.test/quill v{version}\n"}


ALIASED = {
    "npm:quill": (
        {"package.json": '{"name": "quill"}', "index.js": "export function a() {}\nexport function smudge() {}\n"},
        npm_lock,
        {
            "new.js": 'import * as p from "pen";\np.smudge();\np.Dip();',
            "old.js": 'import * as p from "old";\np.smudge();',
        },
    ),
    "crate:quill": (
        {"Cargo.toml": '[package]\nname = "quill"\n', "src/lib.rs": "pub fn a() {}\npub fn smudge() {}\n"},
        cargo_lock,
        {"new.rs": "fn a() {\nmy_pen::smudge();\nmy_pen::Dip(); }", "old.rs": "fn a() {\nold::smudge(); }"},
    ),
    "go:b.test/quill": (
        {"go.mod": "module a.test/quill\n", "a.go": "package quill\nfunc A() {}\nfunc Smudge() {}\n"},
        go_mod,
        {
            "new.go": 'package app; import "a.test/quill"\nfunc a() { quill.Smudge()\nquill.Dip() }\n',
            "old.go": 'package app; import "c.test/quill"\nfunc b() { quill.Smudge() }\n',
        },
    ),
}


@pytest.mark.parametrize("package", ALIASED)
def test_a_package_is_followed_under_the_name_that_the_project_gives_it(package):
    files, lock, app = ALIASED[package]
    folder, first = Path("../quill").resolve(), "## 1.0.0\n\n- First release.\n"
    commit(folder, files | {"CHANGELOG.md": first}, "v1.0.0")
    without = {name: re.sub(r".*[Ss]mudge.*\n", "", text) for name, text in files.items()}
    commit(folder, without | {"CHANGELOG.md": f"## 1.1.0\n\n- Fixed `quill.Dip`.\n\n{first}"}, "v1.1.0")
    write(locations.config_dir() / "config.toml", f'[sources]\n"{package}" = "git+{folder.as_uri()}"\n')
    commit(".", app | lock("1.0.0"))
    for name, text in lock("1.1.0").items():
        write(name, text)
    (finding,) = entries("-q", "origin:api")
    (note,) = entries("-q", "Dip")
    places = [[(Path(place["file"]).stem, place["line"]) for place in one["mentions"]] for one in (finding, note)]
    assert places == [[("new", 2)], [("new", 3)]]
    assert gate() == 3


@pytest.mark.parametrize(
    ("use", "has_gap"), [("quill.blot()", True), ("quill.smudge('a', wet=1)", True), ("quill.smudge('a')", False)]
)
def test_a_use_that_may_fit_only_a_start_in_between_is_a_gap(use, has_gap):
    publish("quill", "- Faster start-up.", SMUDGE, "def smudge(text, wet=0): ...\ndef blot(): ...\n")
    folder = Path("../quill").resolve()
    notes = "## 3.0.0\n\n- Less memory.\n\n" + (folder / "CHANGELOG.md").read_text()
    commit(folder, {"CHANGELOG.md": notes, "quill.py": SMUDGE}, "v3.0.0")
    pins = {"a/requirements.txt": "quill==1.0.0", "b/requirements.txt": "quill==2.0.0"}
    commit(".", pins | {"b/app.py": f"import quill\n{use}\n"})
    for name in pins:
        write(name, "quill==3.0.0")
    result = run("--diff", "-q", GATE, "--fail-if-any")
    assert (result.returncode != 0, "fit neither 1.0.0 nor 3.0.0" in result.stderr) == (has_gap, has_gap)
