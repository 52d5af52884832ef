"""Mentions in manifests and tools' settings, by their structure. All notes and files are invented."""

import pytest

import relnotes
from relnotes.evidence.mentions import scope, settings_index
from tests.support import write

CROSSING = """
    apiVersion: ferry.example.io/v1
    kind: Crossing
    metadata:
      name: night
    spec:
      docking:
        timeout: 5
        retries: 3
      wakeLimit: 2
      runAsPilot: true
    """
PODS = """
    apiVersion: apps/v1
    kind: Deployment
    spec:
      containers:
        - image: yard/ferry:2.0.0
          args:
            - --max-cabin-count=4
            - --feature-gates=NightCrossings=true
        - image: yard/logbook:3.0.0
          args:
            - --log-flush-period=5s
    """
OTHERS = """
    apiVersion: lighthouse.example.org/v1
    kind: Beacon
    spec:
      hornVolume: 3
    ---
    apiVersion: helm.toolkit.fluxcd.io/v2
    kind: HelmRelease
    spec:
      chart: {spec: {chart: lighthouse}}
      values:
        lampColour: red
    """
MANIFESTS = {"crossing.yaml": CROSSING, "pods.yaml": PODS, "others.yaml": OTHERS}


def places(note, files, name="ferry"):
    for file, text in files.items():
        write(f"app/{file}", text)
    write("notes/CHANGELOG.md", f"## 2.0.0\n\n### Breaking changes\n\n- {note}\n")
    (entry,) = relnotes.view(relnotes.load(f"{name}=notes/CHANGELOG.md"), match=["app"]).entries
    return [f"{one.file.removeprefix('app/')}:{one.line}" for one in entry.mentions]


@pytest.mark.parametrize(
    "note, expected",
    [
        ("`spec.docking.timeout` is now in seconds.", ["crossing.yaml:7"]),
        ("`Crossing.spec.docking.retries` is gone.", ["crossing.yaml:8"]),
        ("`spec.loading.retries` is gone.", []),
        ("`wakeLimit` must be positive.", ["crossing.yaml:9"]),
        ("`WAKE_LIMIT` must be positive.", ["crossing.yaml:9"]),
        ("Crossing has been removed.", []),
        ("`Crossing` has been removed.", ["crossing.yaml:2"]),
        ("`kind: Crossing` has been removed.", ["crossing.yaml:2"]),
        ("`Crossing` is no longer served at v1beta1.", []),
        ("`apiVersion: ferry.example.io/v1beta1` is gone.", []),
        ("The flag `--max-cabin-count` is gone.", ["pods.yaml:7"]),
        ("The flag `--log-flush-period` is gone.", []),
        ("Removed the NightCrossings feature gate.", ["pods.yaml:8"]),
        ("Removed the `runAsPilot` feature gate.", []),
        ("`lampColour` is gone.", []),
        ("The command `night-crossings` is gone.", []),
        ("The flag `--api-version` is gone.", []),
    ],
)
def test_a_manifest_is_matched_by_its_structure(note, expected):
    assert places(note, MANIFESTS) == expected


@pytest.mark.parametrize(
    "file, text",
    [
        ("ferry.toml", '[deck]\ngangway = "aft"\n'),
        ("ferry.json", '{"deck":\n  {"gangway": "aft"}}'),
        ("ferry.yaml", "deck:\r\n  gangway: aft\r\n"),
        ("ferry.yaml.j2", "deck:\n  gangway: {{ side }}\n"),
        ("pyproject.toml", '[tool.ferry.deck]\ngangway = "aft"\n'),
    ],
)
def test_a_key_path_meets_its_last_key_in_any_format(file, text):
    assert places("`deck.gangway` is now a list.", {file: text}) == [f"{file}:2"]


