import gzip

import pytest

from tests.support import printed, run, write

NOTE = "## 1.0.0\n- A note\n"


@pytest.mark.parametrize(
    ("files", "read"),
    [
        ("package.json README.md CHANGELOG.md RELEASE.md docs/guide.md node_modules/x/CHANGELOG.md", "CHANGELOG.md"),
        ("README.md NEWS notes.txt tests/data/CHANGELOG.md", "NEWS"),
        (
            "pyproject.toml README.md docs/changelog.rst docs/index.rst changelog/12.bugfix.rst",
            "changelog/12.bugfix.rst docs/changelog.rst",
        ),
        (
            "go.mod >CHANGELOG.md CHANGELOG/README.md CHANGELOG/CHANGELOG-1.2.md vendor/NEWS",
            "CHANGELOG/CHANGELOG-1.2.md",
        ),
        ("go.mod CHANGELOG.md >docs/changelog.rst docs/history.md", "CHANGELOG.md"),
        ("go.mod >CHANGELOG.md docs/changelog.rst", "docs/changelog.rst"),
        ("go.mod CHANGELOG.md CHANGELOG/0.9.md", "CHANGELOG.md CHANGELOG/0.9.md"),
        ("go.mod docs/releases/1.4-NOTES.md", "docs/releases/1.4-NOTES.md"),
        ("Makefile src/a.c debian/changelog", "debian/changelog"),
        (
            "package.json packages/a/CHANGELOG.md packages/b/CHANGELOG.md",
            "packages/a/CHANGELOG.md packages/b/CHANGELOG.md",
        ),
        ("README.md one.txt deep/two.md logo.png .hidden.md", "deep/two.md one.txt"),
        ("README.md v1.0.0.md CHANGELOG-1.1.md", "CHANGELOG-1.1.md v1.0.0.md"),
    ],
)
def test_which_files_are_read(files, read):
    """A `>` marks a file that only says where the notes are."""
    for name in files.split():
        write(f"project/{name.lstrip('>')}", "# Changes\n- [1.2](elsewhere.md)\n" if name[0] == ">" else NOTE)
    assert sorted({entry["source"] for entry in printed("project", "--no-fold")["entries"]}) == read.split()


def test_workspace_members_are_packages():
    for name in ("package.json", "packages/hull/CHANGELOG.md", "packages/mast/CHANGELOG.md"):
        write(name, NOTE)
    assert [release["package"] for release in printed(".")["releases"]] == ["hull", "mast"]


def test_without_a_source_the_repository_is_searched():
    write(".git/HEAD", "")
    write("CHANGELOG.md.gz", gzip.compress(NOTE.encode()))
    write("src/deep/code.py", "")
    assert run(cwd="src/deep").stdout.split() == ["1.0.0", "other", "A", "note"]


def test_a_project_without_a_changelog_is_an_error():
    write("pyproject.toml", "")
    write("README.md", NOTE)
    assert [run(*source).returncode for source in ([], ["."])] == [1, 1]


@pytest.mark.parametrize(
    "text", ["\ufeff## 🚀 2.0.0\r- Real\r", "## Unreleased\n- Real\n", "## Changes in v2.0\n- Real\n"]
)
def test_a_short_changelog_is_told_from_a_pointer_by_reading_it(text):
    write("go.mod", "")
    write("CHANGELOG.md", text)
    write("docs/history.md", NOTE)
    assert [entry["text"] for entry in printed(".")["entries"]] == ["Real"]
    write("CHANGELOG.md", "Since version 2.0 the notes are in docs/history.md.\n")
    assert [entry["text"] for entry in printed(".")["entries"]] == ["A note"]


def test_odd_names_and_links_cost_no_notes():
    write("~draft.md", NOTE).with_name("loop").symlink_to("loop")
    assert [len(printed(source)["entries"]) for source in (".", "~draft.md")] == [1, 1]
    assert run("loop").stderr.count("\n") == 1
