"""One file by its URL, against loopback servers."""

import gzip
import socket
import threading
import time
from contextlib import suppress

import pytest
import urllib3

import relnotes
from relnotes.fetching import connections, web
from tests.repositories import Repository
from tests.support import mark, marked, run, texts, write

NOTES = "## 1.0.0\n- Return tickets are sold\n- Dogs travel free\n"
HTML = {"Content-Type": "text/html"}


def read(source, **options):
    return relnotes.view(relnotes.load(source, **options))


@pytest.fixture
def url(github):
    github.files = {"NEWS": NOTES}
    return f"{github.url}/plain/NEWS"


@pytest.mark.parametrize(
    ("charset", "words"),
    [("koi8-r", "Ночь"), ('"Shift_JIS"', "夜行便"), ("ISO-8859-2", "Łódź"), ("utf-16le", "Fähre")],
)
def test_the_declared_charset_is_honoured(github, url, charset, words):
    body = f"## 1.0.0\n- {words}\n".encode(charset.strip('"'))
    github.script = [(200, {"Content-Type": f"text/plain; charset={charset}"}, body)]
    assert texts(read(url)) == texts(read(url, offline=True)) == [words]


@pytest.mark.parametrize("charset", ["no-such-charset", "base64"])
def test_an_unknown_charset_is_ignored(github, url, charset):
    github.script = [(200, {"Content-Type": f"text/plain; charset={charset}"}, "## 1.0.0\n- Fähre\n")]
    assert texts(read(url)) == ["Fähre"]


@pytest.mark.parametrize(
    "answers",
    [
        [(200, {}, "")],
        [(200, {}, " \n")],
        [(200, {"Content-Length": 500}, NOTES[:30])],
        [(200, {"Content-Encoding": "gzip"}, gzip.compress(NOTES.encode(), 0)[:-20])],
        [(200, {}, "404: Not Found")],
        [(200, HTML, "<html>Sign in</html>")],
        [(200, HTML, "<html><title>502 Bad Gateway</title>nginx/1.2</html>")],
        [(503, {}, "")] * 3,
        [(429, {}, "")],
    ],
)
def test_a_bad_answer_is_a_gap_and_never_replaces_the_last_copy(github, url, answers):
    online = read(url)
    github.script = list(answers)
    view = read(url)
    assert texts(view) == texts(read(url, offline=True)) == texts(online)
    assert "Showing the last copy" in view.projects[0].gaps[0]


def test_a_file_that_is_gone_is_an_error_but_its_copy_stays(github, url):
    online = read(url)
    github.files = {}
    with pytest.raises(relnotes.SourceError, match="404"):
        read(url)
    assert texts(read(url, offline=True)) == texts(online)


def test_an_unchanged_file_is_not_sent_again(github, url):
    assert texts(read(url)) == texts(read(url)) == texts(read(url, refresh=True))
    assert github.statuses == [200, 304, 200]


def test_a_file_s_page_on_gitlab_gives_the_file(github):
    github.files = {"ferry/-/raw/main/NEWS": NOTES}
    assert len(read(f"{github.url}/plain/ferry/-/blob/main/NEWS").entries) == 2


def test_a_passing_fault_is_retried(github, url):
    github.script = [(502, {}, "")]
    assert len(read(url).entries) == 2


def test_a_loop_of_redirects_ends(github, url):
    github.refusals = {"NEWS": (302, {"Location": url}, "")}
    with pytest.raises(relnotes.SourceError, match="loop"):
        read(url)


def test_a_silent_server_times_out(monkeypatch):
    monkeypatch.setattr(connections, "_TIMEOUT", urllib3.Timeout(0.1))
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(relnotes.SourceError, match="timed out"):
        read(f"http://127.0.0.1:{silent.getsockname()[1]}/NEWS")


