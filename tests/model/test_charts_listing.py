"""Which charts, images and programs a change to deployment files moves."""

import re

import pytest

from relnotes.bump.comparing import read_bump
from relnotes.ecosystems.image.reference import version_in_tag
from tests.registries import bump, flux_release, flux_source

STABLE = "https://charts.example/stable"
A, B = "a" * 64, "b" * 64


def changes(files):
    return read_bump(None, [bump(files)]).changes


def rows(files):
    return sorted(f"{one.ecosystem} {one.name} {one.old} {one.new}{' gap' * bool(one.gaps)}" for one in changes(files))


@pytest.mark.parametrize(
    ("files", "address"),
    [
        ({"a/app.yaml": flux_release("<1.0.0|v1.1.0>"), "b/source.yaml": flux_source(STABLE)}, STABLE),
        (
            {
                "north/apps/app.yaml": flux_release("<1.0.0|1.1.0>"),
                "north/source.yaml": flux_source(STABLE),
                "east/source.yaml": flux_source("https://other.example"),
            },
            STABLE,
        ),
        (
            {"a.yaml": "kind: OCIRepository\nspec:\n  url: oci://oci.example/c/ferry\n  ref: {tag: <1.0.0|1.1.0>}\n"},
            "oci://oci.example/c",
        ),
        (
            {"a.yaml": "sources:\n- {repoURL: oci.example/c, chart: ferry, targetRevision: <1.0.0|1.1.0>}\n"},
            "oci://oci.example/c",
        ),
        ({"kustomization.yml": f"helmCharts:\n- name: ferry\n  repo: {STABLE}/\n  version: <1.0.0|1.1.0>\n"}, STABLE),
        (
            {
                "helmfile.yaml.gotmpl": f"repositories:\n- {{name: ink, url: '{STABLE}'}}\n---\nreleases:\n"
                "{{- if .Values.on }}\n- name: {{ .Values.name }}\n"
                "  chart: ink/ferry\n  version: <1.0.0|1.1.0>\n{{ end }}"
            },
            STABLE,
        ),
        (
            {
                "Chart.yaml": f"version: <0.1.0|0.2.0>\ndependencies:\n- name: ferry\n  alias: boat\n"
                f"  version: <~1.0|~1.1>\n  repository: {STABLE}\n",
                "Chart.lock": f"dependencies:\n- name: ferry\n  version: <1.0.0|1.1.0>\n  repository: {STABLE}\n",
            },
            STABLE,
        ),
        (
            {
                "main.tf": f'resource "helm_release" "a" {{\n  repository = "{STABLE}"\n  chart = "ferry"\n'
                '  version = "<1.0.0|1.1.0>"\n}\n'
            },
            STABLE,
        ),
        ({"a.yaml": f"# renovate: datasource=helm depName=ferry registryUrl={STABLE}\nv: <1.0.0|1.1.0>\n"}, STABLE),
        ({"a.yaml": "\ufeff" + (flux_release("<1.0.0|1.1.0>") + flux_source(STABLE)).replace("\n", "\r\n")}, STABLE),
        ({"a.yaml": flux_release("<1.0.0|1.1.0>") + "---\n: [\n" + flux_source("https://ada:pw@ink.example")}, None),
    ],
)
def test_a_chart_with_its_address(files, address):
    (change,) = changes(files)
    assert (change.ecosystem, change.name, change.old, change.new) == ("helm", "ferry", "1.0.0", "1.1.0")
    assert (change.locked_registry, change.gaps) == (address or "https://ink.example", ())


