"""From a package's name to its notes, through metadata, fake clients, a loopback index and real repositories."""

import io
import json
import os
import shutil
import tarfile
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from relnotes.ecosystems import clients, memory
from relnotes.fetching import web
from relnotes.fetching.request import Request
from relnotes.fetching.sharing import one_load
from relnotes.sources.gathering import gather
from tests.support import git, printed, write

PAGE = "https://github.com/ink/quill"
METADATA = f"Metadata-Version: 2.1\nName: Quill_Pen\nProject-URL: Source, {PAGE}\n"
MANIFEST = json.dumps({"name": "quill", "repository": {"url": f"git+{PAGE}.git", "directory": "parts/tip"}})
SITE = ".venv/lib/python3.12/site-packages"
ROOT, PART = ["CHANGELOG.md"], ["parts/tip/CHANGELOG.md"]
_OF_CLIENTS = ("YARN_", "BUN_", "PDM_", "PNPM_", "PIP_", "UV_", "NPM_", "CARGO_", "GEM_", "GO", "CONDA_")


@pytest.fixture(scope="module")
def forge(tmp_path_factory):
    forge = tmp_path_factory.mktemp("forge")
    repository = forge / "ink/quill.git"
    write(repository / "CHANGELOG.md", "## 1.1.0\n\n- Added swan feathers\n\n## 1.0.0\n\n- Added goose feathers\n")
    write(repository / "parts/tip/CHANGELOG.md", "## 2.0.0\n\n- Added steel tips\n")
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        git(repository, *arguments)
    (forge / "ink/terraform-provider-quill.git").symlink_to(repository)
    return forge


@pytest.fixture(autouse=True)
def checkout(forge, home, monkeypatch):
    """We are in a checkout, no client is on the PATH, and GitHub's address leads to a folder."""
    Path(".git").mkdir()
    (home / "bin").mkdir()
    for program in ("git", "cat", "env", "sleep", "mkdir", "rmdir"):
        (home / "bin" / program).symlink_to(shutil.which(program))
    for name in [name for name in os.environ if name.upper().startswith(_OF_CLIENTS)]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PATH", str(home / "bin"))
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    lead_to(forge, "https://github.com/")


def lead_to(forge, start):
    write(Path.home() / ".gitconfig", f'[url "{forge.as_uri()}/"]\ninsteadOf = {start}\n')


def gathered(source, **options):
    with one_load():
        return gather(source, Request((source,), **options), lambda label: None)


def files(source, **options):
    found = gathered(source, **options)
    assert not found.gaps
    return [document.name for document in found.documents]


def gap(source, **options):
    (only,) = gathered(source, **options).gaps
    return only


def client(name, output="", errors="", script="", folder=None):
    """A program that notes each call. Returns a function that lists them."""
    log = Path.home() / f"{name}.log"
    lines = [f'echo "$*" >> {log}', script, f"cat <<'END'\n{output}\nEND", f"cat >&2 <<'END'\n{errors}\nEND"]
    program = write((folder or Path.home() / "bin") / name, "\n".join(["#!/bin/sh", *lines, f"exit {bool(errors):d}"]))
    program.chmod(0o755)
    return lambda: log.read_text().splitlines() if log.exists() else []