@pytest.mark.parametrize("start", [b"HTTP/1.1 200 OK\r\n\r\n", b"HTTP/1.1 200 OK\r\nX-Endless: "])
def test_a_trickle_ends_at_the_deadline(monkeypatch, start):
    monkeypatch.setattr(connections, "DEADLINE", 0.3)
    over = threading.Event()

    def trickle():
        with suppress(OSError), server.accept()[0] as client:
            client.sendall(start)
            while not over.is_set():
                client.sendall(b"a")
                time.sleep(0.02)

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=trickle, daemon=True).start()
        with pytest.raises(relnotes.SourceError, match="timed out"):
            read(f"http://127.0.0.1:{server.getsockname()[1]}/NEWS")
        over.set()


def test_a_download_beyond_the_limit_is_refused(github, url):
    github.script = [(200, {"Content-Length": 300 << 20}, "x")]
    with pytest.raises(relnotes.SourceError, match="256 MB"):
        read(url)


def test_the_limit_counts_all_downloads_together(github, monkeypatch):
    monkeypatch.setattr(web, "SIZE_LIMIT", len(NOTES) + 9)
    github.files = dict.fromkeys("abc", NOTES)
    with pytest.raises(relnotes.SourceError, match="limit"):
        relnotes.load(*(f"{github.url}/plain/{name}" for name in "abc"))
    assert len(github.requests) == 2


def test_a_proxy_is_used(github, url, monkeypatch):
    monkeypatch.setenv("http_proxy", github.url)
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        behind = f"http://127.0.0.1:{unheard.getsockname()[1]}"
        assert len(read(f"{behind}/plain/NEWS").entries) == 2
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        with pytest.raises(relnotes.SourceError, match="refused"):
            read(f"{behind}/plain/X")


def test_a_password_is_sent_but_never_shown_or_stored(github, url, home):
    done = run(url.replace("://", "://ada:hunter2@") + "?key=hunter2", "--format", "json")
    assert (done.returncode, "hunter2" in done.stdout + done.stderr) == (0, False)
    assert github.requests[0][1]["authorization"] == "Basic YWRhOmh1bnRlcjI="
    assert not [path for path in home.rglob("*") if path.is_file() and b"hunter2" in path.read_bytes()]


def test_marks_follow_a_file_to_its_url(github, url):
    github.files["NEWS"] += "- The last crossing now leaves an hour later\n"
    mark(write("NEWS", github.files["NEWS"]), "Dogs")
    Repository(host="github.com").commit("Start", github.files)
    assert marked(url) == marked("github:org/ferry") == {"Dogs travel free": "done"}


def test_no_proxy_holds_for_an_address_with_a_login(github, url, monkeypatch):
    monkeypatch.setenv("http_proxy", github.url)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    assert len(read(url.replace("://", "://ada:hunter2@")).entries) == 2
    assert github.requests[0][0] == "/plain/NEWS"  # a proxy is sent the whole address


def test_a_login_follows_a_redirect_only_on_its_own_server(github, url):
    github.script = [(302, {"Location": url}, ""), (302, {"Location": url.replace("127.0.0.1", "localhost")}, "")]
    read(url.replace("://", "://ada:hunter2@"))
    assert ["authorization" in headers for _, headers in github.requests] == [True, True, False]


def test_a_socks_proxy_is_used(monkeypatch):
    heard = []

    def proxy():
        with server.accept()[0] as client:
            for reply in (b"\5\2", b"\1\0", b"\5\0\0\1" + bytes(6), f"HTTP/1.0 200 OK\r\n\r\n{NOTES}".encode()):
                heard.append(client.recv(9999))
                client.sendall(reply)

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=proxy, daemon=True).start()
        monkeypatch.setenv("all_proxy", f"socks5h://ada:p%40ss@127.0.0.1:{server.getsockname()[1]}")
        assert len(read(f"http://localhost:{server.getsockname()[1]}/NEWS").entries) == 2
        assert b"p@ss" in heard[1] and b"localhost" in heard[2]
        address = f"http://localhost:{server.getsockname()[1]}/OTHER"
    with pytest.raises(relnotes.SourceError, match="SOCKS proxy"):
        read(address)
