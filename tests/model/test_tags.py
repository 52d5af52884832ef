"""Tags say which releases exist, and Releases or commits fill those that the files lack."""

import pytest

from relnotes.fetching.request import Package
from relnotes.sources.git import commits
from relnotes.sources.tags.history import Addition
from relnotes.sources.tags.lines import package_lines, repository_lines
from relnotes.sources.tags.wording import notes_of, says_something
from relnotes.text.versions import parse_version
from tests.repositories import Repository, gaps, notes, record_git
from tests.support import git, printed, project_of, run

OLD = "## 1.0.0\n- Sell return tickets\n"


@pytest.fixture
def ferry():
    return Repository().commit("Start", {"CHANGELOG.md": OLD}, "v1.0.0")


def tags_of(names):
    """Each is on a commit of its own, unless = joins it to another."""
    return {name: word for word in names.split() for name in word.split("=")}


@pytest.mark.parametrize(
    ("tags", "noted", "lines"),
    [
        ("1.9.0 v1.10.0 v1 v1.10 1.x 1.9-eol v1.10.0+debug latest 20240101", "", {None: "1.9.0 v1.10.0"}),
        ("v1.0.0+own1 v1.0.0+own2", "", {None: "v1.0.0+own1 v1.0.0+own2"}),
        ("rel_1_2_0 ferry-1.3.0 issue-123", "", {None: "rel_1_2_0 ferry-1.3.0"}),
        ("v1.0.0 deck@1.0.0 horn/v2.0.0", "", {None: "v1.0.0", "deck": "deck@1.0.0", "horn": "horn/v2.0.0"}),
        ("0.1.0 parent-1.0.0 parent-1.1.0", "1.0.0 1.1.0", {None: "0.1.0 parent-1.0.0 parent-1.1.0"}),
        ("@org/deck@1.0.0 deck-v1.1.0", "deck@1.0.0", {"deck": "@org/deck@1.0.0 deck-v1.1.0"}),
        ("v7.0.0 deck@7.1.0", "ferry@7.0.0 deck@7.1.0", {"ferry": "v7.0.0", "deck": "deck@7.1.0"}),
    ],
)
def test_tags_are_sorted_by_package(tags, noted, lines):
    releases = frozenset((word.rpartition("@")[0] or None, word.rpartition("@")[2]) for word in noted.split())
    found = repository_lines(tags_of(tags), releases, "org/ferry")
    assert {line.package: " ".join(tag.name for tag in line.tags) for line in found} == lines


@pytest.mark.parametrize(
    ("name", "folder", "tags", "taken"),
    [
        ("@org/deck", None, "v1.0.0 v1.1.0 @org/deck@1.0.0 @org/deck@1.1.0", "@org/deck@1.0.0 @org/deck@1.1.0"),
        ("deck", "crates/deck", "v1.0.0 v1.1.0 horn-1.0.0", "v1.0.0 v1.1.0"),
        ("deck", "crates/deck", "ferry-1.0.0 ferry-1.1.0", "ferry-1.0.0 ferry-1.1.0"),
        ("deck", "crates/deck", "ferry-1.1.0 ferry-5.0.0", ""),
        ("forge.example/org/ferry/sdk/deck", "sdk/deck", "deck/v1.0.0 sdk/deck/v1.1.0", "sdk/deck/v1.1.0"),
        ("deck", None, "v1.0.0 v9.0.0 deck@1.1.0", "v1.0.0 deck@1.1.0"),
        ("deck", None, "v1.0.0 v1.1.0 deck@0.8.0 deck@0.9.0", "deck@0.8.0 deck@0.9.0 v1.0.0 v1.1.0"),
        ("deck", None, "deck-0.9.0 deck-1.0.0=1.0.0 1.1.0", "deck-0.9.0 1.0.0 1.1.0"),
        ("deck", None, "v1.0.0 v1.1.0 deck@0.9.0 deck@1.0.0", "deck@0.9.0 deck@1.0.0"),
        ("ferry", None, "v1.0.0 ferry-v1.0.1 ferry-v1.0.2 v1.1.0", "v1.0.0 ferry-v1.0.1 ferry-v1.0.2 v1.1.0"),
        ("ferry-core", None, "v5.0.0 core-v1.0.0 core-v1.1.0", "core-v1.0.0 core-v1.1.0"),
    ],
)
def test_a_package_takes_its_own_tags_or_else_those_of_the_repository(name, folder, tags, taken):
    ends = [parse_version("1.0.0"), parse_version("1.1.0")]
    lines = package_lines(tags_of(tags), frozenset(), "org/ferry", Package("npm", name, folder), ends)
    assert " ".join(tag.name for line in lines for tag in line.tags) == taken


@pytest.mark.parametrize(
    "subject",
    ["v1.2.3", "Release 1.2.3", "chore(release): 1.2.3 [skip ci]", "Bump version to 1.2.3", "Update CHANGELOG.md"],
)
def test_release_chores_are_left_out(subject):
    assert notes_of(Addition("", "", [subject])) == ""
    assert "BREAKING" in notes_of(Addition("", "", [f"{subject}\n\nBREAKING CHANGE: No more dogs"]))


