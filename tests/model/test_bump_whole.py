"""Whatever a bump changes is an upgrade or a gap. All files here are invented."""

import json
from pathlib import Path

import pytest

from relnotes.bump.checkout import base_branch, has_lockfiles, locked_version
from relnotes.bump.comparing import read_bump
from relnotes.bump.outdated import read_locked, to_newest
from relnotes.errors import SourceError
from relnotes.loading.bump_jobs import BumpJobs
from relnotes.loading.opening import Diff, Opening
from tests.bumping import commit, gate, publish
from tests.support import git, printed, run, write

PINS = "requirements.txt"
WORKFLOW = ".github/workflows/ci.yml"
INDEX = 'registry = "https://pypi.org/simple"'


@pytest.fixture(autouse=True)
def app(home, monkeypatch):
    Path("app").mkdir()
    monkeypatch.chdir("app")


def changes(before, after):
    commit(".", {"dev-requirements.txt": "wax==1.0", **before})
    for name, text in after.items():
        Path(name).unlink() if text is None else write(name, text)
    return read_bump("HEAD").changes


def steps(before, after):
    return [f"{one.name} {one.old} {one.new}" for one in changes(before, after) if not one.gaps]


def gaps(before, after):
    return "\n".join(gap.text for change in changes(before, after) for gap in change.gaps)


def moved(name, text):
    return ({name: text.replace("<V>", version)} for version in ("1.0.0", "2.0.0"))


def npm_lock(direct, **packages):
    """A package is given as its version and its dependencies. `__` in a name stands for `/node_modules/`."""
    tree = {
        f"node_modules/{name.replace('__', '/node_modules/')}": {
            "version": version,
            "dependencies": dict.fromkeys(needs, "*"),
        }
        for name, (version, *needs) in packages.items()
    }
    tree[""] = {"dependencies": dict.fromkeys(direct, "*")}
    return {"package-lock.json": json.dumps({"lockfileVersion": 3, "packages": tree})}


def uv_lock(version, source=INDEX):
    """The app needs quill, and blotter for development. Both need ink, and blotter needs sand too."""
    needs = {"blotter": '{name = "ink"}, {name = "sand"}', "ink": "", "quill": '{name = "ink"}', "sand": ""}
    text = 'version = 1\n[[package]]\nname = "app"\nsource = {virtual = "."}\ndependencies = [{name = "quill"}]\n'
    text += 'dev-dependencies = {dev = [{name = "blotter"}]}\n'
    for name, own in needs.items():
        place = source if name == "quill" else INDEX
        text += f'[[package]]\nname = "{name}"\nversion = "{version}"\nsource = {{{place}}}\ndependencies = [{own}]\n'
    return {"uv.lock": text}


