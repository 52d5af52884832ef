"""Values that the user sets and a chart no longer knows."""

from pathlib import Path

import pytest

from relnotes.documents.file_tree import PackageTree
from relnotes.ecosystems.helm.known_values import KnownValues
from relnotes.ecosystems.helm.user_values import UserValues
from relnotes.sources.local import DiskTree
from tests.registries import bump, flux_release
from tests.repositories import Repository
from tests.support import printed, write

RAMP = ("deck", "oldRamp")
OLD = {"values.yaml": "deck:\n  width: 4\n  oldRamp: true\n", "templates/a.yaml": "{{ .Values.deck.oldRamp }}"}
NEW = {"values.yaml": "deck:\n  width: 4\n", "templates/a.yaml": "{{ .Values.deck.width }}"}
CALL = '{{ include "deck" (dict "root" . "part" .Values.deck) }}{{ define "deck" }}'
SET = "{deck: {oldRamp: true}}"


def chart(folder, files):
    for name, text in files.items():
        write(Path(folder, "chart", name), text)
    return KnownValues(PackageTree(DiskTree(Path(folder), []), "chart", ""))


def is_lost(path, new, old=None):
    return chart("new", OLD | NEW | new).has_lost(path, chart("old", OLD | (old or {})))


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("{{ .Values.deck.width }}", True),
        ("{{/* .Values.deck.oldRamp */}}", True),
        ("{{- if and .Values.deck (not .Values.bare) }}a{{ end }}", True),
        ("{{ with .Values.deck }}{{ .width }}{{ end }}{{ .oldRamp }}", True),
        ("{{ with .Values.deck }}{{ range .rails }}{{ . }}{{ end }}{{ else }}{{ toYaml . }}{{ end }}", True),
        ("{{ $deck := .Values.deck }}{{ $deck.width }}", True),
        ('{{ index .Values "deck" "rail-height" }}', True),
        ('{{ include "library.labels" . }}', True),
        ('{{ if hasKey .Values.deck "width" }}{{ end }}', True),
        (CALL + "{{ with .part.width }}{{ toYaml . }}{{ end }}{{ end }}", True),
        (CALL + "{{ .part.oldRamp }}{{ end }}", False),
        (CALL + "{{ toYaml $.part }}{{ end }}", False),
        (CALL + '{{ include "planks" . }}{{ end }}', False),
        (CALL + '{{ include "planks" (dict "all" .part) }}{{ end }}', False),
        ('{{ if hasKey .Values.deck "oldRamp" }}{{ end }}', False),
        ("{{ $.Values.deck.oldRamp | quote }}", False),
        ("{{ (.Values.deck).oldRamp }}", False),
        ("{{ toYaml .Values.deck }}", False),
        ("{{ with .Values.deck }}{{ if .width }}{{ end }}{{- toYaml . | nindent 2 }}{{ end }}", False),
        ("{{ with .Values.deck }}{{ .oldRamp }}{{ end }}", False),
        ("{{ $all := .Values }}{{ $all.deck.oldRamp }}", False),
        ("{{ range $key, $value := .Values.deck }}{{ $key }}{{ end }}", False),
        ('{{ include "deck" (dict "deck" .Values.deck) }}', False),
        ('{{ dig "deck" "oldRamp" "" .Values.AsMap }}', False),
        ("{{ $all := deepCopy .Values }}{{ $all.deck.oldRamp }}", False),
    ],
)
def test_what_a_template_knows(template, expected):
    assert is_lost(RAMP, {"templates/a.yaml": template}) == expected


@pytest.mark.parametrize(
    "files",
    [
        {"values.yaml": OLD["values.yaml"]},
        {"values.yaml": "deck: {}\n", "templates/a.yaml": ""},
        {"files/config.ini": "{{ .Values.deck.oldRamp }}"},
        {"Chart.yaml": "dependencies:\n- {name: planks, alias: deck}\n"},
        {"Chart.yaml": "dependencies:\n- {name: planks, condition: deck.oldRamp}\n"},
        {"charts/deck-1.0.0.tgz": "packed"},
    ],
)
def test_a_key_that_may_be_read_elsewhere_is_not_lost(files):
    assert not is_lost(RAMP, files)


@pytest.mark.parametrize(("dependencies", "expected"), [("[]", True), ("[{name: planks}]", False)])
def test_a_global_may_be_a_subcharts(dependencies, expected):
    old = {"values.yaml": "global: {tide: high}\n"}
    assert is_lost(("global", "tide"), {"Chart.yaml": f"dependencies: {dependencies}\n"}, old) == expected