@pytest.mark.parametrize("subject", ["Release the lock sooner", "Bump rope to 1.2.3", "Require Python 3.11"])
def test_other_commits_stay(subject):
    assert notes_of(Addition("", "", [f"{subject}\n\nSigned-off-by: Ada"])) == f"- {subject}"


@pytest.mark.parametrize(
    ("body", "is_notes"),
    [
        ("Please refer to [CHANGELOG.md](https://forge.example/x) for details.", False),
        ("**Full Changelog**: https://forge.example/compare/v1...v2", False),
        ("Fix the horn", True),
        ("夜行便を追加", True),
    ],
)
def test_a_release_that_only_points_elsewhere_has_no_notes(body, is_notes):
    assert says_something(body) == is_notes


@pytest.mark.parametrize("way", ["url", "path"])
def test_commits_go_to_releases_by_ancestry(ferry, way):
    ferry.git("switch", "--create", "cabins")
    ferry.commit("Reserve cabins")
    ferry.git("switch", "main")
    ferry.commit("Keep Vec<T> and __init__", tags="v1.0.1").commit("Lower the ramp", tags="v1.0.2-rc.1")
    ferry.git("merge", "--no-edit", "cabins")
    ferry.commit("Release 1.0.2")
    ferry.git("tag", "v1.0.2", "--message", "Ferry 1.0.2\n\n- Fares are in cents")
    document = printed(getattr(ferry.commit("Not released yet"), way), "--from", "1.0.0")
    newest = [("1.0.2", text) for text in ("Fares are in cents", "Lower the ramp", "Reserve cabins")]
    assert sorted(notes(document)) == [("1.0.1", "Keep Vec<T> and __init__"), *newest]
    assert ({entry["source"] for entry in document["entries"]}, gaps(document)) == ({"commits"}, "")


def test_only_a_large_step_of_commits_is_a_gap(ferry):
    plain = Repository("plain").commit("Start", tags="v1.0.0")
    for repository in (ferry, plain):
        repository.commit("Add night crossings", tags="v1.1.0").commit("Renumber the cabins", tags="v2.0.0")
    assert gaps(printed(plain.url, "--from", "1.0.0", "--to", "1.1.0")) == ""
    assert "new major version" in gaps(printed(plain.url, "--from", "1.1.0"))
    assert "a project that writes notes" in gaps(printed(ferry.url, "--from", "1.0.0", "--to", "1.1.0"))


def test_a_guide_says_what_a_large_step_breaks_but_promises_no_notes_for_minors():
    guide = "# Upgrade\n\n## From 1.x to 2.x\n\nRenumber your cabins.\n\n## From 0.x to 1.x\n\nSell the horses.\n"
    ferry = Repository().commit("Start", {"UPGRADE.md": guide}, "v1.1.0").commit("Add night crossings", tags="v1.2.0")
    ferry.commit("Renumber the cabins", tags="v2.0.0").commit("Sell the ferry", tags="v3.0.0")
    assert gaps(printed(ferry.url, "--from", "1.1.0", "--to", "2.0.0")) == ""
    assert "for 3.0.0, a new major version" in gaps(printed(ferry.url, "--from", "1.1.0"))


def test_with_a_ref_only_the_tags_that_lead_to_it_count(ferry):
    ferry.commit("Fix the horn", tags="v1.0.1").git("branch", "stable")
    document = printed(f"{ferry.commit('Sell the ferry', tags='v2.0.0').url}@stable")
    assert ([version for version, _ in notes(document)], gaps(document)) == (["1.0.1", "1.0.0"], "")


@pytest.mark.parametrize(("order", "newest"), [("2015.1 8.0.0 8.0.1", "8.0.1"), ("7.0.0 8.0.0 2015.1", "2015.1")])
def test_ancestry_says_whether_years_came_before_other_numbers(order, newest):
    ferry = Repository()
    for tag in order.split():
        ferry.commit(f"Paint hull number {tag} red", tags=tag)
    assert [version for version, _ in notes(printed(ferry.url, "--from", "8.0.0"))] == [newest]


@pytest.mark.parametrize(("order", "newest"), [("v6.6 v1.0.0 v1.1.0", "1.1.0"), ("v1.0.0 v1.1.0 v6.6", "6.6")])
def test_a_tag_far_above_the_changelog_counts_only_if_it_came_later(order, newest):
    ferry = Repository()
    for tag in order.split():
        ferry.commit(f"Paint hull {tag} red", {"CHANGELOG.md": "## 1.1.0\n- Oil it\n## 1.0.0\n- Launch\n"}, tag)
    assert notes(printed(ferry.url, "--from", "1.0.0"))[0][0] == newest


def test_a_package_gets_only_the_commits_of_its_folder():
    ferry = Repository().commit("Start", {"packages/deck/a.js": "", "packages/horn/a.js": ""}, "deck@1.0.0 horn@1.0.0")
    ferry.commit("Add chairs", {"packages/deck/b.js": ""})
    ferry.commit("Sound twice", {"packages/horn/b.js": ""}, "deck@1.0.1 horn@1.0.1")
    assert notes(printed(ferry.url, "--from", "deck@1.0.0")) == [("1.0.1", "Add chairs")]