def workflow(*refs):
    jobs = "".join(f"  job{number}: {{steps: [uses: desk/check@{ref}]}}\n" for number, ref in enumerate(refs))
    return {WORKFLOW: f"jobs:\n{jobs}"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("pom.xml", "<version><V></version>"),
        ("gradle/libs.versions.toml", 'nib = "<V>"'),
        ("App/App.csproj", '<PackageReference Include="Nib" Version="<V>" />'),
        ("mix.exs", '{:nib, "~> <V>"}'),
        ("pubspec.lock", "url: https://v<V>.example"),
        ("flake.nix", 'inputs.nib.url = "github:desk/nib/v<V>";'),
        ("ci/environment-dev.yml", "dependencies:\n  - pip:\n    - git+https://forge.example/desk/nib@v<V>"),
        ("App.xcodeproj/project.pbxproj", "minimumVersion = <V>;"),
        ("vendor/vendor.json", '{"version": "<V>"}'),
        (".nvmrc", "<V>"),
        (".npmrc", "registry=https://v<V>.example"),
        ("bun.lockb", "\0<V>"),
        ("Dockerfile", "FROM scratch\nRUN pip install \\\n  'nib[ink]==<V>'"),
        ("Makefile", "lint:\n\tgo install forge.example/lint@v<V>"),
        (WORKFLOW, "jobs: {a: {steps: [run: cargo install nib --version <V>]}}"),
        (WORKFLOW, "steps:\n- uses: desk/setup@v1\n  with:\n    nib-version: '<V>'"),
        ("Dockerfile", "FROM scratch\nRUN apk add nib=<V>-r0"),
        ("install.sh", "gem install nib -v <V>"),
        ("package.json", '{"scripts": {"lint": "npx nib@<V>"}}'),
        ("Jenkinsfile", "sh 'pip install nib==<V>'"),
        ("report.ipynb", '{"cells": [{"source": ["%pip install nib==<V>"]}]}'),
        ("deps.ts", 'export * from "https://modules.example/nib@<V>/mod.ts";'),
        ("nix/nib.nix", 'rev = "v<V>";'),
        (".gitmodules", "url = https://forge.example/v<V>/nib"),
        ("install.sh", "NIB_VERSION=v<V>"),
        (PINS, "nib~=<V>"),
        (PINS, "https://files.example/nib-<V>.tar.gz"),
        ("package.json", '{"overrides": {"wick": {"nib": "<V>"}}}'),
        ("pyproject.toml", '[tool.uv.sources]\nnib = {git = "https://forge.example/nib", tag = "v<V>"}'),
        ("Cargo.toml", '[patch.crates-io]\nnib = {git = "https://forge.example/nib", tag = "v<V>"}'),
        ("go.mod", "module app\ntoolchain go<V>"),
    ],
)
def test_a_change_that_is_not_read_is_a_gap_of_its_file(name, text):
    (change,) = changes(*moved(name, text))
    assert (change.name, len(change.gaps)) == (name, 1)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("App/App.csproj", "<AssemblyTitle>App <V></AssemblyTitle>"),
        ("package.json", '{"version": "<V>", "dependencies": {"nib": "^1"}}'),
        (".npmrc", "//registry.example/:_authToken=<V>"),
        ("build.sh", "pip install nib==3.0\necho app@<V>"),
        ("notes.txt", "We once had\nnib==<V>\n"),
        ("main.py", "print('nib==<V>')"),
        ("vendor/nib/pom.xml", "<version><V></version>"),
        (PINS, "# for <V>\nnib>=1"),
    ],
)
def test_other_changes_are_no_bump(name, text):
    assert changes(*moved(name, text)) == []


def test_a_gap_shows_no_password():
    assert "secret" not in gaps(*moved(PINS, "nib @ https://me:secret@files.example/nib-<V>.zip"))


def test_accepting_a_gap_covers_no_later_change():
    (first,) = changes(*moved("pom.xml", "<V>"))
    (second,) = changes({}, {"pom.xml": "3.0.0"})
    assert first.gaps[0].cause != second.gaps[0].cause


@pytest.mark.parametrize(
    ("wish", "has_gap"),
    [("^2.1", False), ("^1 || ^2", False), (">=1 <3", False), ("^3", True), ("^1", True), ("github:fork/nib", True)],
)
def test_a_range_that_its_lockfile_has_not_followed(wish, has_gap):
    before, after = ({"package.json": json.dumps({"dependencies": {"nib": one}})} for one in ("^2", wish))
    assert bool(gaps(before | npm_lock(["nib"], nib=["2.1.0"]), after)) == has_gap


def test_a_package_that_is_still_needed_is_not_removed():
    before = npm_lock(["nib", "wick"], nib=["1.0.0"], wick=["1.0.0"])
    assert "still needed: nib 1.0.0" in gaps(before, npm_lock(["nib", "wick"], wick=["1.0.0"]))


def test_a_deleted_lockfile_is_a_gap_while_its_manifest_stays():
    before = npm_lock(["nib"], nib=["1.0.0"]) | {"package.json": '{"dependencies": {"nib": "^1"}}'}
    assert "still needed: nib 1.0.0" in gaps(before, {"package-lock.json": None})


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({PINS: "-r a/base.txt", "a/base.txt": "-c pins", "a/pins": "nib==1.0"}, {"a/pins": "nib==2.0"}),
        ({PINS: "-r old.txt", "old.txt": "nib==1.0", "new.txt": "nib==2.0"}, {PINS: "-r new.txt"}),
        tuple({"third_party/requirements.txt": f"nib=={one}"} for one in ("1.0", "2.0")),
        ({PINS: "nib==1.0"}, {PINS: 'nib==1.0; python_version<"3.10"\nnib==2.0; python_version>="3.10"'}),
        tuple({"tox.ini": f"deps =\n  a: nib==1.0\n  b: nib=={one}\n  c: nib==2.0"} for one in ("1.0", "2.0")),
    ],
    ids=["included", "another is included", "in a vendored folder", "for some Pythons", "in one environment"],
)
def test_pins_that_are_easily_missed(before, after):
    assert steps(before, after) == ["nib 1.0 2.0"]


