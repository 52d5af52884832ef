"""`github:` and the pages of GitHub's site, against a loopback server."""

import os
import threading
import time

import pytest

import relnotes
from relnotes.fetching.connections import PARALLEL_FETCHES
from relnotes.sources.github.tokens import token_for
from tests.github import GitHub, Link, Submodule
from tests.repositories import gaps, notes
from tests.support import printed, run, texts, write

FERRY = "github:org/ferry"
SERIES = {f"CHANGELOG/CHANGELOG-1.{n}.md": f"## 1.{n}.0\n- Open pier {n}\n" for n in range(1, 5)}
NOTES = "## 1.0.0\n- Return tickets are sold\n- Dogs travel free\n"


def read(source=FERRY, **options):
    return relnotes.view(relnotes.load(source, **options))


def gate(*arguments):
    return run(FERRY, *arguments, "-q", "is:action", "--fail-if-any").returncode


def patches(count):
    return [{"tag_name": f"v1.0.{n}", "body": f"- Paint buoy {n}"} for n in reversed(range(count))]


def test_one_request_lists_the_files_and_only_the_range_is_fetched(github):
    github.files = {f"changelogs/CHANGELOG-1.{n}.md": f"## 1.{n}.0\n- Open pier {n}\n" for n in range(80)}
    document = printed(FERRY, "--from", "1.2.0", "--to", "1.3")
    assert (document["project"], notes(document), gaps(document)) == ("org/ferry", [("1.3.0", "Open pier 3")], "")
    assert len(github.asked("/trees/")) == 1
    assert len(github.asked("/blobs/")) <= 4


@pytest.mark.parametrize("target", ["1", "1.x"])
def test_a_major_version_as_the_target_fetches_all_its_series(github, target):
    github.files = {**SERIES, "CHANGELOG/CHANGELOG-1.0.md": NOTES}
    assert len(printed(FERRY, "--from", "1.0.0", "--to", target)["entries"]) == 4


def test_files_are_fetched_at_once_and_not_again(github):
    github.files = SERIES
    together = threading.Barrier(len(SERIES), timeout=20)
    github.before_file = lambda path: together.wait()
    assert len(read().entries) == 4
    github.statuses.clear()
    assert len(read().entries) == 4
    assert github.statuses == [304, 304]


def test_a_cut_listing_is_walked_by_folder(github):
    github.files, github.cuts_trees = {**SERIES, "A.c": "", "src/deep/b.c": ""}, True
    assert len(read().entries) == 4


def test_a_link_inside_the_repository_is_followed(github):
    github.files = {"CHANGELOG.md": Link("site/logbook.md"), "site/logbook.md": NOTES}
    assert len(read().entries) == 2


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"CHANGELOG.md": Link("../../logbook.md")}, "is a link to ../../logbook.md"),
        ({"release-notes": Submodule("notes")}, "is a submodule"),
        ({"CHANGELOG.md": "version https://git-lfs.example/spec/v1\noid sha256:abc\nsize 9\n"}, "Git LFS"),
    ],
)
def test_notes_out_of_reach_are_a_gap(github, files, cause):
    github.files = {"HISTORY.md": NOTES, "rope": Submodule("rope")}
    assert gate() == 0
    github.files |= files
    assert (cause in gaps(printed(FERRY)), gate()) == (True, 1)


def test_a_file_that_is_not_the_one_listed_is_refused(github):
    github.files, github.refusals = {"NEWS": NOTES}, {"/blobs/": (200, {}, NOTES[:30])}
    with pytest.raises(relnotes.SourceError, match="not the file that it listed"):
        read()


@pytest.mark.parametrize(
    ("page", "found"),
    [
        ("blob/release/1.x/CHANGELOG/CHANGELOG-1.2.md#120", 1),
        ("tree/release/1.x/CHANGELOG", 4),
        ("tree/release/1.x", 4),
        ("", 4),
    ],
)
def test_pages_of_the_site_are_read_through_the_api(github, page, found):
    github.files, github.branch = SERIES, "release/1.x"
    for offline in (False, True):
        assert len(read(f"https://github.com/org/ferry/{page}", offline=offline).entries) == found


def test_the_page_of_releases_leaves_the_files_out(github):
    github.files, github.releases = {"NEWS": NOTES}, patches(1)
    assert texts(read("https://github.com/org/ferry/releases")) == ["Paint buoy 0"]