ORIGIN = json.dumps({"Origin": {"VCS": "git", "URL": PAGE, "Subdir": "parts/tip"}})
CRATE = "~/.cargo/registry/src/index-1f/quill_pen"
ON_DISK = [
    ("pypi:Quill.Pen", {f"{SITE}/quill_pen-1.1.dist-info/METADATA": f"\ufeff{METADATA}"}, ROOT),
    ("pypi:quill-pen", {"venv/Lib/site-packages/Quill_Pen-1.1-py3.12.egg-info/PKG-INFO": METADATA}, ROOT),
    (
        "pypi:tip",
        {
            f"{SITE}/tip-2.0.dist-info/METADATA": f"Project-URL: Source, {PAGE}-before-the-fork",
            f"{SITE}/tip-2.0.dist-info/direct_url.json": json.dumps(
                {"url": PAGE, "vcs_info": {"vcs": "git"}, "subdirectory": "parts/tip"}
            ),
        },
        PART,
    ),
    ("npm:quill", {"node_modules/quill/package.json": MANIFEST}, PART),
    ("npm:quill", {"node_modules/.pnpm/quill@2.0.0/node_modules/quill/package.json": MANIFEST}, PART),
    ("npm:quill", {"node_modules/@ink/desk/node_modules/quill/package.json": MANIFEST}, PART),
    (
        "crate:quill-pen",
        {
            f"{CRATE}-1.9.0/Cargo.toml": f'[package]\nname = "quill_pen"\nrepository = "{PAGE}-before-the-move"',
            f"{CRATE}-1.10.0/Cargo.toml": f'[package]\nname = "quill_pen"\nrepository = "{PAGE}"',
            f"{CRATE}-1.10.0/.cargo_vcs_info.json": '{"path_in_vcs": "parts/tip"}',
        },
        PART,
    ),
    (
        "gem:quill",
        {
            "~/.gem/ruby/3.3.0/specifications/quill-2fa-1.0.gemspec": f's.homepage = "{PAGE}-2fa".freeze',
            "~/.gem/ruby/3.3.0/specifications/quill-1.0.gemspec": (
                f's.metadata = {{ "source_code_uri" => "{PAGE}/tree/v1/parts/tip" }} if s.respond_to? :metadata='
            ),
        },
        PART,
    ),
    ("composer:ink/pen", {"composer.lock": json.dumps({"packages": [{"name": "ink/pen", "homepage": PAGE}]})}, ROOT),
    ("go:go.example/Quill", {"~/go/pkg/mod/cache/download/go.example/!quill/@v/v1.0.0.info": ORIGIN}, PART),
    ("go:github.com/ink/quill/v2", {}, ROOT),
    ("go:github.com/ink/quill/parts/tip/v2", {}, PART),
    ("actions:ink/quill", {}, ROOT),
    ("pre-commit:ink/quill", {}, ROOT),
    ("terraform:ink/quill", {}, ROOT),
]


@pytest.mark.parametrize(("source", "installed", "expected"), ON_DISK)
def test_metadata_on_disk_leads_to_the_notes(source, installed, expected):
    for name, text in installed.items():
        write(Path(name).expanduser(), text)
    assert files(source) == expected


def test_the_command_shows_a_package_from_a_subfolder():
    write(f"{SITE}/quill_pen-1.1.dist-info/METADATA", METADATA)
    Path("src").mkdir()
    view = printed("pypi:quill-pen", "--from", "1.0.0", cwd="src")
    assert [(entry["project"], entry["text"]) for entry in view["entries"]] == [("quill-pen", "Added swan feathers")]


@pytest.mark.parametrize("source", ["github:ink/quill", PAGE, f"{PAGE}.git", "actions:ink/quill"])
def test_config_outranks_the_lockfile_and_keeps_the_import_names(source):
    write(f"{SITE}/quill_pen-1.1.dist-info/METADATA", "Name: quill-pen\n")
    write(f"{SITE}/quill_pen-1.1.dist-info/RECORD", "feather/__init__.py,,\n")
    found = gathered("pypi:quill-pen", package_sources={"pypi:Quill_Pen": source}, locked_source=f"{PAGE}-fork")
    assert (found.repository, found.import_names, found.gaps) == ("ink/quill", ("feather",), [])


def test_config_may_name_a_folder_of_a_repository_or_a_file():
    write("NEWS.md", "## 1.0.0\n\n- Added ink\n")
    assert files("npm:quill", package_sources={"npm:quill": f"{PAGE}/tree/main/parts/tip"}) == PART
    assert files("npm:quill", package_sources={"npm:quill": "NEWS.md"}) == ["NEWS.md"]
    assert gap("npm:a", package_sources={"npm:a": "npm:b", "npm:b": "npm:a"}).is_acceptable