def test_a_link_is_read_as_its_target():
    Path(PINS).symlink_to("pins")
    assert steps({"pins": "nib==1.0"}, {"pins": "nib==2.0"}) == ["nib 1.0 2.0"]


def test_a_link_leads_to_nothing_outside_the_repository():
    write("../outside/inner/x", "")
    write("../outside/pins", "secret==1.0")
    commit(".", {"pins": "nib==1.0", "uv.lock": "version = 1"})
    Path("away").symlink_to("../outside/inner")
    Path(PINS).symlink_to("away/../pins")
    assert [one.name for one in read_bump("HEAD").changes] == ["nib"]


def test_jobs_move_one_at_a_time():
    assert steps(workflow("v3", "v3", "v4"), workflow("v3", "v4", "v4")) == ["desk/check 3 4"]


def test_a_package_moves_for_one_dependent():
    stay = {"desk": ["1.0.0", "nib"], "easel": ["1.0.0", "nib"], "nib": ["1.0.0"]}
    before, after = npm_lock(["desk", "easel"], **stay), npm_lock(["desk", "easel"], **stay, desk__nib=["2.0.0"])
    (change,) = changes(before, after)
    assert (change.old, change.new, change.via) == ("1.0.0", "2.0.0", ("desk",))


def test_a_new_dependent_moves_nobody():
    after = npm_lock(["desk", "nib"], nib=["1.0.0"], desk=["1.0.0", "nib"], desk__nib=["2.0.0"])
    assert steps(npm_lock(["nib"], nib=["1.0.0"]), after) == ["desk None 1.0.0", "nib None 2.0.0"]


def test_a_replaced_module_that_is_not_required():
    before, after = moved("go.mod", "module app\nreplace x.example/nib => x.example/nib v<V>")
    assert steps(before, after) == ["x.example/nib 1.0.0 2.0.0"]


def test_a_move_concerns_the_code_under_the_lockfiles_that_make_it():
    def locks(version, *folders):
        return {
            f"{folder}/{name}": text for folder in folders for name, text in npm_lock(["nib"], nib=[version]).items()
        }

    changes(locks("1.0.0", ".", "tools", "tools/site"), locks("2.0.0", ".", "tools/site"))
    (job,) = BumpJobs(Opening(diff=Diff()), print).packages()
    paths = ("src/a.js", "tools/a.js", "tools/site/a.js", "tools2/a.js")
    assert [job.locked.moves_for(str(Path(path).resolve())) for path in paths] == [True, False, True, True]


def test_dev_and_via():
    assert {one.name: (one.is_dev, one.via) for one in changes(uv_lock("1.0"), uv_lock("2.0"))} == {
        "quill": (False, ()),
        "blotter": (True, ()),
        "ink": (False, ("blotter", "quill")),
        "sand": (True, ("blotter",)),
    }


@pytest.mark.parametrize(
    "source", ['registry = "https://other.example"', 'git = "https://other.example/quill#3b4bc03"']
)
def test_a_changed_source_is_a_gap_that_names_both(source):
    text = gaps(uv_lock("1.0"), uv_lock("1.0", source))
    assert "https://other.example" in text
    assert "in place of https://pypi.org/simple" in text


@pytest.mark.parametrize(
    ("place", "has_gap"),
    [
        ("api.github.com/repos/Desk/Ink", False),
        ("api.github.com/repos/fork/ink", True),
        ("files.example/desk/ink", True),
    ],
)
def test_an_archive_from_elsewhere_than_its_repository(place, has_gap):
    def lock(address):
        source = {"type": "git", "url": "https://github.com/desk/ink.git"}
        package = {
            "name": "desk/ink",
            "version": "1.0.0",
            "source": source,
            "dist": {"url": f"https://{address}/zipball"},
        }
        return {"composer.lock": json.dumps({"packages": [package]})}

    assert bool(gaps(lock("api.github.com/repos/desk/ink"), lock(place))) == has_gap


def test_a_new_commit_under_one_version_has_the_notes_between():
    publish("quill", "- Ink dries faster.")
    folder = Path("../quill").resolve()
    commits = []
    for note in ("Nibs are sharper.", "Pens are lighter.", "Pots are deeper."):
        commit(folder, {"CHANGELOG.md": f"## Unreleased\n\n- {note}\n\n{(folder / 'CHANGELOG.md').read_text()}"})
        commits.append((folder / ".git" / (folder / ".git/HEAD").read_text().split()[1]).read_text().strip())
    changes(*(uv_lock("2.0.0", f'git = "https://forge.example/quill#{one}"') for one in commits[:2]))
    assert [entry["text"] for entry in printed("--diff")["entries"]] == ["Pens are lighter."]


