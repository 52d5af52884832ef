"""What each format pins. All lockfiles here are invented."""

import json
import re
from textwrap import dedent

import pytest

from relnotes.bump.comparing import read_bump
from relnotes.ecosystems.beside import FixedFiles
from relnotes.ecosystems.formats import FORMATS, dependency_file_at, lockfile_at, read_file
from relnotes.errors import SourceError
from tests.bumping import commit
from tests.support import write

HASH = "3b4bc031619cde2e0a9f3c4441ac7cc8227245a4"
INK = "https://forge.example/desk/ink"
WORKFLOW = ".github/workflows/ci.yml"

PYPROJECT = """
    [project]
    dependencies = ["Quill_Pen[nibs]>=1; os_name != 'nt'"]
    [dependency-groups]
    dev = [{include-group = "other"}, "ink"]
"""
PYTHON = {("quill-pen", "1.2.0", True, None), ("nib", "0.3", False, None), ("ink", "2.0", True, INK)}
PACKAGE_JSON = json.dumps(
    {"dependencies": {"@lamps/wick": "^3", "old-oil": "npm:oil@^1"}, "devDependencies": {"ink": f"git+{INK}"}}
)
NODE = {
    ("@lamps/wick", "3.1.0", True, None),
    ("@lamps/wick", "2.0.0", False, None),
    ("oil", "1.0.0", True, None),
    ("ink", "2.0.0", True, INK),
}