def test_a_lockfiles_address_must_be_https_or_ssh(forge):
    write("node_modules/quill/package.json", MANIFEST)
    assert files("npm:other", locked_source="ssh://git@github.com/ink/quill.git") == ROOT
    found = gathered("npm:quill", locked_source=(forge / "ink/quill.git").as_uri())
    assert not found.documents and "https or ssh" in found.gaps[0].text


def test_a_private_repository_is_fetched_by_ssh(forge):
    lead_to(forge, "git@github.com:")
    assert files("npm:quill", locked_source="git@github.com:ink/quill.git") == ROOT


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [
        ({"name": "quill", "repository": 7, "bugs": [None]}, "its metadata names none"),
        ({"name": "quill", "repository": "http://ada:secret@forge.example/quill"}, "names http://forge.example/quill,"),
        ({"name": "an-alias", "repository": PAGE}, "there is no npm"),
        ("not a table", "there is no npm"),
    ],
)
def test_a_package_without_a_place_has_an_acceptable_gap_with_the_remedy(manifest, cause):
    write("node_modules/quill/package.json", json.dumps(manifest))
    found = gap("npm:quill")
    assert found.is_acceptable and not found.is_failure
    assert cause in found.text and 'config.toml: "npm:quill" = ' in found.text


def test_a_provider_of_a_private_registry_is_not_guessed():
    assert gap("terraform:registry.example/ink/quill").is_acceptable


@pytest.mark.parametrize("source", ["npm:--registry=x", "npm:../quill", "npm:quill@file:x", "npm:", "npm:quill\n"])
def test_a_bad_name_reaches_no_client(source):
    calls = client("npm", MANIFEST)
    assert "names no package" in gap(source).text
    assert gap(source, lockfile_folder=".").is_acceptable
    assert not calls()


PIP_REPORT = json.dumps({"install": [{"metadata": {"project_url": [f"Source, {PAGE}"]}}]})
TO_OPTION = 'for word; do case $word in {}=*) place="${{word#*=}}";; esac; done; '.format
CLIENTS = [
    ("npm:quill", "npm", MANIFEST, "", PART),
    ("crate:quill", "cargo", f"quill #pens\nversion: 1.1.0\nrepository: {PAGE}", "", ROOT),
    ("gem:quill", "gem", f"--- !ruby/object:Gem::Specification\nmetadata:\n  source_code_uri: {PAGE}", "", ROOT),
    ("composer:ink/quill", "composer", json.dumps({"source": {"url": f"{PAGE}.git"}}), "", ROOT),
    ("go:go.example/quill", "go", ORIGIN, "", PART),
    ("pypi:quill", "pip", "", TO_OPTION("--report") + f"echo '{PIP_REPORT}' > $place", ROOT),
    (
        "pypi:quill",
        "uv",
        "",
        TO_OPTION("--target") + f"cd $place; mkdir q.dist-info; echo '{METADATA}' > q.dist-info/METADATA",
        ROOT,
    ),
]


@pytest.mark.parametrize(("source", "program", "output", "script", "expected"), CLIENTS)
def test_a_client_is_asked_once(source, program, output, script, expected):
    calls = client(program, output, script=script)
    assert "--offline" in gap(source, offline=True).text
    assert files(source) == files(source) == files(source, offline=True) == expected
    (call,) = calls()
    assert "--only-binary :all:" in call or not source.startswith("pypi")


def test_an_old_answer_is_renewed_but_stands_in_if_the_client_fails(monkeypatch):
    calls = client("npm", MANIFEST)
    assert files("npm:quill") == files("npm:quill", refresh=True) == PART
    monkeypatch.setattr(memory, "_KEPT_IF_PLACED", 0)
    client("npm", errors="npm error network is down")
    assert files("npm:quill") == PART and len(calls()) == 3


def test_an_unknown_package_is_acceptable_and_remembered():
    calls = client("npm", errors="npm error code E404")
    assert gap("npm:quill") == gap("npm:quill", offline=True)
    assert gap("npm:quill").is_acceptable and len(calls()) == 1


