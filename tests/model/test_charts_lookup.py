"""How charts and images are placed in their repositories."""

import base64
import json

import pytest
import yaml

from relnotes.ecosystems.helm.index import ChartIndex, parsed
from relnotes.ecosystems.oci import SOURCE_LABEL
from relnotes.ecosystems.registry import Lookup, UnknownPackageError
from relnotes.ecosystems.table import RECORDS
from relnotes.errors import SourceError
from relnotes.fetching.request import Request
from relnotes.fetching.sharing import one_load
from tests.registries import LoopbackRegistry, bump, flux_release, flux_source
from tests.repositories import Repository, gaps, notes
from tests.support import printed, write

CHARTS, FERRY = "https://github.com/org/charts.git", "https://github.com/org/ferry.git"
LOGIN = base64.b64encode(b"ada:secret").decode()


@pytest.fixture
def registries(monkeypatch):
    """The second is also the proxy, so that no other host is reached."""
    servers = LoopbackRegistry(), LoopbackRegistry()
    monkeypatch.setenv("https_proxy", servers[1].url)
    yield servers
    for server in servers:
        server.stop()


@pytest.fixture
def registry(registries):
    return registries[0]


def index(*sources, versions=("1.1.0", "1.0.0"), app="7"):
    entries = "".join(
        f"  - appVersion: {app}{version[1:]}\n    dependencies:\n    - version: 9.0.0\n"
        f"    sources: {json.dumps(sources)}\n    version: {version}\n"
        for version in versions
    )
    return f"apiVersion: v1\nentries:\n  buoy:\n  - version: 5.0.0\n  ferry:\n{entries}  tug:\n  - version: 6.0.0\n"


def placed(ecosystem, name, address, **options):
    request = Request((), from_version="1.0.0", to_version="1.1.0", locked_registry=address, **options)
    return RECORDS[ecosystem].registry().ask(Lookup(name, request, ())).repositories[0]


def on_github(name, tags, chart=None):
    files = chart and {"chart/Chart.yaml": f"name: {chart}\n"}
    return Repository(name, "github.com").commit("Release", files, tags)


@pytest.mark.parametrize(
    "text",
    [
        index("a"),
        index("a").replace("\n", "\r\n"),
        yaml.safe_dump(yaml.safe_load(index("a")), indent=4),
        json.dumps({"entries": {"ferry": [{"version": one, "sources": ["a"]} for one in ("1.1.0", "1.0.0")]}}),
    ],
)
def test_one_charts_entries_in_an_index(text):
    versions = ChartIndex(text.encode()).versions("ferry")
    assert [(version, parsed(entry)["sources"]) for version, entry in versions.items()] == [
        ("1.1.0", ["a"]),
        ("1.0.0", ["a"]),
    ]


def test_an_index_is_fetched_once_for_all_its_charts(registry):
    registry.pages["/index.yaml"] = index()
    request = Request((), locked_registry=registry.url)
    with one_load():
        assert [RECORDS["helm"].newest(request, name) for name in ("buoy", "ferry")] == ["5.0.0", "1.1.0"]
    assert len(registry.asked) == 1


def test_the_repository_with_the_charts_tag_goes_before_the_applications(registry):
    on_github("ferry", "v1.1.0"), on_github("boats", "ferry-1.1.0", "ferry")
    registry.pages["/index.yaml"] = index(FERRY, "https://github.com/org/boats")
    assert placed("helm", "ferry", registry.url) == "https://github.com/org/boats.git"


def test_a_repository_that_only_publishes_the_chart_does_not_count(registry):
    on_github("charts", "ferry-1.1.0", "tug")
    registry.pages["/index.yaml"] = index(CHARTS, FERRY)
    ferry = on_github("ferry", "v7.1.0", "ferry")
    with pytest.raises(UnknownPackageError, match="hold the chart"):
        placed("helm", "ferry", registry.url)
    ferry.git("tag", "helm-ferry-1.1.0")
    assert placed("helm", "ferry", registry.url) == FERRY


def test_a_plain_tag_counts_only_where_the_chart_is(registry):
    repository = on_github("ferry", "v1.1.0")
    registry.pages["/index.yaml"] = index(FERRY)
    with pytest.raises(UnknownPackageError, match="hold the chart"):
        placed("helm", "ferry", registry.url)
    repository.commit("Add the chart", {"deploy/Chart.yaml": "name: ferry\n"}).git("tag", "--force", "v1.1.0")
    assert placed("helm", "ferry", registry.url) == FERRY


def test_an_address_that_spells_a_repository_needs_the_tag(registry):
    on_github("charts", "ferry-1.1.0 tug-1.0.0", "ferry"), on_github("ferry", "v1.1.0"), on_github("mast", "v2.0.0")
    assert placed("helm", "ferry", "https://org.github.io/charts") == CHARTS
    assert placed("image", "ghcr.io/org/ferry", "ghcr.io/org/ferry:1.1.0-slim") == FERRY
    for arguments in (("helm", "tug", "https://org.github.io/charts"), ("image", "ghcr.io/org/mast", None)):
        with pytest.raises(SourceError, match="Cannot reach"):
            placed(*arguments)