@pytest.mark.parametrize(
    "files",
    [
        {"Dockerfile": "ARG V=<1.0|1.1>\nFROM --platform=$P \\\n  ink/hull:${V}-slim AS <a|b>\nFROM <a|b>\n"},
        {"web.Dockerfile": "from keel:1\ncopy --from=ink/hull:<1.0|1.1> /a /a\n# FROM ink/wreck:<1|2>\n"},
        {"Containerfile": "ARG IMAGE=ink/hull:<1.0|1.1>\nFROM $IMAGE\n"},
        {"compose.yaml": "services:\n  a:\n    image: ${HUB}/ink/hull:${TAG:-<1.0|1.1>}\n"},
        {"compose.yaml": "services:\n  a:\n    image: ink/hull:${TAG}\n", ".env": "TAG=<1.0|1.1>\n"},
        {"values.yaml": "a:\n  image: {registry: ink, repository: hull, tag: <1.0|1.1>}\n"},
        {"values.yaml": "base: &base {repository: ink/hull}\nimage:\n  <<: *base\n  tag: <1.0|1.1>\n"},
        {"a.yaml": f"helm:\n  values: |\n    image:\n      repository: ink/hull\n      tag: <1.0@sha256:{A}|1.1>\n"},
        {"kustomization.yaml": "images:\n- name: old\n  newName: ink/hull\n  newTag: <v1.0|v1.1>\n"},
        {"a.yaml": "kustomize:\n  images:\n  - old=ink/hull:<1.0|1.1>\n"},
        {"a.yaml": "run: |\n  kubectl apply -f - <<E\n  - image: 'ink/hull:<1.0|1.1>'\n"},
        {"a.yaml": "{{ if .a }}\nimage: ink/hull:<1.0|1.1>\n{{ else }}\nimage: keel:1\n{{ end }}\n"},
        {"a.yaml": "image:\n  tag: <1.0|1.1>  # renovate: docker=ink/hull\n"},
        {"a.yaml": "image: ink/hull:<1.0|1.1>  # renovate: datasource=docker depName=docker.io/ink/hull\n"},
        {"a.yaml": "image: ink/hull:<1.0|1.1>\ndata:\n  bad.yaml: 'a: ['\n  empty.yaml: ''\n"},
        {"run.sh": '# renovate: datasource=docker depName=ink/hull\nVERSION="<1.0|1.1>"\n'},
        {"a.yaml": "<image: ink/hull:1.0|>\n", "b.yaml": "<|image: ink/hull:1.1>\n"},
        {"a.yaml": "a: {image: 'ink/hull:<1.0|1.1>'}\nb: {image: 'ink/hull:1.0'}\nc: {image: 'ink/hull:1.1'}\n"},
    ],
)
def test_an_image(files):
    assert rows(files) == ["image ink/hull 1.0 1.1"]


@pytest.mark.parametrize(
    "text",
    [
        "v: <v1.0.0|v1.1.0>  # renovate: github-releases=ink/keel\n",
        "# renovate: datasource=git-tags depName=https://github.com/ink/keel\nv: <1.0.0|1.1.0>\n",
        "resources:\n- https://github.com/ink/keel/releases/download/<v1.0.0|v1.1.0>/install.yaml\n",
        "resources:\n- github.com/ink/keel/config?ref=<v1.0.0|v1.1.0>\n",
        "run: curl -L https://raw.githubusercontent.com/ink/keel/<v1.0.0|v1.1.0>/get.sh  # github.com/a/b?ref=<1|2>\n",
        "url: https://github.com/ink/keel/archive/refs/tags/<v1.0.0|v1.1.0>.tar.gz\n",
        "source: {repoURL: 'https://github.com/ink/keel', path: deploy, targetRevision: <v1.0.0|v1.1.0>}\n",
        "kind: GitRepository\nspec:\n  url: https://github.com/ink/keel\n  ref: {tag: <v1.0.0|v1.1.0>}\n",
    ],
)
def test_a_program_with_its_repository(text):
    (change,) = changes({"a.yaml": text})
    assert (change.name, change.old, change.new) == ("ink/keel", "1.0.0", "1.1.0")
    assert change.locked_source == "https://github.com/ink/keel"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"image: hull:1.0@sha256:<{A}|{B}>", "image hull 1.0 1.0"),
        ("image: <|docker.io/library/>hull:<1.0|1.1>", "image docker.io/library/hull 1.0 1.1"),
        ("image: hull:<1.0|latest>", "image hull 1.0 latest gap"),
        ("services: {a: {image: 'hull<:1.0|>'}}", "image hull 1.0 latest gap"),
        ("image: hull:1.0-<3b4bc03|9f00d1e>", "image hull 1.0 1.0 gap"),
        (f"image: hull@sha256:<{A}|{B}>", "image hull sha256:aaaaaaaaaaaa sha256:bbbbbbbbbbbb gap"),
        (
            f"image: {{repository: hull@sha256, tag: <{A}|{B}>}}",
            "image hull sha256:aaaaaaaaaaaa sha256:bbbbbbbbbbbb gap",
        ),
        ("image: {<|repository: hull, >tag: <1.0|1.1>}", "image hull 1.0 1.1"),
        ("image: <ink|fork>/hull:<1.0|1.1>", "image fork/hull 1.0 1.1 gap"),
        (flux_release("<1.x|2.x>"), "helm ferry 1.x 2.x gap"),
        ("{chart: ferry, version: 1.0.0, repo: 'https://<a|b>.example'}", "helm ferry 1.0.0 1.0.0 gap"),
    ],
)
def test_moves_that_are_no_plain_upgrade(text, expected):
    assert rows({"a.yaml": text}) == [expected]