@pytest.mark.parametrize(
    ("source", "program", "errors", "cause"),
    [
        ("npm:quill", "npm", "npm error code E401\nnpm error https://ada:secret@npm.example refused", "refused"),
        ("npm:quill", "npm", "", "not JSON"),
        ("pypi:quill", "pip", "Could not fetch URL u: 503 Error\nERROR: No matching distribution found", "503"),
        ("gem:quill", "gem", "Exception 'FetchError' at f.rb:1 - timed out\nERROR:  No gem matching", "timed out"),
    ],
)
def test_a_client_that_failed_is_a_failure_and_is_asked_again(source, program, errors, cause):
    calls = client(program, "Welcome", errors)
    found = gap(source)
    assert found.is_failure and not found.is_acceptable and cause in found.text and "secret" not in found.text
    assert gap(source) and len(calls()) == 2


def test_a_client_knows_nothing_of_the_checkout(home, monkeypatch):
    own = Path.cwd() / "tools"
    client("npm", script=f"echo > {home}/planted", folder=own)
    (home / "link").symlink_to(own)
    client("npm", MANIFEST, script=f"pwd > {home}/seen; env >> {home}/seen")
    monkeypatch.setenv("PATH", os.pathsep.join(map(str, ["tools", own, home / "link", home / "bin"])))
    monkeypatch.setenv("NODE_OPTIONS", f"--require {own}/hook.js")
    monkeypatch.setenv("npm_lifecycle_event", "review")
    monkeypatch.setenv("npm_config_registry", "from-the-checkouts-npmrc")
    monkeypatch.setenv("NPM_TOKEN", "the-users-own")
    assert files("npm:quill") == PART
    seen = (home / "seen").read_text()
    assert seen.startswith("/\n") and "the-users-own" in seen
    assert str(Path.cwd()) not in seen and "from-the-checkouts" not in seen and not (home / "planted").exists()


def test_only_a_few_clients_run_at_once(home):
    (home / "running").mkdir()
    script = f"cd {home}/running; mkdir $$; set -- *; echo $# >> ../counts; sleep 0.05; rmdir $$"
    client("npm", "{}", script=script)
    with ThreadPoolExecutor(12) as threads:
        list(threads.map(gap, [f"npm:quill-{number}" for number in range(12)]))
    assert max(map(int, (home / "counts").read_text().split())) <= clients.MOST_AT_ONCE


def test_a_client_that_hangs_is_stopped_and_not_started_again(monkeypatch):
    monkeypatch.setattr(clients, "LONGEST_SILENCE", 0.3)
    calls = client("npm", script="sleep 60")
    with one_load():
        found = [gather(source, Request(()), lambda label: None) for source in ("npm:quill", "npm:nib")]
    assert all("timed out" in one.gaps[0].text for one in found) and len(calls()) <= 1