# The path, the text, the manifest, and the pins.
SAMPLES = {
    "uv": (
        "uv.lock",
        f"""
        version = 1
        revision = 3
        [[package]]
        name = "app"
        source = {{ editable = "." }}
        dependencies = [{{ name = "quill-pen", version = "1.2.0" }}, {{ name = "member" }}]
        [package.dev-dependencies]
        dev = [{{ name = "ink" }}]
        [[package]]
        name = "ink"
        version = "2.0"
        source = {{ git = "{INK}?tag=v2#{HASH}" }}
        [[package]]
        name = "member"
        version = "0.1"
        source = {{ directory = "member" }}
        [[package]]
        name = "nib"
        version = "0.3"
        source = {{ registry = "https://registry.example/simple" }}
        wheels = [
            {{ url = "https://registry.example/nib.whl", hash = "sha256:00" }},
        ]
        [[package]]
        name = "quill-pen"
        version = "1.0.0"
        [[package]]
        name = "quill-pen"
        version = "1.2.0"
        dependencies = [{{ name = "nib" }}]
        """,
        None,
        {*PYTHON, ("quill-pen", "1.0.0", False, None)},
    ),
    "poetry": (
        "poetry.lock",
        f"""
        [[package]]
        name = "Quill.Pen"
        version = "1.2.0"
        [[package]]
        name = "nib"
        version = "0.3"
        [[package]]
        name = "ink"
        version = "2.0"
        source = {{ type = "git", url = "{INK}" }}
        [[package]]
        name = "member"
        version = "0.1"
        source = {{ type = "directory", url = "member" }}
        [metadata]
        lock-version = "2.1"
        """,
        '[tool.poetry.dependencies]\nquill-pen = "*"\n[tool.poetry.group.dev.dependencies]\nink = { git = "x" }',
        PYTHON,
    ),
    "pdm": (
        "pdm.lock",
        f"""
        [metadata]
        lock_version = "4.5.0"
        [[package]]
        name = "ink"
        version = "2.0"
        git = "{INK}"
        revision = "{HASH}"
        [[package]]
        name = "nib"
        version = "0.3"
        [[package]]
        name = "Quill_Pen"
        version = "1.2.0"
        extras = ["nibs"]
        dependencies = ["nib>=0.1", "quill-pen==1.2.0"]
        """,
        PYPROJECT,
        PYTHON,
    ),
    "pylock": (
        "pylock.dev.toml",
        f"""
        lock-version = "1.0"
        packages = [
          {{ name = "quill-pen", version = "1.2.0" }},
          {{ name = "nib", version = "0.3" }},
          {{ name = "ink", version = "2.0", vcs = {{ type = "git", url = "{INK}" }} }},
          {{ name = "app", directory = {{ path = "." }} }},
        ]
        """,
        PYPROJECT,
        PYTHON,
    ),
    "pipfile": (
        "Pipfile.lock",
        {
            "_meta": {"pipfile-spec": 6},
            "default": {"quill_pen": {"version": "==1.2.0"}, "nib": {"version": "==0.3"}, "app": {"path": "."}},
            "docs": {"ink": {"git": INK, "ref": "v2.0"}},
        },
        '[[source]]\nname = "nib"\n[packages.quill-pen]\nversion = "*"\n[docs]\nink = "*"',
        PYTHON,
    ),
    "compiled requirements": (
        "requirements/dev.txt",
        f"""
        --index-url https://registry.example/simple
        -r base.txt
        -e .[all]
        ink @ git+{INK}@v2.0
            # via app (pyproject.toml)
        nib==0.3 ; python_version == "3.9" \\
            --hash=sha256:00 \\
            --hash=sha256:01
            # via
            #   -c base.txt
            #   quill-pen
        Quill_Pen[nibs] == 1.2.0  # via nib, -r dev.in
        """,
        None,
        PYTHON,
    ),
    "exported requirements": (
        "requirements.txt",
        "#    uv export\nnib==0.3\n    # via quill\nquill==1.2\n    # via app\n",
        None,
        {("nib", "0.3", False, None), ("quill", "1.2", True, None)},
    ),
    "typed requirements": (
        "dev-requirements.txt",
        f"""
        # old==1.0
        loose>=1; python_version == "3.9"
        wild==1.*
        nib>=0.1,===0.3
        -e git+https://me:secret@forge.example/desk/ink@{HASH}#egg=ink&subdirectory=py
        """,
        None,
        {("nib", "0.3", None, None), ("ink", "commit 3b4bc03", None, f"{INK}#subdirectory=py")},
    ),
    "package-lock 1": (
        "package-lock.json",
        {
            "lockfileVersion": 1,
            "dependencies": {
                "@lamps/wick": {"version": "3.1.0"},
                "old-oil": {"version": "npm:oil@1.0.0", "dependencies": {"@lamps/wick": {"version": "2.0.0"}}},
                "ink": {"version": f"git+{INK}#v2.0.0"},
                "member": {"version": "file:member"},
            },
        },
        PACKAGE_JSON,
        NODE,
    ),
    "package-lock 3": (
        "package-lock.json",
        {
            "lockfileVersion": 3,
            "packages": {
                "": {"dependencies": {"@lamps/wick": "^3"}},
                "apps/member": {"version": "0.1.0", "devDependencies": {"old-oil": "npm:oil@^1", "ink": "*"}},
                "apps/member/node_modules/old-oil": {"name": "oil", "version": "1.0.0"},
                "node_modules/member": {"link": True, "resolved": "apps/member"},
                "node_modules/@lamps/wick": {"version": "3.1.0", "resolved": "https://registry.example/wick.tgz"},
                "node_modules/ink": {"version": "2.0.0", "resolved": f"git+{INK}#{HASH}"},
                "node_modules/ink/node_modules/@lamps/wick": {"version": "2.0.0"},
            },
        },
        None,
        NODE,
    ),
    "bun": (
        "bun.lock",
        """
        {
          "lockfileVersion": 1,
          "workspaces": {"": {"dependencies": {"@lamps/wick": "^3",}, "devDependencies": {"old-oil": "npm:oil@^1"},},},
          "packages": {
            "@lamps/wick": ["@lamps/wick@3.1.0", "", {}, "sha512-,}"],
            "member": ["member@workspace:apps/member"],
            "old-oil": ["oil@1.0.0", "", {"dependencies": {"@lamps/wick": "^2"}}, ""],
            "old-oil/@lamps/wick": ["@lamps/wick@2.0.0", "", {}, ""],
          }
        }
        """,
        None,
        NODE - {("ink", "2.0.0", True, INK)},
    ),
    "pnpm 5": (
        "pnpm-lock.yaml",
        f"""
        lockfileVersion: 5.4
        dependencies:
          '@lamps/wick': 3.1.0_@lamps+shade@1.0.0
          old-oil: /oil/1.0.0
          ink: forge.example/desk/ink/{HASH}
          member: link:member
        packages:
          /@lamps/wick/2.0.0: {{dev: false}}
          /@lamps/wick/3.1.0_@lamps+shade@1.0.0: {{dev: false}}
          /oil/1.0.0: {{dev: false}}
          forge.example/desk/ink/{HASH}: {{name: ink, version: 2.0.0, resolution: {{repo: '{INK}', type: git}}}}
        """,
        None,
        NODE,
    ),
    "pnpm 6": (
        "pnpm-lock.yaml",
        """
        lockfileVersion: '6.0'
        dependencies:
          '@lamps/wick': {specifier: ^3, version: 3.1.0(oil@1.0.0)}
          old-oil: {specifier: 'npm:oil@^1', version: /oil@1.0.0}
        packages:
          /@lamps/wick@2.0.0: {dev: false}
          /@lamps/wick@3.1.0(oil@1.0.0): {dev: false}
          /oil@1.0.0: {dev: false}
        """,
        None,
        NODE - {("ink", "2.0.0", True, INK)},
    ),
    "pnpm 9 in two documents": (
        "pnpm-lock.yaml",
        f"""
        ---
        lockfileVersion: '9.0'
        importers:
          .:
            configDependencies:
              old-oil: {{specifier: 'npm:oil@^1', version: oil@1.0.0}}
        packages:
          oil@1.0.0: {{}}
        ---
        lockfileVersion: '9.0'
        importers:
          .: {{}}
          apps/member:
            devDependencies:
              '@lamps/wick': {{specifier: ^3, version: 3.1.0(oil@1.0.0(ink@2.0.0))}}
              ink: {{specifier: x, version: 'git+{INK}#{HASH}'}}
        packages:
          '@lamps/wick@2.0.0': {{}}
          '@lamps/wick@3.1.0': {{}}
          ink@git+{INK}#{HASH}: {{version: 2.0.0, resolution: {{repo: '{INK}'}}}}
          own@file:own: {{resolution: {{directory: own, type: directory}}}}
        snapshots:
          '@lamps/wick@3.1.0(oil@1.0.0(ink@2.0.0))': {{}}
        """,
        None,
        NODE,
    ),
    "yarn classic": (
        "yarn.lock",
        f"""
        # yarn lockfile v1

        "@lamps/wick@^2":
          version "2.0.0"

        "@lamps/wick@>=3 <4", "@lamps/wick@^3":
          version "3.1.0"
          resolved "https://registry.example/wick.tgz#00"
          integrity sha512-00==

        "ink@git+{INK}":
          version "2.0.0"
          resolved "git+{INK}#{HASH}"
          dependencies:
            "@lamps/wick" "^2"
            version "^9"

        "member@file:member":
          version "0.1.0"

        "old-oil@npm:oil@^1":
          version "1.0.0"
        """,
        PACKAGE_JSON,
        NODE,
    ),
    "yarn berry": (
        "yarn.lock",
        f"""
        __metadata:
          version: 8
        "@lamps/wick@npm:^2":
          version: 2.0.0
          resolution: "@lamps/wick@npm:2.0.0"
        "@lamps/wick@npm:^3, @lamps/wick@npm:^3.1":
          version: 3.1.0
          resolution: "@lamps/wick@npm:3.1.0"
        "app@workspace:.":
          version: 0.0.0-use.local
          resolution: "app@workspace:."
          dependencies:
            "@lamps/wick": "npm:^3"
            ink: "catalog:"
            old-oil: "npm:oil@^1"
        "ink@{INK}":
          version: 2.0.0
          resolution: "ink@{INK}#commit={HASH}"
        "old-oil@npm:oil@^1":
          version: 1.0.0
          resolution: "oil@patch:oil@npm%3A1.0.0#./oil.patch::version=1.0.0&hash=00"
        """,
        None,
        NODE,
    ),
    "cargo": (
        "Cargo.lock",
        f"""
        version = 4
        [[package]]
        name = "app"
        version = "0.1.0"
        dependencies = ["ink", "knot 2.1.0 (registry+https://registry.example/index)"]
        [[package]]
        name = "ink"
        version = "2.0.0"
        source = "git+{INK}?branch=main#{HASH}"
        [[package]]
        name = "knot"
        version = "1.0.9"
        source = "registry+https://forge.example/registry/index"
        [[package]]
        name = "knot"
        version = "2.1.0"
        source = "sparse+https://registry.example/index/"
        """,
        None,
        {("ink", "2.0.0", True, INK), ("knot", "1.0.9", False, None), ("knot", "2.1.0", True, None)},
    ),
    "go": (
        "go.mod",
        """
        module forge.example/app // the app
        go 1.24
        tool forge.example/lint/cmd/lint
        require "forge.example/gauge/v2" v2.1.0
        require (
            forge.example/dial v0.0.0-20310101000000-3b4bc031619c // indirect
            forge.example/valve v3.0.0+incompatible // not indirectly
            forge.example/lint v1.0.0 // indirect
            forge.example/pinned v1.5.0
            forge.example/forked v1.0.0
            forge.example/app/member v0.0.0
        )
        replace forge.example/app/member => ./member
        replace (
            forge.example/pinned => forge.example/pinned v1.4.0
            forge.example/forked v1.0.0 => forge.example/fork v1.0.1
            forge.example/gauge/v2 v2.0.0 => ../unused
        )
        exclude forge.example/gauge/v2 v2.0.5
        retract [v0.1.0, v0.2.0]
        """,
        None,
        {
            ("forge.example/gauge/v2", "2.1.0", True, None),
            ("forge.example/dial", "0.0.0-20310101000000-3b4bc031619c", False, None),
            ("forge.example/valve", "3.0.0+incompatible", True, None),
            ("forge.example/lint", "1.0.0", True, None),
            ("forge.example/pinned", "1.4.0", True, None),
            ("forge.example/fork", "1.0.1", True, None),
        },
    ),
    "gem": (
        "Gemfile.lock",
        f"""
        GIT
          remote: {INK}
          specs:
            ink (2.0.0.beta1)

        PATH
          remote: .
          specs:
            app (0.1.0)
              rail (>= 7)

        GEM
          remote: https://registry.example/
          specs:
            nib (1.17.2)
            nib (1.17.2-x86_64-linux)
            rail (7.1.5.1)
              nib (~> 1.17)

        DEPENDENCIES
          app!
          ink!

        CHECKSUMS
          nib (1.17.2) sha256=00

        BUNDLED WITH
           2.6.0
        """,
        None,
        {("ink", "2.0.0.beta1", True, INK), ("nib", "1.17.2", False, None), ("rail", "7.1.5.1", True, None)},
    ),
    "composer": (
        "composer.lock",
        {
            "packages": [
                {"name": "desk/nib", "version": "dev-main"},
                {"name": "desk/member", "version": "1.0", "dist": {"type": "path"}},
            ],
            "packages-dev": [{"name": "desk/ink", "version": "v2.0.0", "source": {"type": "git", "url": INK}}],
        },
        '{"require": [], "require-dev": {"Desk/Ink": "^2"}}',
        {("desk/nib", "dev-main", False, None), ("desk/ink", "2.0.0", True, INK)},
    ),
    "workflow": (
        WORKFLOW,
        f"""
        jobs:
          env:
            uses: desk/shared/.github/workflows/test.yml@main
          test:
            steps:
              - &first {{uses: "desk/check@{HASH}"}}  # tag=v4.1.0-rc.1
              - *first
              - uses: desk/scan/init@v3  # v2 was slow
                with: {{uses: not/this@v1}}
              - uses: desk/bare@{HASH}  # see #12
              - uses: ./own
              - uses: docker://desk/image@sha256:00
              # - uses: desk/old@v1
              - run: |
                  uses: desk/quoted@v1
        """,
        None,
        {
            ("desk/shared", "main", True, None),
            ("desk/check", "4.1.0-rc.1", True, None),
            ("desk/scan", "3", True, None),
            ("desk/bare", "commit 3b4bc03", True, None),
        },
    ),
    "pre-commit": (
        ".pre-commit-config.yaml",
        f"""
        repos:
        - rev: {HASH}  # frozen: v2.0.0
          repo: {INK}
        - repo: git@forge.example:desk/nib.git
          rev: 1.10
        - repo: local
        """,
        None,
        {("desk/ink", "2.0.0", True, INK), ("desk/nib", "1.10", True, "git@forge.example:desk/nib.git")},
    ),
    "terraform": (
        ".terraform.lock.hcl",
        """
        # A comment
        provider "registry.opentofu.example/desk/ink" {
          version     = "2.0.0"
          constraints = "~> 2.0"
          hashes = [
            "h1:00",
          ]
        }
        provider "private.example/desk/nib" {
          version = "0.3.0"
        }
        """,
        None,
        {("desk/ink", "2.0.0", None, None), ("desk/nib", "0.3.0", None, "private.example/desk/nib")},
    ),
}
each_sample = pytest.mark.parametrize(("path", "text", "manifest", "expected"), SAMPLES.values(), ids=SAMPLES)