def test_a_custom_resource_is_another_projects_if_many_notes_never_name_its_kind(monkeypatch):
    assert places("`hornVolume` is gone.", MANIFESTS) == ["others.yaml:4"]
    monkeypatch.setattr(scope, "FEWEST_NOTES_TO_NAME_ALL_KINDS", 1)
    assert places("`hornVolume` is gone.", MANIFESTS) == []
    assert places("`hornVolume` of a Beacon is gone.", MANIFESTS) == ["others.yaml:4"]


def test_a_folder_named_after_a_platform_does_not_make_its_plain_words_settings(monkeypatch):
    files, note = {"ferry/quay/lights.yaml": "gangway: aft\n"}, "`gangway` is gone."
    assert places(note, files) == ["ferry/quay/lights.yaml:1"]
    monkeypatch.setattr(scope, "_FEWEST_NOTES_OF_A_PLATFORM", 1)
    assert places(f"{note} Sorry.", files) == []
    (entry,) = relnotes.view(relnotes.load("ferry=notes/CHANGELOG.md"), match=["app"]).entries
    assert entry.concern == "possible"


@pytest.mark.parametrize("note", ["deck: remove obsolete deck methods", "`ferry-dock` is now installed first."])
def test_neither_a_plain_word_nor_the_projects_name_is_a_setting(note):
    assert places(note, {"ferry-dock-cluster.yaml": "name: ferry-dock\ndeck: 3\n"}, "ferry-dock-cluster") == []


def test_a_template_that_is_not_yaml_is_passed_over_without_a_warning():
    write("app/chart.yaml", "{{- range $a }}\n  - : [ {{ end\n")
    assert places("`wakeLimit` is gone.", {"crossing.yaml": CROSSING}) == ["crossing.yaml:9"]
    assert not relnotes.view(relnotes.load("ferry=notes/CHANGELOG.md"), match=["app"]).warnings


@pytest.mark.parametrize(
    "note, file, text",
    [
        ("Removed the `strict` option.", "pyproject.toml", "[tool.glint]\nstrict = true\n[tool.other]\nstrict = true"),
        ("Removed the `strict` option.", ".glintrc.json", '{\n  "strict": true\n}'),
        ("Removed the `strict` option.", "glint.config.js", "export default {\n  strict: true,\n};"),
        ("Removed the `glint/react` config.", ".lintrc.json", '{\n  "extends": ["glint/react"]\n}'),
        ("`GL043` now applies to stubs.", "pyproject.toml", '[tool.glint]\nselect = ["E", "GL"]\n'),
    ],
)
def test_a_tools_options_and_values_count_in_its_own_settings(note, file, text):
    assert places(note, {file: text}, "glint") == [f"{file}:2"]


@pytest.mark.parametrize(
    "note",
    [
        "The `ferry_ramp_*` metrics are gone.",
        "Metrics that start with `ferry_ramp` are gone.",
        "The `ferry_ramp` metrics are gone.",
        "The metrics ferry_ramp_<side>_total are gone.",
    ],
)
def test_a_family_of_metrics_meets_each_member(note):
    rules = "- expr: rate(ferry_ramp_fore_total[5m])\n- expr: ferry_rampart_height_total\n"
    assert places(note, {"rules.yaml": rules}) == ["rules.yaml:1"]


def test_a_second_run_parses_no_settings_until_one_changes(monkeypatch):
    monkeypatch.setattr(settings_index, "FEWEST_FILES_TO_CACHE", 1)
    opened, outline = [], settings_index.SettingsOutline
    monkeypatch.setattr(
        settings_index, "SettingsOutline", lambda file, text: opened.append(file) or outline(file, text)
    )
    note = "`wakeLimit` is gone."
    assert places(note, MANIFESTS) == places(note, MANIFESTS) == ["crossing.yaml:9"]
    assert opened == ["app/crossing.yaml"]
    assert places(note, {"crossing.yaml": "kind: Ferry\nwakeLimit: 3\n"}) == ["crossing.yaml:2"]
    assert places(note, {"new.toml": "wakeLimit = 3\n"}) == ["crossing.yaml:2", "new.toml:1"]