def test_a_registry_is_read_without_a_layer_and_then_offline(registry):
    on_github("charts", "ferry-1.1.0", "ferry")
    registry.push("charts/ferry", "1.1.0", {"version": "1.1.0"}, {SOURCE_LABEL: CHARTS})
    image = registry.push("hull", "v1.1.0-slim", {"config": {"Labels": {SOURCE_LABEL: FERRY}}})
    for offline in (False, True):
        assert placed("helm", "ferry", f"oci://{registry.host}/charts", offline=offline) == CHARTS
        assert placed("image", image, None, offline=offline) == FERRY
        assert bool(registry.asked) != offline
        assert not any("0" * 64 in path for path, _ in registry.asked)
        registry.asked.clear()


def test_the_newest_image_is_of_the_same_variant(registry):
    following = {"Link": '</v2/hull/tags/list?last=2>; rel="next"'}
    registry.pages["/v2/hull/tags/list"] = (200, following, {"tags": ["1.0.0-slim", "2.0.0", "20240101"]})
    registry.pages["/v2/hull/tags/list?last=2"] = {"tags": ["1.10.0-slim", "1.9.0-slim", "3.0.0-rc.1-slim"]}
    request = Request((), locked_registry=f"{registry.host}/hull:1.0.0-slim")
    assert RECORDS["image"].newest(request, f"{registry.host}/hull") == "1.10.0"


def test_a_login_goes_to_its_own_host_alone(registries, home):
    own, other = registries
    write(home / ".docker/config.json", json.dumps({"auths": {f"https://{own.host}/v1/": {"auth": LOGIN}}}))
    for server, name in ((own, "hull"), (other, "hull"), (own, "mast")):
        own.realm = f"{other.url}/token" if name == "mast" else own.realm
        assert placed("image", server.push(name, "1.1.0", {}, {SOURCE_LABEL: FERRY}), None) == FERRY
    assert ("/token", f"Basic {LOGIN}") in own.asked
    assert {authorization for _, authorization in other.asked} == {None, "Bearer ticket"}
    assert not any(b"ticket" in file.read_bytes() for file in (home / "cache").rglob("*") if file.is_file())


def test_a_chart_repositorys_login_does_not_follow_a_redirect(registries, home):
    own, other = registries
    write(
        home / "config/helm/repositories.yaml", f"repositories:\n- url: {own.url}\n  username: ada\n  password: secret"
    )
    own.pages["/index.yaml"] = (302, {"Location": f"{other.url}/index.yaml"}, "")
    other.pages["/index.yaml"] = index()
    assert RECORDS["helm"].newest(Request((), locked_registry=own.url), "ferry") == "1.1.0"
    assert (own.asked, other.asked) == ([("/index.yaml", f"Basic {LOGIN}")], [("/index.yaml", None)])


@pytest.mark.parametrize(
    ("page", "error", "words"),
    [
        ((403, {}, ""), UnknownPackageError, "refuses access"),
        ((200, {"Content-Length": 10**9}, ""), UnknownPackageError, "more than 128 MB"),
        ("<html>Sign in to the network</html>", SourceError, "not the index"),
        ("entries: {}", UnknownPackageError, "does not list it"),
    ],
)
def test_an_index_that_cannot_be_used(registry, page, error, words):
    registry.pages["/index.yaml"] = page
    with pytest.raises(error, match=words):
        placed("helm", "ferry", registry.url)


def test_a_bump_has_the_charts_notes_and_its_applications(registry, github):
    charts, ferry = Repository("charts", "github.com"), Repository("ferry", "github.com")
    for minor, change in enumerate(("Launch the boat", "Add a horn")):
        chart = (
            f"name: ferry\nversion: 1.{minor}.0\nappVersion: v7.{minor}.0\nsources: ['{FERRY}']\n"
            f"annotations:\n  artifacthub.io/changes: |\n    - {change}\n"
        )
        charts.commit("Release", {"charts/ferry/Chart.yaml": chart}, f"ferry-1.{minor}.0")
        log = "## 7.1.0\n\n- Run quietly\n\n" * minor + "## 7.0.0\n\n- Start the engine\n"
        ferry.commit("Release", {"CHANGELOG.md": log}, f"v7.{minor}.0")
    registry.pages["/index.yaml"] = index(FERRY, CHARTS)
    document = printed("--diff", cwd=bump({"a.yaml": flux_release("<1.0.0|1.1.0>") + flux_source(registry.url)}))
    assert (sorted(notes(document)), gaps(document)) == ([("1.1.0", "Add a horn"), ("7.1.0", "Run quietly")], "")
    assert {one["name"]: one["via"] or [] for one in document["projects"]} == {"ferry": [], "org/ferry": ["ferry"]}
    assert notes(printed(f"helm:{registry.url}/ferry", "--from", "1.0.0")) == [("1.1.0", "Add a horn")]


@pytest.mark.parametrize("versions", ["version: 0.0.0\nappVersion: latest", "version: {0}\nappVersion: v{0}"])
def test_a_chart_that_is_released_with_its_application_brings_its_notes(registry, github, versions):
    ferry, log = Repository("ferry", "github.com"), ""
    for version, note in (("1.0.0", "Start the engine"), ("1.1.0", "Run quietly")):
        log = f"## {version}\n\n- {note}\n\n{log}"
        chart = f"name: ferry\n{versions.format(version)}\ndescription: {note}\n"
        ferry.commit("Release", {"CHANGELOG.md": log, "deploy/chart/Chart.yaml": chart}, f"v{version}")
    app = bump({"a.yaml": flux_release("<1.0.0|1.1.0>") + flux_source("https://org.github.io/ferry")})
    entries = printed("--diff", "-q", "quietly", cwd=app)["entries"]
    assert [(one["project"], one["text"]) for one in entries] == [("org/ferry", "Run quietly")]