@pytest.mark.parametrize("name", ["CHANGELOG.md", "RELEASE.md"])
def test_a_file_without_releases_gives_way_to_the_releases(github, name):
    github.files, github.releases = {name: "Tag the commit, then see the releases page."}, patches(1)
    assert texts(read()) == ["Paint buoy 0"]


def test_each_release_comes_from_the_files_or_else_releases_or_else_commits(github):
    github.files = {"CHANGELOG.md": NOTES}
    github.commits = {
        "v1.0.0": ["Start"],
        "v1.0.1": ["Mix red paint"],
        "v1.0.2": ["Fix the horn", "Merge branch 'horn'", "Release 1.0.2"],
    }
    github.releases = [{"tag_name": "v1.0.2", "body": "See CHANGELOG.md for details."}, *patches(2)]
    document = printed(FERRY)
    assert [(entry["text"], entry["source"]) for entry in document["entries"]] == [
        ("Fix the horn", "commits"),
        ("Paint buoy 1", "releases"),
        ("Return tickets are sold", "CHANGELOG.md"),
        ("Dogs travel free", "CHANGELOG.md"),
    ]
    assert gaps(document) == ""


def test_a_current_changelog_needs_no_releases(github):
    github.files, github.releases = {"CHANGELOG.md": NOTES}, patches(1)
    assert (len(read().entries), github.asked("/releases")) == (2, [])


def test_with_a_ref_only_the_tags_that_lead_to_it_count(github):
    github.files, github.branch, github.branch_after = {"CHANGELOG.md": NOTES}, "stable", "v1.0.1"
    github.commits = {"v1.0.0": ["Start"], "v1.0.1": ["Fix the horn"], "v1.0.2": ["Oil it"], "v2.0.0": ["Sell it"]}
    assert [release.version for release in read(f"{FERRY}@stable").releases] == ["1.0.1", "1.0.0"]


def test_releases_are_kept_apart_by_package(github):
    tags = ["horn-1.3.0", "deck-1.3.0", "horn-1.2.3", "deck-1.2.3"]
    github.releases = [{"tag_name": tag, "body": f"- Paint for {tag}"} for tag in tags]
    assert notes(printed(FERRY, "--from", "deck@1.2.3")) == [("1.3.0", "Paint for deck-1.3.0")]


def test_releases_are_paged_without_drafts(github):
    github.releases = [{"tag_name": "v2.0.0", "body": "- Sink it", "draft": True}, *patches(250)]
    assert len(read().entries) == 250


def test_paging_stops_once_past_the_range(github):
    github.releases = patches(900)
    assert len(printed(FERRY, "--from", "1.0.750")["entries"]) == 149
    assert len(github.asked("/releases")) == 2


def test_a_listing_that_github_cuts_is_a_gap_and_what_came_is_kept(github):
    github.releases, github.last_page = patches(250), 2
    document = printed(FERRY)
    assert (len(document["entries"]), "only the newest 200" in gaps(document)) == (200, True)


def test_releases_whose_tags_name_no_version_are_read(github):
    github.releases = [{"tag_name": "spring", "name": "Spring", "body": "- Paint the hull"}]
    assert texts(read()) == ["Paint the hull"]


def test_a_release_flagged_as_a_pre_release_is_not_the_default_target(github):
    github.releases = [{"tag_name": f"v{n}.0.0", "body": "- Paint it", "prerelease": n == 3} for n in (3, 2, 1)]
    assert printed(FERRY, "--from", "1.0.0")["range"]["to"] == "2.0.0"


def test_too_many_releases_of_commits_are_a_gap_within_the_budget(github):
    github.commits = {f"v1.0.{n}": [f"Paint buoy {n}"] for n in range(70)}
    document = printed(FERRY)
    assert (notes(document)[0], "ferry.git" in gaps(document)) == (("1.0.69", "Paint buoy 69"), True)
    assert len(github.requests) < 30


def test_asking_stops_at_the_rate_limit_and_the_newest_files_come_first(github):
    github.files = {f"changelogs/CHANGELOG-1.{n}.md": f"## 1.{n}.0\n- Open pier {n}\n" for n in range(60)}
    github.limit = 20
    done = run(FERRY)
    assert (done.returncode, "Open pier 59" in done.stdout, "rate limit" in done.stderr) == (1, True, True)
    assert len(github.requests) <= github.limit + PARALLEL_FETCHES