def test_a_package_keeps_the_commits_from_before_its_folder_moved():
    ferry = Repository().commit("Start", {"old/a.js": "", "horn/a.js": ""}, "deck@1.0.0 horn@1.0.0")
    ferry.commit("Add chairs", {"old/b.js": ""}, "deck@1.0.1").git("mv", "old", "deck")
    ferry.commit("Move the deck", tags="deck@1.0.2")
    assert notes(printed(ferry.url, "--from", "deck@1.0.0")) == [("1.0.2", "Move the deck"), ("1.0.1", "Add chairs")]


def test_a_copy_of_a_tag_for_a_distribution_is_no_package(ferry):
    document = printed(ferry.commit("Package it", tags="debian/1.0.0-1 debian/2.0.0-1").url)
    assert (len(document["releases"]), gaps(document)) == (1, "")


def test_releases_come_before_commits_and_none_are_no_gap(github):
    ferry = Repository(host="github.com").commit("Start", {"CHANGELOG.md": OLD}, "v1.0.0")
    ferry.commit("Mix red paint", tags="v1.0.1").commit("Fix the horn", tags="v1.0.2")
    document = printed(ferry.url, "--from", "1.0.0")
    assert (notes(document), gaps(document)) == ([("1.0.2", "Fix the horn"), ("1.0.1", "Mix red paint")], "")
    github.releases = [{"tag_name": "v1.0.1", "body": "- The hull is red"}]
    assert notes(printed(ferry.url, "--from", "1.0.0")) == [("1.0.2", "Fix the horn"), ("1.0.1", "The hull is red")]


@pytest.mark.parametrize(("status", "is_gap"), [(429, True), (404, False)])
def test_releases_that_cannot_be_read_are_never_passed_over_in_silence(github, status, is_gap):
    ferry = Repository(host="github.com").commit("Start", tags="v1.0.0").commit("Fix the horn", tags="v1.0.1")
    github.refusals = {"/releases": (status, {}, "")}
    document = printed(ferry.url, "--from", "1.0.0")
    assert (notes(document), bool(gaps(document))) == ([("1.0.1", "Fix the horn")], is_gap)
    assert "GITHUB_TOKEN" in document["warnings"][0]


def test_a_current_checkout_needs_no_network(ferry, github, monkeypatch):
    ferry.git("remote", "add", "origin", "git@github.com:org/ferry.git")
    commands = record_git(monkeypatch)
    assert printed(ferry.path)["project"] == "org/ferry"
    assert github.requests == commands(" fetch ") == []


def test_a_folder_inside_a_checkout_has_no_tags(ferry):
    ferry.commit("Open a kiosk", {"kiosk/CHANGELOG.md": OLD, "kiosk/package.json": "{}"}, "v7.0.0")
    assert (len(notes(document := printed(ferry.path / "kiosk"))), gaps(document)) == (1, "")


def test_a_shallow_checkout_is_a_gap(ferry):
    ferry.commit("Mix red paint").commit("Fix the horn", tags="v1.0.1")
    git(".", "clone", "--depth=1", ferry.path.as_uri(), "shallow")
    assert "--unshallow" in gaps(printed("shallow"))


def test_commits_beyond_the_limit_are_a_gap(ferry, monkeypatch):
    monkeypatch.setattr(commits, "MOST_COMMITS", 1)
    ferry.commit("Mix red paint").commit("Fix the horn", tags="v1.0.1")
    assert "Only the newest 1" in project_of(ferry.url).loaded.gaps[0].text


def test_a_repository_without_notes_or_tags_fails():
    done = run(Repository().commit("Start", {"hull.c": ""}).url)
    assert (done.returncode, "no changelog in org/ferry, and no version tags" in done.stderr) == (1, True)


def test_a_changelog_that_begins_anew_with_each_series():
    restarting = Repository("restarting")
    for minor, note in enumerate(["Launch", "Paint the deck", "Oil the ramp", "Tune the horn"]):
        restarting.commit(f"Work on part {minor}", {"CHANGELOG.md": f"## 1.{minor}.0\n- {note}\n"}, f"v1.{minor}.0")
    document = printed(restarting.url, "--from", "1.0.0", "--to", "1.2.0")
    assert notes(document) == [("1.2.0", "Oil the ramp"), ("1.1.0", "Paint the deck")]
    assert gaps(document) == ""


def test_releases_close_the_gap_of_a_stub_only_if_they_fill_the_whole_range(github):
    stub = {"CHANGELOG.md": "The release notes are at https://ferry.example/news."}
    ferry = Repository(host="github.com").commit("Start", stub, "v1.0.0")
    ferry.commit("Mix red paint", tags="v1.0.1").commit("Fix the horn", tags="v1.0.2")
    github.releases = [{"tag_name": "v1.0.1", "body": "- The hull is red"}]
    assert "points to" in gaps(printed(ferry.url, "--from", "1.0.0"))
    document = printed(ferry.url, "--from", "1.0.0", "--to", "1.0.1")
    assert (gaps(document), "points to" in " ".join(document["warnings"])) == ("", True)