def test_an_unread_file_holds_the_gate():
    changes(*moved("pom.xml", "<V>"))
    (project,) = printed("--diff")["projects"]
    assert (project["name"], project["ecosystem"], len(project["gaps"]), gate()) == ("pom.xml", None, 1, 1)


def test_outdated_is_the_bump_to_the_newest_release():
    publish("quill", "- Ink dries faster.", also=["blotter", "ink"])
    commit(".", {PINS: "quill==1.0.0\nblotter==2.0.0\nink==1.0.0  # via quill\nnib>=1\n", "pom.xml": "<project/>"})
    ahead = printed("--outdated")
    rows = {one["name"]: (one["from"], one["to"], len(one["gaps"])) for one in ahead["projects"]}
    assert rows == {"quill": ("1.0.0", "2.0.0", 0), PINS: (None, None, 1), "pom.xml": (None, None, 1)}
    write(PINS, Path(PINS).read_text().replace("quill==1", "quill==2"))
    assert [one["id"] for one in printed("--diff")["entries"]] == [one["id"] for one in ahead["entries"]] != []


@pytest.mark.parametrize(
    ("name", "text", "newest", "expected"),
    [
        (PINS, "nib==2024.1.9", "2024.02.06", "nib 2024.2.6"),
        ("go.mod", "module app\nrequire x.example/nib/v2 v2.0.0", "3.1.0", "x.example/nib/v3 3.1.0"),
        (
            "go.mod",
            "module app\nrequire x.example/nib v2.0.0+incompatible",
            "3.1.0",
            "x.example/nib 3.1.0+incompatible",
        ),
        (WORKFLOW, "uses: desk/check@v4", "5.1.0", "desk/check 5"),
        (WORKFLOW, "uses: desk/check@v4", "4.1.0", None),
    ],
)
def test_the_newest_release_is_spelled_as_the_bump_will_spell_it(name, text, newest, expected):
    commit(".", {name: text})
    change = to_newest(*read_locked(()).changes, newest)
    assert (change and f"{change.name} {change.new}") == expected


def test_a_package_whose_newest_release_is_unknown_is_not_up_to_date():
    commit(".", {PINS: "quill==1.0.0"})
    (project,) = printed("--outdated", "--offline")["projects"]
    assert "The newest release of quill is not known" in project["gaps"][0]


def test_what_a_checkout_offers():
    assert (has_lockfiles(), base_branch(), locked_version("pypi", "quill")) == (False, None, None)
    commit(".", uv_lock("1.0"))
    git(".", "branch", "-M", "main")
    assert (has_lockfiles(), base_branch(), locked_version("pypi", "Quill")) == (True, None, "1.0")
    git(".", "switch", "-c", "bump")
    commit(".", uv_lock("2.0"))
    done = run("--diff")
    assert "try --diff main" in done.stdout + done.stderr


def script(*lines):
    return "".join(f"# {line}\n" for line in ("/// script", *lines, "///")) + "import nib\n"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("tools/report.py", script("dependencies = [", '  "nib==<V>",', "]")),
        ("bin/report", "#!/usr/bin/env -S uv run\r\n" + script('dependencies = ["nib==<V>"]').replace("\n", "\r\n")),
        ("tox.ini", "[testenv]\ndeps = nib==<V>"),
        ("noxfile.py", 'session.install("nib==<V>")'),
        ("deps/prod.txt", "# Pins\nwick>=1\n\nnib[ink]==<V>\n"),
    ],
)
def test_pins_that_the_lockfile_beside_them_does_not_decide(name, text):
    before, after = moved(name, text)
    assert steps(before | uv_lock("1.0"), after) == ["nib 1.0.0 2.0.0"]
    assert "nib" in [one.name for one in read_locked(()).changes]


@pytest.mark.parametrize(
    "lines",
    [
        ['dependencies = ["nib>=<V>"]'],
        ['dependencies = ["nib"]', "[tool.uv.sources]", 'nib = {git = "https://forge.example/nib", tag = "v<V>"}'],
    ],
    ids=["a range", "a source"],
)
def test_a_script_whose_packages_cannot_be_looked_up_is_a_gap(lines):
    (change,) = changes(*moved("report.py", script(*lines)))
    assert (change.name, len(change.gaps)) == ("report.py", 1)


