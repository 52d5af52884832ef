"""Which files of a folder or a checkout are read, through the command."""

import gzip

import pytest

from tests.support import printed, run, write

NOTE = "## 1.0.0\n- A note\n"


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


def test_the_gate_sees_a_guide_and_a_linked_post():
    write("go.mod", "")
    write("CHANGELOG.md", "## 3.0.0\n\nSee [the post](https://example.org/blog/3.0.0.html).\n\n## 2.0.0\n\n- Old.\n")
    write("website/blog/2031-06-01-3.0.0.md", "## Breaking changes\n\n- Fares are in cents.\n")
    write("docs/upgrading-to-v3.md", "# Upgrading\n\n## Breaking changes\n\n- Decks have letters.\n")
    entries = printed(".", "--from", "2.0.0", "-q", "is:action")["entries"]
    assert {entry["text"] for entry in entries} == {"Fares are in cents.", "Decks have letters."}