@pytest.mark.parametrize(
    ("files", "place"),
    [
        ({"a.yaml": flux_release("2.0.0", values=SET) + flux_release("1.0.0", values=SET)}, "a.yaml:10"),
        (
            {
                "a/source.yaml": "kind: OCIRepository\nmetadata: {name: boat}\nspec: {url: 'oci://h.example/ferry'}\n",
                "a/release.yaml": f"spec:\n  chartRef: {{kind: OCIRepository, name: boat}}\n  values: {SET}\n",
                "b/source.yaml": "kind: OCIRepository\nmetadata: {name: boat}\nspec: {url: 'oci://h.example/tug'}\n",
                "b/release.yaml": f"spec:\n  chartRef: {{kind: OCIRepository, name: boat}}\n  values: {SET}\n",
            },
            "a/release.yaml:3",
        ),
        (
            {
                "a.yaml": flux_release("2.0.0") + "  valuesFrom: [{kind: ConfigMap, name: mine}]\n",
                "kustomization.yaml": "configMapGenerator:\n- {name: mine, files: [values.yaml=helm/v.yaml]}\n",
                "helm/v.yaml": SET,
            },
            "helm/v.yaml:1",
        ),
        (
            {
                "a.yaml": flux_release("2.0.0") + "  valuesFrom: [{kind: ConfigMap, name: mine}]\n",
                "b.yaml": "metadata: {name: mine}\ndata:\n  values.yaml: |\n    a: 1\n    deck:\n      oldRamp: 1\n",
            },
            "b.yaml:6",
        ),
        ({"a.yaml": f"chart: ferry\ntargetRevision: 2.0.0\nhelm:\n  valuesObject: {SET}\n"}, "a.yaml:4"),
        ({"a.yaml": 'chart: ferry\nversion: 2.0.0\nhelm:\n  values: "deck:\\n  oldRamp: 1\\n"\n'}, "a.yaml:4"),
        ({"a.yaml": "chart: ferry\nversion: 2.0.0\nhelm:\n  parameters:\n  - name: deck.oldRamp\n"}, "a.yaml:5"),
        (
            {"argo/a.yaml": "chart: ferry\nversion: 2.0.0\nhelm: {valueFiles: [$own/b/v.yaml]}\n", "b/v.yaml": SET},
            "b/v.yaml:1",
        ),
        (
            {"a/helmfile.yaml": "releases:\n- {chart: ink/ferry, version: 2.0.0, values: [../v.yaml]}", "v.yaml": SET},
            "v.yaml:1",
        ),
        (
            {
                "a/Chart.yaml": "dependencies:\n- {name: ferry, alias: boat, version: ^2, repository: '@ink'}\n",
                "a/values-live.yaml": f"ferry: {SET}\nboat: {SET}\ndeck: {{oldRamp: 1}}\n",
                "b/values.yaml": f"boat: {SET}\n",
            },
            "a/values-live.yaml:2",
        ),
    ],
)
def test_where_values_are_set(files, place):
    keys = UserValues(files).keys_for("ferry", "2.0.0")
    assert [f"{key.file}:{key.line}" for key in keys if key.path == RAMP] == [place]


def test_a_finding_names_the_outermost_lost_key_with_its_place(home):
    repository = Repository("charts")
    old = OLD | {"templates/b.yaml": "{{ .Values.horn.pitch }}"}
    for version, files in (("1.0.0", old), ("2.0.0", NEW | {"templates/b.yaml": ""})):
        files = files | {"Chart.yaml": f"name: ferry\nversion: {version}\n"}
        repository.commit(
            "Simplify", {f"charts/ferry/{name}": text for name, text in files.items()}, f"ferry-{version}"
        )
    write(home / "config/relnotes-tui/config.toml", f'[sources]\n"helm:ferry" = "{repository.url}"\n')
    values = "\n    unheard: 1\n    horn: {pitch: low}\n    deck:\n      width: 6\n      oldRamp: true"

    def findings(*arguments, **options):
        entries = printed(*arguments, "-q", "origin:values", **options)["entries"]
        return sorted((one["name"], one["file"], one["line"]) for entry in entries for one in entry["mentions"])

    app = bump({"a.yaml": flux_release("<1.0.0|2.0.0>", values=values)})
    assert findings("--diff", cwd=app) == [("deck.oldRamp", "a.yaml", 15), ("horn", "a.yaml", 12)]
    write("mine.yaml", SET)
    named = findings("helm:ferry", "--from", "1.0.0", "--to", "2.0.0", "--match", "mine.yaml")
    assert named == [("deck.oldRamp", "mine.yaml", 1)]


@pytest.mark.parametrize(
    ("target", "values", "is_gap"),
    [("4.0.1", "planks: {wood: oak}", True), ("3.9.0", "planks: {wood: oak}", False), ("4.0.1", "deck: {}", False)],
)
def test_a_new_major_version_of_a_subchart_that_takes_values_is_a_gap(home, target, values, is_gap):
    repository = Repository("charts")
    for version, planks in (("1.0.0", "3.7.0"), ("1.1.0", target)):
        chart = f"name: ferry\nversion: {version}\ndependencies:\n- {{name: planks, version: {planks}}}\n"
        files = {f"charts/ferry/{name}": text for name, text in (NEW | {"Chart.yaml": chart}).items()}
        repository.commit("Renew the planks", files, f"ferry-{version}")
    write(home / "config/relnotes-tui/config.toml", f'[sources]\n"helm:ferry" = "{repository.url}"\n')
    write("mine.yaml", values)
    (project,) = printed("helm:ferry", "--from", "1.0.0", "--match", "mine.yaml")["projects"]
    assert ["planks moves from 3.7.0 to 4.0.1" in gap for gap in project["gaps"]] == [True] * is_gap