# Each asks for `nib` in a range that starts at 1.2.
MANIFESTS = {
    "requirements.in": "nib>=1.2",
    "pyproject.toml": '[project]\ndependencies = ["nib>=1.2"]',
    "Pipfile": '[packages]\nnib = ">=1.2"',
    "setup.py": 'setup(install_requires=["nib>=1.2"])',
    "tox.ini": "deps = nib>=1.2",
    "package.json": '{"dependencies": {"nib": "^1.2"}}',
    "pnpm-workspace.yaml": "catalog:\n  nib: ^1.2",
    "Cargo.toml": '[dependencies]\nnib = { version = "1.2" }',
    "Gemfile": 'gem "nib", "~> 1.2"',
    "composer.json": '{"require": {"desk/nib": "^1.2"}}',
    "main.tf": 'module "nib" {\n  source = "desk/nib/any"\n  version = "~> 1.2"\n}',
}


def as_saved(text):
    return dedent(text).lstrip("\n") if isinstance(text, str) else json.dumps(text, indent=2)


def files_of(path, text, manifest):
    """A lockfile, with its manifest under each name that one can have."""
    names = ("pyproject.toml", "Pipfile", "package.json", "composer.json") if manifest else ()
    data = text if isinstance(text, bytes) else as_saved(text).encode()
    return {path: data} | {name: as_saved(manifest).encode() for name in names}