class _Index(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        page = self.server.pages.get(self.path, 404)
        status, headers, page = page if isinstance(page, tuple) else (200, {}, page)
        if self.server.needs_login and not self.headers.get("Authorization"):
            page = 401
        body = b"" if isinstance(page, int) else page.encode() if isinstance(page, str) else page
        self.send_response(page if isinstance(page, int) else status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def index(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), _Index) as server:
        server.asked = []
        server.pages, server.needs_login, server.url = {}, False, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("PIP_INDEX_URL", f"{server.url}/simple")
        yield server
        server.shutdown()


def wheel():
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("feather/__init__.py", "")
        archive.writestr("quill_pen-1.10.dist-info/METADATA", METADATA)
    return data.getvalue()


def source_distribution():
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w:gz") as archive:
        member = tarfile.TarInfo("quill-pen-1.0/PKG-INFO")
        member.size = len(METADATA)
        archive.addfile(member, io.BytesIO(METADATA.encode()))
    return data.getvalue()


LISTING, WHEEL = "/simple/quill-pen/", "/f/quill_pen-1.10-py3-none-any.whl"
JSON_API = {"/pypi/quill-pen/json": json.dumps({"info": {"project_urls": {"Source": PAGE}, "home_page": None}})}


@pytest.mark.parametrize(
    "pages",
    [
        JSON_API,
        {LISTING: f'<a href="../..{WHEEL}#sha256=0" data-core-metadata="true">', f"{WHEEL}.metadata": METADATA},
        {LISTING: json.dumps({"files": [{"url": WHEEL, "core-metadata": True}]}), f"{WHEEL}.metadata": METADATA},
        {LISTING: f'<a href="{WHEEL}"></a><a href="/f/quill_pen-1.9-py3-none-any.whl"></a>', WHEEL: wheel()},
        {LISTING: '<a href="/f/quill-pen-1.0.tar.gz">', "/f/quill-pen-1.0.tar.gz": source_distribution()},
    ],
)
def test_a_named_index_is_read_without_a_client(index, pages):
    index.pages, calls = pages, client("pip")
    assert files("pypi:Quill_Pen") == ROOT and not calls()


def test_an_indexs_login_reaches_its_files(index, monkeypatch):
    index.needs_login, index.pages = True, {LISTING: f'<a href="{index.url}{WHEEL}">', WHEEL: wheel()}
    monkeypatch.setenv("PIP_INDEX_URL", index.url.replace("//", "//ada:secret@") + "/simple/")
    assert gathered("pypi:quill-pen").import_names == ("feather",)


@pytest.mark.parametrize(
    ("name", "text"),
    [("pip/pip.conf", "[global]\nindex-url = {}"), ("uv/uv.toml", '[[index]]\nurl = "{}"\ndefault = true')],
)
def test_the_users_settings_name_the_index_and_the_checkouts_do_not(index, home, monkeypatch, name, text):
    index.pages, settings = JSON_API, text.format(os.environ["PIP_INDEX_URL"])
    monkeypatch.delenv("PIP_INDEX_URL")
    for variable in ("PIP_CONFIG_FILE", "UV_CONFIG_FILE"):
        monkeypatch.setenv(variable, str(write(Path(name).name, settings).resolve()))
    monkeypatch.setattr("relnotes.ecosystems.pypi.settings._MACHINE_FOLDER", home)
    assert "your own settings do not name" in gap("pypi:quill-pen").text
    write(home / "config" / name, settings)
    assert files("pypi:quill-pen") == ROOT


@pytest.mark.parametrize(
    ("pages", "is_acceptable"),
    [
        ({}, True),
        ({LISTING: 403}, False),
        ({LISTING: "<h1>Sign in</h1>"}, False),
        ({LISTING: f'<a href="{WHEEL}">', WHEEL: wheel()[:90]}, False),
    ],
)
def test_only_an_index_that_lacks_the_package_is_acceptable(index, pages, is_acceptable):
    index.pages = pages
    assert gap("pypi:quill-pen").is_acceptable == is_acceptable


def test_pip_gets_its_turn_at_an_index_that_wants_a_login(index):
    index.needs_login = True
    client("pip", script=TO_OPTION("--report") + f"echo '{PIP_REPORT}' > $place")
    assert files("pypi:quill-pen") == ROOT


def test_links_are_relative_to_a_redirected_page(index):
    listing = f'<a href="..{WHEEL}">'
    index.pages = {
        LISTING: (302, {"Location": "/new/quill-pen/"}, ""),
        "/new/quill-pen/": listing,
        f"/new{WHEEL}": wheel(),
    }
    assert files("pypi:quill-pen") == ROOT


def test_an_empty_page_of_an_extra_index_does_not_hide_the_main_one(index, monkeypatch):
    monkeypatch.setenv("PIP_EXTRA_INDEX_URL", f"{index.url}/extra/simple")
    index.pages = {f"/extra{LISTING}": "<h1>Links for quill-pen</h1>", **JSON_API}
    assert files("pypi:quill-pen") == ROOT and f"/extra{LISTING}" in index.asked


PIP_CONF, UV_TOML = "~/config/pip/pip.conf", "~/config/uv/uv.toml"


@pytest.mark.parametrize(
    ("settings", "variables", "locked"),
    [
        ({PIP_CONF: "[global]\nindex-url = OTHER", "~/env/pip.conf": "[global]\nindex_url = OURS"}, {}, None),
        ({PIP_CONF: "[install]\nindex-url = OURS", "~/env/pip.conf": "[global]\nindex-url = OTHER"}, {}, None),
        ({PIP_CONF: "[global]\nextra-index-url = OTHER"}, {"PIP_EXTRA_INDEX_URL": "OURS"}, None),
        ({UV_TOML: 'index-url = "OTHER"\nextra-index-url = ["OURS"]'}, {}, None),
        ({UV_TOML: '[[index]]\nurl = "OTHER"'}, {"UV_INDEX": "house=OURS"}, None),
        ({PIP_CONF: "[global]\nindex-url = OTHER", UV_TOML: 'index-url = "OURS"', "uv.lock": ""}, {}, None),
        ({}, {"UV_INDEX": "OTHER OURS"}, "OURS/"),
        ({}, {"PIP_EXTRA_INDEX_URL": "OTHER", "PIP_INDEX_URL": "OURS"}, "https://pypi.org/simple"),
    ],
)
def test_only_the_index_that_the_client_would_take_is_asked(index, home, monkeypatch, settings, variables, locked):
    def filled(text):
        return text.replace("OURS", f"{index.url}/simple").replace("OTHER", f"{index.url}/other/simple")

    monkeypatch.setattr("relnotes.ecosystems.pypi.settings._MACHINE_FOLDER", home)
    monkeypatch.delenv("PIP_INDEX_URL"), monkeypatch.delenv("PIP_CONFIG_FILE")
    for name, text in settings.items():
        write(Path(name).expanduser(), filled(text))
    for name, value in {"VIRTUAL_ENV": str(home / "env"), **variables}.items():
        monkeypatch.setenv(name, filled(value))
    index.pages = JSON_API
    assert files("pypi:quill-pen", locked_registry=locked and filled(locked)) == ROOT
    assert index.asked == list(JSON_API)


def test_an_index_that_wants_uvs_login_is_not_left_to_pip(index, monkeypatch):
    monkeypatch.setenv("UV_DEFAULT_INDEX", f"house={index.url}/house/simple")
    index.needs_login, calls = True, client("pip")
    assert "401" in gap("pypi:quill-pen").text and not calls()


PRIVATE = "https://private.example/house"
TIED_BY_UV = f'[[tool.uv.index]]\nname = "h"\nurl = "{PRIVATE}"\nexplicit = true\n[tool.uv.sources]\nQuill.index = "h"'


@pytest.mark.parametrize(
    ("source", "program", "settings"),
    [
        *((f"{kind}:quill", program, {}) for kind, program in (("pypi", "pip"), ("crate", "cargo"), ("gem", "gem"))),
        ("npm:quill", "npm", {}),
        ("pypi:quill", "pip", {"pyproject.toml": TIED_BY_UV}),
        ("pypi:quill", "pip", {"pyproject.toml": f'[[tool.pdm.source]]\nurl = "{PRIVATE}"'}),
        ("pypi:quill", "pip", {".venv/pip.conf": f"[global]\nindex-url = {PRIVATE}"}),
        ("npm:@ours/quill", "npm", {".npmrc": f"\ufeff@ours:registry = {PRIVATE}\r\n"}),
        ("npm:@ours/quill", "npm", {".yarnrc.yml": f"npmScopes:\n  ours:\n    npmRegistryServer: {PRIVATE}"}),
        ("npm:@ours/quill", "npm", {"bunfig.toml": f'[install.scopes]\nours = {{ url = "{PRIVATE}" }}'}),
        ("npm:quill", "npm", {".yarnrc": f'registry "{PRIVATE}"'}),
        ("npm:quill", "npm", {"pnpm-workspace.yaml": f"registries:\n  default: {PRIVATE}"}),
        (
            "composer:ink/quill",
            "composer",
            {"composer.json": json.dumps({"repositories": [{"type": "composer", "url": PRIVATE}]})},
        ),
    ],
)
def test_a_registry_that_only_the_checkout_names_keeps_the_name_from_every_client(source, program, settings):
    calls = client(program, MANIFEST)
    for name, text in settings.items():
        write(name, text)
    found = gap(source, locked_registry=None if settings else PRIVATE)
    assert found.is_acceptable and PRIVATE in found.text and not calls()


def test_the_answer_for_a_public_namesake_is_not_reused():
    write(".npmrc", f"@ours:registry={PRIVATE}")
    client("npm", MANIFEST)
    assert files("npm:quill") == files("npm:quill", locked_registry="https://registry.yarnpkg.com") == PART
    assert PRIVATE in gap("npm:quill", locked_registry=PRIVATE).text


@pytest.mark.parametrize(
    ("source", "program", "name", "text", "option"),
    [
        ("npm:@ours/quill", "npm", ".npmrc", f"@ours:registry={PRIVATE}/", "20000 -- @ours/quill"),
        ("npm:@ours/quill", "npm", ".yarnrc.yml", f"npmRegistryServer: {PRIVATE}", f"--@ours:registry={PRIVATE} "),
        ("crate:quill", "cargo", ".cargo/config.toml", f'registries.house.index = "sparse+{PRIVATE}/"', "=house "),
        ("gem:quill", "gem", ".gemrc", f":sources:\n- {PRIVATE}/", f"--clear-sources --source={PRIVATE}/ "),
    ],
)
def test_a_private_registry_of_the_users_own_is_asked(home, source, program, name, text, option):
    write(home / name, text)
    calls = client(program, "{}")
    gathered(source, locked_registry=PRIVATE)
    assert option in calls()[0]


def test_an_action_comes_from_the_public_site_only_if_the_enterprise_server_lacks_it(forge, home, monkeypatch):
    monkeypatch.setenv("GITHUB_SERVER_URL", "https://house.example")
    assert "house.example" in gap("actions:ink/quill").text  # it cannot be reached
    with (home / ".gitconfig").open("a") as settings:
        settings.write(f'[url "{forge.as_uri()}/house/"]\ninsteadOf = https://house.example/\n')
    assert files("actions:ink/quill") == ROOT


def serve_by_https(monkeypatch, index):
    """Send what is meant for https://quill.example to the loopback server."""
    ask = web.Connections.ask
    monkeypatch.setattr(
        web.Connections, "ask", lambda self, url, *rest: ask(self, index.url + url.partition(".example")[2], *rest)
    )


def test_a_changelog_page_is_read_if_no_repository_is_known(index, monkeypatch):
    serve_by_https(monkeypatch, index)
    index.pages = {"/news.html": "<html><h2>1.1.0</h2><ul><li>Added swan feathers</li></ul></html>"}
    write(f"{SITE}/quill-1.1.dist-info/METADATA", "Project-URL: Release notes, https://quill.example/news.html#top\n")
    assert files("pypi:quill") == ["news.html"]


def test_a_go_path_leads_to_a_page_that_names_the_repository(index, forge, monkeypatch):
    serve_by_https(monkeypatch, index)
    tags = [f"quill.example/p git {PAGE}-other", f"quill.example/pen git {PAGE}"]
    index.pages = {"/pen/parts/tip?go-get=1": "".join(f'<meta name="go-import" content="{tag}">' for tag in tags)}
    assert files("go:quill.example/pen/parts/tip") == PART
    index.pages["/pen?go-get=1"] = (404, {}, index.pages["/pen/parts/tip?go-get=1"])  # as on a static site
    assert files("go:quill.example/pen") == ROOT
    assert gap("go:quill.example/absent").is_acceptable
    lead_to(forge, "https://forge.example/")
    assert files("go:forge.example/ink/quill/v2") == ROOT
