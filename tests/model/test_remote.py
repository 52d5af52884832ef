import socket
import threading
import time

import pytest
import urllib3

import relnotes
from relnotes.sources import web
from tests.github import GitHub
from tests.support import mark, marked, printed, run, texts, write

SERIES = {f"CHANGELOG/CHANGELOG-1.{n}.md": f"## 1.{n}.0\n- Note {n}\n" for n in range(1, 5)}
NOTES = "## 1.0.0\n- Return tickets are sold\n- Dogs travel free\n"


def read(source, **options):
    return relnotes.view(relnotes.load(source, **options))


def test_a_folder_is_found_and_only_the_range_is_fetched(github):
    github.files = {**SERIES, "README.md": "# Ferry", "CHANGELOG.md": "See the folder."}
    document = printed("github:org/ferry", "--from", "1.2.0", "--to", "1.3")
    assert (document["project"], [entry["text"] for entry in document["entries"]]) == ("org/ferry", ["Note 3"])
    assert sorted(path[-6:] for path, _ in github.requests if "CHANGELOG-" in path) == ["1.2.md", "1.3.md"]


@pytest.mark.parametrize("target", ["1", "1.x"])
def test_a_major_version_as_the_target_fetches_all_its_series(github, target):
    github.files = {**SERIES, "CHANGELOG/CHANGELOG-1.0.md": NOTES}
    assert len(printed("github:org/ferry", "--from", "1.0.0", "--to", target)["entries"]) == 4


@pytest.mark.parametrize("name", ["CHANGELOG.md", "RELEASE.md"])
def test_a_file_without_releases_gives_way_to_the_releases(github, name):
    github.files = {name: "Tag the commit, then see the releases page."}
    assert texts(read("github:org/ferry")) == ["Tag the commit, then see the releases page."]
    github.releases = [{"tag_name": "v1.0.0", "body": "- Note"}]
    assert texts(read("github:org/ferry")) == ["Note"]


def test_files_are_fetched_at_once_and_not_again(github):
    github.files = SERIES
    together = threading.Barrier(len(SERIES), timeout=20)
    github.before_file = lambda path: together.wait()
    assert len(read("github:org/ferry").entries) == 4
    github.statuses.clear()
    assert len(read("github:org/ferry").entries) == 4
    assert github.statuses == [304, 304]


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


def test_releases_are_paged_and_what_came_is_kept(github):
    github.files = {"README.md": "# Ferry"}
    github.releases = [{"tag_name": f"v1.{n}.0", "body": f"- Note {n}", "draft": n == 250} for n in range(250, 0, -1)]
    assert len(read("github:org/ferry").entries) == 249
    github.last_page = 2
    view = read("github:org/ferry")
    assert (len(view.entries), "Only the newest 200" in view.warnings[0]) == (199, True)


def test_a_release_flagged_as_a_pre_release_is_not_the_default_target(github):
    flagged = {"body": "- Note", "published_at": "2024-01-02T00:00:00Z"}
    github.releases = [flagged | {"tag_name": f"v{n}.0.0", "prerelease": n == 3} for n in (3, 2, 1)]
    assert printed("github:org/ferry", "--from", "1.0.0")["range"]["to"] == "2.0.0"


def test_the_token_goes_to_the_api_alone(github, monkeypatch, home):
    monkeypatch.setenv("GH_TOKEN", "secret-token")
    other = GitHub()
    other.files = {"NEWS": NOTES}
    github.script = [(302, {"Location": f"{other.url}/plain/NEWS"}, "")]
    done = run("https://github.com/org/ferry/blob/main/NEWS", f"{other.url}/plain/NEWS")
    other.stop()
    assert done.returncode == 0
    assert [headers["authorization"] for _, headers in github.requests + other.requests] == [
        "Bearer secret-token",
        None,
        None,
    ]
    assert not [path for path in home.rglob("*") if path.is_file() and b"secret-token" in path.read_bytes()]


def test_a_malformed_token_is_not_echoed(github, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", "secret\ntoken")
    done = run("github:org/ferry")
    assert (done.returncode, "secret" in done.stderr, "malformed" in done.stderr) == (1, False, True)


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ([(429, {"retry-after": 600}, "")], r"until \d\d:\d\d \(in 10 min\).*GITHUB_TOKEN"),
        ([(403, {"x-ratelimit-remaining": 0, "x-ratelimit-reset": int(time.time())}, "")], "rate limit"),
        ([(404, {}, "")] * 2, "private"),
        ([(401, {}, "")], "Check GITHUB_TOKEN"),
        ([(503, {}, "")] * 3, "503"),
        ([(200, {}, "<html>")], "not JSON"),
        ([(302, {"Location": "http://[bad"}, "")], "malformed"),
    ],
)
def test_refusals_name_their_remedy(github, answers, message):
    github.script = list(answers)
    with pytest.raises(relnotes.SourceError, match=message):
        read("github:org/ferry")
    assert len(github.requests) == len(answers)


def test_a_passing_fault_is_retried(github):
    github.files, github.script = {"NEWS": NOTES}, [(502, {}, "")]
    assert len(read(f"{github.url}/plain/NEWS").entries) == 2


def test_a_silent_server_times_out(monkeypatch):
    monkeypatch.setattr(web, "_TIMEOUT", urllib3.Timeout(0.1))
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(relnotes.SourceError, match="timed out"):
        read(f"http://127.0.0.1:{silent.getsockname()[1]}/NEWS")


def test_the_last_copy_serves_when_the_network_is_down(github):
    github.files = SERIES
    with pytest.raises(relnotes.SourceError, match="no copy"):
        read("github:org/ferry", offline=True)
    online = read("github:org/ferry")
    github.stop()
    for view in (read("github:org/ferry"), read("github:org/ferry", offline=True)):
        assert texts(view) == texts(online)
        assert "less than a minute old" in view.warnings[0]


def test_a_sign_in_page_does_not_replace_the_last_copy(github):
    github.files = {"NEWS": NOTES}
    online = read(url := f"{github.url}/plain/NEWS")
    github.script = [(200, {"Content-Type": "text/html"}, "<html>Sign in</html>")]
    assert "is a web page" in read(url).warnings[0]
    assert texts(read(url, offline=True)) == texts(online)


def test_the_limit_counts_all_downloads_together(github, monkeypatch):
    monkeypatch.setattr(web, "SIZE_LIMIT", len(NOTES) + 9)
    github.files = dict.fromkeys("abc", NOTES)
    with pytest.raises(relnotes.SourceError, match="limit"):
        relnotes.load(*(f"{github.url}/plain/{name}" for name in "abc"))
    assert len(github.requests) == 2


def test_a_proxy_is_used(github, monkeypatch):
    github.files = {"NEWS": NOTES}
    monkeypatch.setenv("http_proxy", github.url)
    assert len(read("http://127.0.0.1:9/plain/NEWS").entries) == 2
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with pytest.raises(relnotes.SourceError, match="refused"):
        read("http://127.0.0.1:9/plain/X")


def test_a_download_beyond_the_limit_is_refused(github):
    github.script = [(200, {"Content-Length": 300 << 20}, "x")]
    with pytest.raises(relnotes.SourceError, match="256 MB"):
        read(f"{github.url}/plain/NEWS")


def test_marks_follow_a_file_to_its_url(github):
    github.files = {"NEWS": NOTES}
    mark(write("NEWS", NOTES), "Dogs")
    assert marked(f"{github.url}/plain/NEWS") == marked("github:org/ferry") == {"Dogs travel free": "done"}