def forks(layout, *markers):
    versions = zip(("1.0", "2.0"), markers, strict=True)
    name, start, package = {
        "requirements": (PINS, "", "nib=={} ; {} \\\n  --hash=sha256:00\n"),
        "uv": ("uv.lock", "version = 1\n", '[[package]]\nname = "nib"\nversion = "{}"\nresolution-markers = ["{}"]\n'),
        "poetry": ("poetry.lock", "[metadata]\n", '[[package]]\nname = "nib"\nversion = "{}"\nmarkers = "{}"\n'),
        "pdm": ("pdm.lock", "[metadata]\n", '[[package]]\nname = "nib"\nversion = "{}"\nmarker = "{}"\n'),
        "pylock": (
            "pylock.toml",
            'lock-version = "1"\n',
            '[[packages]]\nname = "nib"\nversion = "{}"\nmarker = "{}"\n',
        ),
    }[layout]
    return {name: start + "".join(package.format(*one) for one in versions)}


def split_at(python):
    return f"python_full_version < '{python}'", f"python_full_version >= '{python}'"


@pytest.mark.parametrize("layout", ["requirements", "uv", "poetry", "pdm", "pylock"])
def test_a_python_moves_to_a_version_that_was_locked_for_others(layout):
    assert steps(forks(layout, *split_at("3.11")), forks(layout, *split_at("3.10"))) == ["nib 1.0 2.0"]


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (split_at("3.11.2"), split_at("3.11.4"), ["nib 2.0 1.0"]),
        (split_at("3.10"), ("python_version <= '3.9'", "python_version > '3.9'"), []),
        (
            ("platform_system == 'Windows'", "platform_system != 'Windows'"),
            ("sys_platform == 'win32'", "sys_platform != 'win32'"),
            [],
        ),
        (
            ("sys_platform != 'linux'", "sys_platform == 'linux'"),
            ("sys_platform == 'win32'", "sys_platform != 'win32'"),
            ["nib 1.0 2.0"],
        ),
        (("os_name == 'nt'",) * 2, ("os_name != 'posix'",) * 2, []),
    ],
)
def test_markers_are_compared_by_what_they_mean(before, after, expected):
    assert steps(forks("uv", *before), forks("uv", *after)) == expected


def test_one_of_several_conflicting_groups_moves():
    text = 'version = 1\n[[package]]\nname = "app"\nsource = {virtual = "."}\n[package.dev-dependencies]\n'
    for group, version in (("a", "1.0.0"), ("b", "<V>"), ("c", "2.0.0")):
        text += f'{group} = [{{name = "nib", version = "{version}"}}]\n'
    text += "".join(f'[[package]]\nname = "nib"\nversion = "{version}"\n' for version in ("1.0.0", "2.0.0"))
    assert steps(*moved("uv.lock", text)) == ["nib 1.0.0 2.0.0"]


UV_WHEELS = 'version = 1\n[[package]]\nname = "nib"\nversion = "1.0"\nwheels = [\n{}]\n'
WHEEL = '    {{ url = "https://files.example/{0}/nib-1.0-{1}-none-any.whl", hash = "sha256:{0}" }},\n'.format


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("uv.lock", UV_WHEELS.format(WHEEL("00", "py2") + WHEEL("<H>", "py3"))),
        (PINS, "nib==1.0 ; os_name == 'nt' \\\n    --hash=sha256:<H>\n"),
        (
            "package-lock.json",
            '{"packages": {"node_modules/nib": {\n"version": "1.0.0",\n"integrity": "sha512-<H>"}}}',
        ),
        ("pnpm-lock.yaml", "lockfileVersion: 9\npackages:\n  nib@1.0.0:\n    resolution: {integrity: sha512-<H>}\n"),
        ("yarn.lock", '\nnib@^1:\n  version "1.0.0"\n  resolved "https://r.example/nib.tgz"\n  integrity sha512-<H>\n'),
        ("bun.lock", '{"lockfileVersion": 1, "packages": {"nib": ["nib@1.0.0", "", {}, "sha512-<H>"]}}'),
        ("Cargo.lock", '[[package]]\nname = "nib"\nversion = "1.0.0"\nsource = "registry+x"\nchecksum = "<H>"\n'),
        ("Gemfile.lock", "DEPENDENCIES\n\nCHECKSUMS\n  nib (1.0.0) sha256=<H>\n"),
    ],
)
def test_another_checksum_under_one_version_is_a_gap(name, text):
    assert "another checksum for the same version of nib" in gaps(
        *({name: text.replace("<H>", one)} for one in ("aa", "bb"))
    )