def pins(path, text, manifest=None):
    return {pin[:4] for pin in read_file(lockfile_at(path), FixedFiles(files_of(path, text, manifest))).pins}


def test_each_format_has_a_sample():
    paths = [*(path for path, *_ in SAMPLES.values()), *MANIFESTS]
    assert {dependency_file_at(path).format for path in paths} == {format for _, format in FORMATS}


@each_sample
def test_diff_sees_each_lockfile(path, text, manifest, expected):
    name, old = min(pin[:2] for pin in expected if pin[1][0].isdigit() and not pin[1].startswith("0.0"))
    commit(".", files_of(path, text, manifest))
    write(path, re.sub(rf"(?<![\d.]){re.escape(old)}(?!\.?\d)", f"9{old}", as_saved(text)))
    assert (name, old, f"9{old}") in [(one.package, one.old, one.new) for one in read_bump("HEAD").changes]


@pytest.mark.parametrize(("path", "text"), MANIFESTS.items(), ids=MANIFESTS)
def test_diff_sees_each_manifest(path, text):
    commit(".", {path: text})
    write(path, text.replace("1.2", "2.0"))
    (change,) = read_bump("HEAD").changes
    assert change.name == path
    assert re.search(r"nib\S* goes from \W*1\.2 to \W*2\.0", change.gaps[0].text)


