"""Advisories, from a loopback server that answers as the OSV API does."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from relnotes.bump.locked import Locked
from relnotes.evidence import advisories, advisory_server
from relnotes.evidence.review import Case, Review
from relnotes.evidence.user_files import UserFiles
from relnotes.fetching.request import Request
from relnotes.projects.project import Identity, Loaded, ProjectNotes
from relnotes.text.note_body import text_and_links
from tests.support import write


class _Osv(BaseHTTPRequestHandler):
    """A page of a batch holds one advisory."""

    def do_POST(self):
        queries = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["queries"]
        self.server.batches.append(queries)
        self.answer({"results": [self.page(query) for query in queries]})

    def page(self, query):
        at, wanted = int(query.get("page_token", 0)), (query["package"]["name"], query["version"])
        found = [one for one in self.server.records if wanted in one["affects"]]
        listed = {"vulns": [{"id": one["id"], "modified": one["modified"]} for one in found[at : at + 1]]}
        return (listed if found else {}) | ({"next_page_token": str(at + 1)} if found[at + 1 :] else {})

    def do_GET(self):
        self.server.fetched.append(self.path)
        self.answer(next(one for one in self.server.records if self.path == f"/v1/vulns/{one['id']}"))

    def answer(self, value):
        status, value = self.server.instead.get(self.command, (200, value))
        self.send_response(status)
        self.send_header("Content-Length", str(len(body := json.dumps(value).encode())))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def osv():
    with ThreadingHTTPServer(("127.0.0.1", 0), _Osv) as server:
        server.records, server.batches, server.fetched, server.instead = [], [], [], {}
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def record(own_id, *versions, **fields):
    affects = [("quill", version) for version in versions]
    return {"id": own_id, "modified": "1", "summary": "Ink leaks", "affects": affects} | fields


def case(name="quill", ecosystem="pypi", start="1.0.0", target="2.0.0", **locked):
    identity, move = Identity(name, ecosystem=ecosystem), Locked(start, target, "major", True, **locked)
    return Case(ProjectNotes(Loaded(name, b"", True, identity, locked=move)), start, target, ())


def found(osv, *cases, **options):
    address = f"http://127.0.0.1:{osv.server_port}/"
    return advisories.find(Review(cases or [case()], UserFiles([]), Request((), **options), address))


def test_fixed_kept_and_new_vulnerabilities_are_told_apart(osv):
    fixes = [{"type": "ECOSYSTEM", "events": [{"fixed": one} for one in ("0.9", "2.10", "2.2")]}]
    osv.records = [
        record("OSV-1", "1.0.0"),
        record("OSV-2", "1.0.0", "2.0.0", affected=[{"package": {"name": "Quill"}, "ranges": fixes}]),
        record("OSV-3", "2.0.0", database_specific={"severity": "HIGH"}),
        record("OSV-4", "2.0.0", withdrawn="2099-01-01T00:00:00Z"),
    ]
    assert [(one.text, one.is_resolved) for one in found(osv)["quill"].findings] == [
        ("This upgrade fixes OSV-1: Ink leaks.", True),
        ("`quill` 2.0.0 is still affected by OSV-2: Ink leaks. Version 2.2 is not.", False),
        ("`quill` 2.0.0 is affected by OSV-3 (high): Ink leaks.", False),
    ]


def test_records_that_share_an_alias_are_one_finding_and_the_worse_counts(osv):
    osv.records = [record("A-1", "1.0.0", aliases=["CVE-2099-7"]), record("B-1", "2.0.0", aliases=["CVE-2099-7"])]
    (finding,) = found(osv)["quill"].findings
    assert (finding.cves, finding.is_resolved) == (("CVE-2099-7", "A-1", "B-1"), False)


def test_a_summary_stays_text(osv):
    osv.records = [record("OSV-1", "1.0.0", summary=(words := "[a](b) <img src=x> *c* __d__"))]
    assert text_and_links(found(osv)["quill"].findings[0].text) == (f"This upgrade fixes OSV-1: {words}.", [])


def test_many_packages_go_in_few_requests(osv, monkeypatch):
    monkeypatch.setattr(advisory_server, "_QUERIES_PER_BATCH", 500)
    outcomes = found(osv, *(case(f"nib-{number}") for number in range(300)))
    assert [len(batch) for batch in osv.batches] == [500, 100]
    assert [outcome.checked for outcome in outcomes.values()] == [1] * 300


def test_a_record_is_fetched_again_only_once_it_is_modified(osv):
    osv.records = [record("OSV-1", "2.0.0")]
    assert found(osv) == found(osv) == found(osv, offline=True)
    assert (len(osv.batches), len(osv.fetched)) == (2, 1)
    osv.records[0] |= {"modified": "2", "withdrawn": "2"}
    assert not found(osv)["quill"].findings


def test_private_names_are_never_sent(osv, monkeypatch):
    write(".npmrc", "@ours:registry=https://private.example/")
    monkeypatch.setenv("GOPRIVATE", "*.corp.example,forge.example/ours")
    monkeypatch.setenv("GITHUB_SERVER_URL", "https://house.example")
    private = [
        case("nib", registry="https://private.example/simple"),
        case("wax", source="https://forge.example/ours/wax.git"),
        case("@ours/pen", "npm"),
        case("git.corp.example/pen", "go"),
        case("forge.example/ours/pen/v2", "go"),
        case("ours/deploy", "actions"),
    ]
    assert not found(osv, *private) and not osv.batches
    public = [case(registry="https://pypi.org/simple"), case("pen", "npm"), case("forge.example/oursin/pen", "go")]
    assert list(found(osv, *private, *public)) == [one.key for one in public]


@pytest.mark.parametrize("answer", [(429, {}), (404, {}), (200, {}), (200, "Sign in"), (200, {"results": [{}]})])
@pytest.mark.parametrize("method", ["POST", "GET"])
def test_a_failed_look_up_is_a_gap_that_cannot_be_accepted(osv, method, answer):
    osv.records, osv.instead = [record("OSV-1", "2.0.0")], {method: answer}
    assert [gap.is_acceptable for gap in found(osv)["quill"].gaps] == [False]


def test_the_last_answer_stands_in_with_a_gap(osv):
    osv.records = [record("OSV-1", "2.0.0")]
    assert "--offline" in found(osv, offline=True)["quill"].gaps[0].text and not osv.batches
    online = found(osv)["quill"]
    osv.instead = {"POST": (429, {})}
    assert found(osv)["quill"].findings == online.findings and found(osv)["quill"].gaps