def test_wheels_that_come_and_go_are_no_change():
    assert changes(*({"uv.lock": UV_WHEELS.format(WHEEL(*one))} for one in (("aa", "py2"), ("bb", "py3")))) == []


def test_a_submodule_counts_whether_it_is_staged_or_checked_out():
    commit("rope", {"a": "1"})
    commit(".", {PINS: "nib==1.0"})
    commit("rope", {"a": "2"})
    assert [one.name for one in read_bump("HEAD").changes] == ["rope"]
    git(".", "add", "rope")
    git("rope", "checkout", "HEAD~1")
    assert [one.name for one in read_bump("HEAD").changes] == ["rope"]


def test_another_package_at_the_same_version_does_not_hide_an_install_command():
    before, after = moved("setup.sh", "pip install nib==<V> wick==<V>")
    text = gaps(before | {PINS: "wick==1.0.0"}, after | {PINS: "wick==2.0.0"})
    assert ("nib goes" in text, "wick goes" in text) == (True, False)


def test_a_crate_outside_the_workspace_is_not_locked_by_it():
    before, after = moved("fuzz/Cargo.toml", '[dependencies]\nnib = "<V>"')
    assert "nib goes from" in gaps(before | {"Cargo.lock": '[[package]]\nname = "app"\nversion = "1.0.0"'}, after)


PRIVATE = "https://private.example/simple"


@pytest.mark.parametrize(
    ("name", "text", "registry"),
    [
        ("requirements.in", f"-i {PRIVATE}\nnib==<V>", PRIVATE),
        (PINS, f"--extra-index-url {PRIVATE}?token=1\nnib==<V>", f"https://pypi.org/simple {PRIVATE}"),
        (PINS, "--no-index\n--find-links wheels\nnib==<V>", "file:wheels"),
        ("Pipfile", f'[[source]]\nurl = "{PRIVATE}"\n[packages]\nnib = "==<V>"', PRIVATE),
        ("tox.ini", f"setenv = PIP_INDEX_URL={PRIVATE}\ndeps=nib==<V>", PRIVATE),
        ("report.py", script('dependencies = ["nib==<V>"]', "[[tool.uv.index]]", f'url = "{PRIVATE}"'), PRIVATE),
        ("Gemfile", f'source "{PRIVATE}"\ngem "nib", "<V>"', PRIVATE),
    ],
)
def test_a_pin_keeps_the_registries_that_its_file_names(name, text, registry):
    assert [one.locked_registry for one in changes(*moved(name, text))] == [registry]


def test_another_build_of_one_version_is_a_gap():
    assert "another build" in gaps({PINS: "nib==1.0+cpu"}, {PINS: "nib==1.0+gpu"})


def test_a_package_that_moves_to_another_project_is_an_upgrade():
    before = {PINS: "nib==1.0\nwick==1.0", f"api/{PINS}": "ink==1.0"}
    assert steps(before, {PINS: "wick==1.0", f"api/{PINS}": "ink==1.0\nnib==2.0"}) == ["nib 1.0 2.0"]


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        (PINS, "nib==1.0.0", "-e ./copies/nib"),
        ("package.json", '{"dependencies": {"nib": "1.0.0"}}', '{"dependencies": {"nib": "file:../nib"}}'),
        ("Cargo.toml", '[dependencies]\nnib = "=1.0.0"', '[dependencies]\nnib = {path = "../nib"}'),
    ],
)
def test_a_package_that_gives_way_to_a_folder_is_not_removed(name, before, after):
    assert "still needed: nib 1.0.0" in gaps({name: before}, {name: after})


def test_a_lockfile_that_lacks_a_package_does_not_keep_its_code_from_the_move():
    changes(uv_lock("1.0") | {f"deploy/{PINS}": "nib==1.0"}, {f"deploy/{PINS}": "nib==2.0"})
    (job,) = BumpJobs(Opening(diff=Diff()), print).packages()
    assert job.locked.moves_for(str(Path("src/app.py").resolve()))


def test_a_script_that_a_partial_clone_lacks_is_not_passed_over():
    for files in moved("report.py", script('dependencies = ["nib==<V>"]')):
        commit(".", files | {PINS: "wick==1.0"})
    git(".", "config", "uploadpack.allowFilter", "true")
    commit(".", {"report.py": ""})
    git(".", "clone", "--filter=blob:none", Path.cwd().as_uri(), "../partial")
    with pytest.raises(SourceError, match="If the clone is partial"):
        read_bump("HEAD~2..HEAD~1", ["../partial"])