@each_sample
@pytest.mark.parametrize(("encoding", "ending"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_pins(path, text, manifest, expected, encoding, ending):
    assert pins(path, as_saved(text).replace("\n", ending).encode(encoding), manifest) == expected


@each_sample
def test_conflict_markers_are_refused(path, text, manifest, expected):
    with pytest.raises(SourceError, match=f"{path} has a conflict marker at line 1"):
        pins(path, f"<<<<<<< HEAD\n{as_saved(text)}\n=======\n>>>>>>> bump\n")


@each_sample
def test_a_file_cut_anywhere_is_read_or_refused_by_name(path, text, manifest, expected):
    data = as_saved(text).encode()
    for end in range(0, len(data), 7):
        try:
            pins(path, data[:end], manifest)
        except SourceError as error:
            assert str(error).startswith(path)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("uv.lock", "version = 2"),
        ("poetry.lock", '[metadata]\nlock-version = "3.0"'),
        ("pylock.toml", 'lock-version = "2.0"'),
        ("Pipfile.lock", {"_meta": {"pipfile-spec": 7}}),
        ("package-lock.json", {"lockfileVersion": 5, "packages": {}}),
        ("pnpm-lock.yaml", "lockfileVersion: '10.0'"),
        ("bun.lock", {"lockfileVersion": 3}),
        ("pdm.lock", '[metadata]\nlock_version = "5.0"'),
        ("yarn.lock", "# yarn lockfile v2"),
        ("yarn.lock", "__metadata:\n  version: 11"),
        ("Cargo.lock", "version = 5"),
    ],
)
def test_a_newer_format_is_refused(path, text):
    with pytest.raises(SourceError, match=f"{path} has format version"):
        pins(path, text)


