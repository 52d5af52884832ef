"""`github:` and the pages of GitHub's site: real repositories, and a loopback server for their Releases."""

import os
import time

import pytest

import relnotes
from relnotes.fetching.git.tokens import token_for
from tests.github import GitHub
from tests.repositories import Repository, gaps, notes
from tests.support import printed, run, texts, write

FERRY = "github:org/ferry"
SERIES = {f"CHANGELOG/CHANGELOG-1.{n}.md": f"## 1.{n}.0\n- Open pier {n}\n" for n in range(1, 5)}
NOTES = "## 1.0.0\n- Return tickets are sold\n- Dogs travel free\n"


@pytest.fixture
def ferry(github):
    return Repository(host="github.com").commit("Start")


def read(source=FERRY, **options):
    return relnotes.view(relnotes.load(source, **options))


def gate(*arguments):
    return run(FERRY, *arguments, "-q", "is:action", "--fail-if-any").returncode


def patches(count):
    return [{"tag_name": f"v1.0.{n}", "body": f"- Paint buoy {n}"} for n in reversed(range(count))]


def publish(github, ferry, releases):
    github.releases = releases
    ferry.tag_all(one["tag_name"] for one in releases if not one.get("draft"))


@pytest.mark.parametrize(("target", "count"), [("1.3", 3), ("1", 4), ("1.x", 4)])
def test_a_series_as_the_target_fetches_all_its_files(ferry, target, count):
    ferry.commit("Write", {**SERIES, "CHANGELOG/CHANGELOG-1.0.md": NOTES})
    document = printed(FERRY, "--from", "1.0.0", "--to", target)
    assert (document["project"], len(notes(document)), gaps(document)) == ("org/ferry", count, "")


def test_locations_are_spelled_as_marks_have_stored_them(github, ferry):
    ferry.commit("Write", {"NEWS": NOTES}, "v1.0.0").commit("Mix red paint", tags="v1.0.1")
    github.releases = patches(2)
    ferry.commit("Fix the horn", tags="v1.0.2")
    site = "https://github.com/org/ferry"
    for source in (FERRY, ferry.url, site):
        (project,) = relnotes.load(source)._projects
        assert {one.location for one in project.catalog.sources} == {
            f"{site}/{end}" for end in ("blob/HEAD/NEWS", "releases", "commits")
        }


@pytest.mark.parametrize(
    ("page", "found"),
    [
        ("blob/release/1.x/CHANGELOG/CHANGELOG-1.2.md#120", 1),
        ("tree/release/1.x/CHANGELOG", 4),
        ("tree/release/1.x", 4),
        ("", 4),
    ],
)
def test_pages_of_the_site_are_read_through_git(github, ferry, page, found):
    ferry.commit("Write", SERIES).git("branch", "release/1.x")
    for offline in (False, True):
        assert len(read(f"https://github.com/org/ferry/{page}", offline=offline).entries) == found
    assert github.requests == []


def test_the_page_of_releases_leaves_the_files_out(github, ferry):
    publish(github, ferry.commit("Write", {"NEWS": NOTES}), patches(1))
    assert texts(read("https://github.com/org/ferry/releases")) == ["Paint buoy 0"]


@pytest.mark.parametrize("name", ["CHANGELOG.md", "RELEASE.md"])
def test_a_file_without_releases_gives_way_to_the_releases(github, ferry, name):
    publish(github, ferry.commit("Write", {name: "Tag the commit, then see the releases page."}), patches(1))
    assert texts(read()) == ["Paint buoy 0"]


def test_each_release_comes_from_the_files_or_else_releases_or_else_commits(github, ferry):
    ferry.commit("Write", {"CHANGELOG.md": NOTES}, "v1.0.0").commit("Mix red paint", tags="v1.0.1")
    ferry.commit("Fix the horn").commit("Release 1.0.2", tags="v1.0.2")
    github.releases = [{"tag_name": "v1.0.2", "body": "See CHANGELOG.md for details."}, *patches(2)]
    document = printed(FERRY)
    assert [(entry["text"], entry["source"]) for entry in document["entries"]] == [
        ("Fix the horn", "commits"),
        ("Paint buoy 1", "releases"),
        ("Return tickets are sold", "CHANGELOG.md"),
        ("Dogs travel free", "CHANGELOG.md"),
    ]
    assert gaps(document) == ""


def test_a_current_changelog_needs_no_request(github, ferry):
    publish(github, ferry.commit("Write", {"CHANGELOG.md": NOTES}), patches(1))
    assert (len(read().entries), github.requests) == (2, [])


def test_releases_are_kept_apart_by_package(github, ferry):
    tags = ["horn-1.3.0", "deck-1.3.0", "horn-1.2.3", "deck-1.2.3"]
    publish(github, ferry, [{"tag_name": tag, "body": f"- Paint for {tag}"} for tag in tags])
    assert notes(printed(FERRY, "--from", "deck@1.2.3")) == [("1.3.0", "Paint for deck-1.3.0")]


def test_releases_are_paged_without_drafts(github, ferry):
    publish(github, ferry, [{"tag_name": "v2.0.0", "body": "- Sink it", "draft": True}, *patches(250)])
    assert len(read().entries) == 250