@pytest.mark.parametrize(
    "refusal", [(429, {}, ""), (403, {"Retry-After": 60}, ""), (403, {}, "You have exceeded a secondary rate limit")]
)
def test_asking_stops_at_a_secondary_limit(github, refusal):
    github.files, github.releases, github.refusals = {"NEWS": NOTES}, patches(9), {"/releases": refusal}
    assert "rate limit" in gaps(printed(FERRY))
    assert github.requests[-1][0] == github.asked("/releases")[0]


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ([(429, {"retry-after": 600}, "")], r"until \d\d:\d\d \(in 10 min\).*GITHUB_TOKEN"),
        ([(403, {"x-ratelimit-remaining": 0, "x-ratelimit-reset": int(time.time())}, "")], "rate limit"),
        ([(404, {}, "")], "private"),
        ([(401, {}, "")], "Check GH_TOKEN"),
        ([(503, {}, "")] * 3, "503"),
        ([(200, {}, "<html>")], "not JSON"),
        ([(302, {"Location": "http://[bad"}, "")], "malformed"),
    ],
)
def test_refusals_name_their_remedy(github, answers, message):
    github.script = list(answers)
    with pytest.raises(relnotes.SourceError, match=message):
        read()
    assert len(github.requests) == len(answers)


def test_the_last_copy_is_a_gap_unless_it_was_asked_for(github):
    github.files = SERIES
    with pytest.raises(relnotes.SourceError, match="no copy"):
        read(offline=True)
    online = read()
    github.stop()
    for view in (read(), read(offline=True)):
        assert texts(view) == texts(online)
        assert "less than a minute old" in view.warnings[0]
    assert (gate(), gate("--offline")) == (1, 0)


def test_the_token_goes_to_the_api_alone(github, monkeypatch, home):
    monkeypatch.setenv("GH_TOKEN", "secret-token")
    other = GitHub()
    other.files = {"NEWS": NOTES}
    github.script = [(302, {"Location": f"{other.url}/plain/NEWS"}, "")]
    done = run("https://github.com/org/ferry/blob/main/NEWS", f"{other.url}/plain/NEWS")
    other.stop()
    assert done.returncode == 0
    sent = [headers["authorization"] for _, headers in github.requests + other.requests]
    assert sent == ["Bearer secret-token", None, None]
    assert not [path for path in home.rglob("*") if path.is_file() and b"secret-token" in path.read_bytes()]


ENTERPRISE = {"GITHUB_SERVER_URL": "https://forge.example"}
IN_A_WORKFLOW = {**ENTERPRISE, "GITHUB_ACTIONS": "true"}


@pytest.mark.parametrize(
    ("host", "variables", "token"),
    [
        ("github.com", {"GH_TOKEN": "a", "GITHUB_TOKEN": "b"}, "a"),
        ("github.com", {"GH_TOKEN": " ", "GITHUB_TOKEN": "b"}, "b"),
        ("github.com", {"GH_ENTERPRISE_TOKEN": "a"}, "kept-for-github.com"),
        ("github.com", {**IN_A_WORKFLOW, "GITHUB_TOKEN": "a"}, "kept-for-github.com"),
        ("forge.example", {**ENTERPRISE, "GH_ENTERPRISE_TOKEN": "a", "GITHUB_ENTERPRISE_TOKEN": "b"}, "a"),
        ("forge.example", {**ENTERPRISE, "GH_TOKEN": "a", "GITHUB_TOKEN": "b"}, "kept-for-forge.example"),
        ("forge.example", {**IN_A_WORKFLOW, "GITHUB_TOKEN": "b"}, "b"),
    ],
)
def test_each_host_gets_its_own_token(monkeypatch, tmp_path, host, variables, token):
    write("bin/gh", '#!/bin/sh\necho "${GH_TOKEN:-${GITHUB_TOKEN:-kept-for-$4}}"\n').chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert token_for(host) == token


def test_an_enterprise_server_is_asked_with_its_token(github, monkeypatch):
    monkeypatch.delenv("GITHUB_API_URL")
    for name, value in {"GITHUB_SERVER_URL": github.url, "GH_ENTERPRISE_TOKEN": "own", "GH_TOKEN": "cloud"}.items():
        monkeypatch.setenv(name, value)
    github.files = {"NEWS": NOTES}
    assert len(read().entries) == 2
    assert {(path[:8], headers["authorization"]) for path, headers in github.requests} == {("/api/v3/", "Bearer own")}


def test_a_malformed_token_is_not_echoed(github, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", "secret\ntoken")
    done = run(FERRY)
    assert (done.returncode, "secret" in done.stderr, "malformed" in done.stderr) == (1, False, True)