@pytest.mark.parametrize(
    ("sample", "cut_at"),
    [
        ("uv", '[[package]]\nname = "ink"'),
        ("poetry", "[metadata]"),
        ("compiled requirements", "    --hash=sha256:01"),
        ("yarn berry", '"ink@'),
        ("yarn classic", '  version "3.1.0"'),
        ("cargo", '[[package]]\nname = "ink"'),
        ("go", "    forge.example/lint v1"),
        ("gem", "    rail (7"),
        ("terraform", "  hashes"),
    ],
)
def test_a_file_cut_between_lines_is_refused(sample, cut_at):
    path, text, *_ = SAMPLES[sample]
    with pytest.raises(SourceError, match=f"{path} is cut short"):
        pins(path, as_saved(text).partition(cut_at)[0])


@pytest.mark.parametrize(
    ("path", "text", "words"),
    [
        ("uv.lock", "version = 1\n[[package", "not valid TOML"),
        ("uv.lock", b"\0\1\2", "not text"),
        ("package-lock.json", "[]", "not laid out"),
        ("package-lock.json", "[" * 100_000, "not laid out"),
        ("pnpm-lock.yaml", "[" * 200 + "]" * 200, "not laid out"),
        ("composer.lock", {"packages": [{"name": "a/b", "version": 1}]}, "not laid out"),
        ("composer.lock", {"packages": [{"name": "a/\x1b[2J", "version": "1"}]}, "no package can have"),
        ("go.mod", "module app\nrequire forge.example/gauge\n", "at line 2"),
        ("yarn.lock", "<html>\n", "at line 1"),
        (WORKFLOW, "a: b\nc: *\n", "not valid YAML at line 2"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_broken_file_is_refused(path, text, words):
    with pytest.raises(SourceError, match=f"{path} .*{words}"):
        pins(path, text)


@pytest.mark.parametrize("manifest", [None, "[project", "[tool.ruff]", '[project]\ndynamic = ["dependencies"]'])
def test_direct_is_unknown_unless_the_manifest_says(manifest):
    assert {direct for _, _, direct, _ in pins(*SAMPLES["pylock"][:2], manifest)} == {None}


def test_other_workspaces_may_ask_for_what_the_root_does_not():
    manifest = json.dumps({"workspaces": ["apps/*"], "dependencies": {"@lamps/wick": "^3"}})
    assert {direct for _, _, direct, _ in pins(*SAMPLES["yarn classic"][:2], manifest)} == {True, None}


def test_aliases_in_a_workflow_are_not_expanded():
    layers = "".join(f"l{n + 1}: &l{n + 1} [*l{n}, *l{n}]\n" for n in range(60))
    assert pins(WORKFLOW, f"l0: &l0 {{uses: a/b@v1}}\n{layers}") == {("a/b", "1", True, None)}


@pytest.mark.parametrize(
    ("path", "folder"),
    [
        ("api/uv.lock", "api"),
        ("api/requirements/dev.txt", "api"),
        ("requirements/requirements-dev.txt", ""),
        (".github/actions/set/up/action.yml", ""),
        ("my-uv.lock", None),
        ("uv.lock.orig", None),
        ("requirements.in", None),
        ("docs/workflows/ci.yml", None),
    ],
)
def test_file_names(path, folder):
    lockfile = lockfile_at(path)
    assert (lockfile and lockfile.folder) == folder