def test_paging_stops_once_past_the_range(github, ferry):
    publish(github, ferry, patches(900))
    assert len(printed(FERRY, "--from", "1.0.750")["entries"]) == 149
    assert len(github.asked("/releases")) == 2


def test_a_listing_that_github_cuts_is_a_gap_and_what_came_is_kept(github, ferry):
    publish(github, ferry, patches(250))
    github.last_page = 2
    document = printed(FERRY)
    from_releases = [entry for entry in document["entries"] if entry["source"] == "releases"]
    assert (len(from_releases), "only the newest 200" in gaps(document)) == (200, True)


def test_releases_whose_tags_name_no_version_are_read(github, ferry):
    publish(github, ferry, [{"tag_name": "spring", "name": "Spring", "body": "- Paint the hull"}])
    assert texts(read()) == ["Paint the hull"]


def test_a_release_flagged_as_a_pre_release_is_not_the_default_target(github, ferry):
    releases = [{"tag_name": f"v{n}.0.0", "body": "- Paint it", "prerelease": n == 3} for n in (3, 2, 1)]
    publish(github, ferry, releases)
    assert printed(FERRY, "--from", "1.0.0")["range"]["to"] == "2.0.0"


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ([(429, {"retry-after": 600}, "")], "(in 10 min). Wait, or set GH_TOKEN"),
        ([(403, {"x-ratelimit-remaining": 0, "x-ratelimit-reset": int(time.time())}, "")], "rate limit"),
        ([(403, {}, "You have exceeded a secondary rate limit")], "rate limit"),
        ([(401, {}, "")], "Check GH_TOKEN"),
        ([(503, {}, "")] * 3, "503"),
        ([(200, {}, "<html>")], "not JSON"),
        ([(302, {"Location": "http://[bad"}, "")], "malformed"),
    ],
)
def test_a_refusal_is_a_gap_that_names_its_remedy_and_ends_the_asking(github, ferry, answers, message):
    publish(github, ferry, patches(9))
    github.script = list(answers)
    assert message in " ".join(read().projects[0].gaps)
    assert len(github.requests) == len(answers)


def test_the_last_copy_of_the_releases_is_a_gap_unless_it_was_asked_for(github, ferry):
    publish(github, ferry, patches(3))
    online = read()
    github.stop()
    for view in (read(), read(offline=True)):
        assert texts(view) == texts(online)
        assert "less than a minute old" in view.warnings[0]
    assert (gate(), gate("--offline")) == (1, 0)


def test_the_token_follows_no_redirect_to_another_server(github, ferry, monkeypatch):
    monkeypatch.setenv("GH_TOKEN", "secret-token")
    publish(github, ferry, patches(1))
    other = GitHub()
    other.releases = github.releases
    github.script = [(302, {"Location": f"{other.url}/repos/org/ferry/releases"}, "")]
    found = texts(read())
    other.stop()
    assert found == ["Paint buoy 0"]
    assert [headers["authorization"] for _, headers in github.requests + other.requests] == [
        "Bearer secret-token",
        None,
    ]


@pytest.fixture
def private(github, ferry, monkeypatch):
    """An Enterprise server on loopback, whose git wants the token "own-token"."""
    ferry.commit("Write", {"NEWS": NOTES}, "v1.0.0").commit("Mix red paint", tags="v1.0.1")
    github.releases, github.private = patches(2), (ferry.path.parent.parent, "own-token")
    monkeypatch.delenv("GITHUB_API_URL")
    monkeypatch.setenv("GITHUB_SERVER_URL", github.url)
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "http")
    return ferry


def test_a_token_alone_opens_a_private_repository_and_is_never_stored(github, private, monkeypatch, home):
    private.git("config", "--global", "credential.helper", "store")
    monkeypatch.setenv("GH_ENTERPRISE_TOKEN", "own-token")
    monkeypatch.setenv("GH_TOKEN", "cloud-token")
    assert texts(read()) == ["Paint buoy 1", "Return tickets are sold", "Dogs travel free"]
    assert {headers["authorization"] for path, headers in github.requests if "/api/v3/" in path} == {"Bearer own-token"}
    assert not [path for path in home.rglob("*") if path.is_file() and b"own-token" in path.read_bytes()]


def test_a_wrong_token_is_named(private, monkeypatch):
    monkeypatch.setenv("GH_ENTERPRISE_TOKEN", "old-token")
    with pytest.raises(relnotes.SourceError, match="If it is private, check GH_ENTERPRISE_TOKEN"):
        read()


def test_git_gives_the_token_to_no_mirror(github, private, monkeypatch):
    mirror = GitHub()
    mirror.private = github.private
    private.git("config", "--global", f"url.{mirror.url}/.insteadOf", f"{github.url}/")
    monkeypatch.setenv("GH_ENTERPRISE_TOKEN", "own-token")
    done = run(FERRY)
    mirror.stop()
    assert (done.returncode, {headers["authorization"] for _, headers in mirror.requests}) == (1, {None})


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


def test_a_malformed_token_is_not_echoed(github, ferry, monkeypatch):
    publish(github, ferry, patches(1))
    monkeypatch.setenv("GITHUB_TOKEN", "secret\ntoken")
    done = run(FERRY, "--format", "json")
    assert ("secret" in done.stdout + done.stderr, "malformed" in done.stdout) == (False, True)