@pytest.mark.parametrize(
    "text",
    [
        "image:\n  tag: <1.0|1.1>\n",
        "kind: HelmRelease\nspec: {chart: {spec: {version: <1.0.0|1.1.0>}}}\n",
        "chart: ferry\nversion: <1.0.0|1.1.0>\n: [\n",
        "chartVersion: <1.0.0|1.1.0>\n",
        flux_source("https://<a|b>.example"),
        "image: hull:1.0\n<|\0>",
        "<web|site>:\n  image:\n    tag: <1.0|1.1>\n",
        "replicas: 1\n<|image: {tag: 1.1}>\n",
        "replicas: 1\n<image: {tag: 1.1}|>\n",
        "with:\n  node-version: <20|22>\n",
        "with:\n  version: <8|9>\n",
        "keel_version: <v1.23.3+k1|v1.23.4+k1>\n",
        "kind: Cluster\nspec:\n  kubernetesVersion: '<1.30.1|1.30.2>'\n",
        "kind: Search\nspec:\n  version: <8.1.0|8.2.0>\n",
        "env:\n- name: KEEL_VERSION\n  value: <1.0|1.1>\n",
    ],
)
def test_a_version_that_cannot_be_named_is_a_gap_of_its_file(text):
    (change,) = changes({"a.yaml": text})
    assert (change.name, len(change.gaps)) == ("a.yaml", 1)


@pytest.mark.parametrize(
    "files",
    [
        {"Dockerfile": "FROM keel:1\nARG MAST_VERSION=<1.0|1.1>\n"},
        {"Dockerfile": "RUN cd / && MAST_VERSION=<1.0|1.1> make\n"},
        {"Makefile": "MAST_VERSION ?= <v1.0|v1.1>\n"},
        {"a.tfvars": 'mast = {\n  version = "<v1.0|v1.1>"\n}\n'},
        {"a.tf": 'variable "mast_version" {\n  type = string\n  default = "<1.0|1.1>"\n}\n'},
        {"a.yaml": "<image: {tag: '1.0'}|>", "b.yaml": "<|image: {tag: '1.1'}>"},
    ],
)
def test_the_gap_of_an_unnamed_version_has_both_ends(files):
    (change,) = changes(files)
    assert re.search(r"changed from v?1\.0 to v?1\.1", change.gaps[0].text)


def test_other_changes_are_no_bump():
    files = {
        "pod.yaml": "image: hull:1.0\nreplicas: <1|2>\nrevision: <1.0.0|2.0.0>\n",
        "Chart.yaml": "version: <0.1.0|0.2.0>\nappVersion: <1.0|1.1>\n",
        "api.yaml": "info:\n  version: <1.0|1.1>\nmetadata:\n  labels: {version: <1.0|1.1>}\n",
        "tls.yaml": "minTLSVersion: <1.2|1.3>\nipVersion: <4|6>\n<|node-version: 20>\n",
        "Makefile": "VERSION = <1.0|1.1>\n",
        "moved.yaml": "<a|b>:\n  image: {tag: 1.0}\n",
        "site.yaml": "image: <logo1.png|logo2.png>\ntag: <news|sport>\n",
        "templates/pod.yaml": 'image: "{{ .Values.<a|b>.name }}:{{ .Values.tag }}"\n',
        "laughs.yaml": "image: &a0 [<a|b>]\n" + "".join(f"k{n}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)),
    }
    assert rows(files) == []


@pytest.mark.parametrize(
    ("tag", "version"),
    [
        ("v1.25.3-alpine3.19", "1.25.3"),
        ("2.0.0-rc.1", "2.0.0-rc.1"),
        ("2.0.0-rc.1-slim", "2.0.0-rc.1"),
        ("3.13.0b2-slim", "3.13.0b2"),
        ("1.2.3-debian-12-r4", "1.2.3"),
        ("17.0.9_9-jre", "17.0.9"),
        ("distroless-v1.31.0", "1.31.0"),
        ("16-bookworm", "16"),
        ("latest", None),
        ("sha-3b4bc03", None),
        ("3b4bc03", None),
        ("4815162", None),
    ],
)
def test_the_version_in_a_tag(tag, version):
    assert version_in_tag(tag) == version
