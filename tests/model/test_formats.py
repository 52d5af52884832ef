"""YAML, HTML, MDX, Debian and JSON become the same releases and notes as prose does."""

import json
import subprocess
import sys
from textwrap import dedent

import pytest

from relnotes.errors import SourceError, TooLargeError
from relnotes.reading.changelog import read_changelog
from relnotes.text.decoding import NotNotesError
from tests.support import view_of


def notes_in(text, name, version=None):
    return [note for run in read_changelog(dedent(text).lstrip("\n"), name, version).runs for note in run.notes]


def outline(text, name, version=None):
    runs = read_changelog(dedent(text).lstrip("\n"), name, version).runs
    return [(run.release and run.release.version, [note.text for note in run.notes]) for run in runs]


RENO = """
    ---
    features:
      - |
        Fares follow the ``[deck] season``
        option.

    features_ramp:
      - The ramp counts bicycles.
    fixes:
      - Horn: it sounds in fog.
    fixes:
      - Life belts are counted.
    """


@pytest.mark.parametrize("name", ["horn-5c1e.yaml", "standard input"])
def test_each_item_of_a_fragment_is_a_note_with_its_own_lines(name):
    assert [(note.text, note.kind, note.lines) for note in notes_in(RENO, name)] == [
        ("Fares follow the [deck] season option.", "feature", (3, 5)),
        ("The ramp counts bicycles.", "feature", (8, 8)),
        ("Horn: it sounds in fog.", "fix", (10, 10)),
        ("Life belts are counted.", "fix", (12, 12)),
    ]


def test_a_fragment_belongs_to_the_release_that_it_is_given():
    assert [version for version, _ in outline(RENO, "horn.yaml", "2.1.0")] == ["2.1.0"]


def test_an_ansible_changelog_keeps_versions_as_written_and_lists_new_modules():
    text = """
        releases:
          1.10:
            changes:
              bugfixes: &fixes
              - no
              trivial:
              - Tidy the tests.
            modules:
            - {name: horn, description: Sound the horn}
            fragments: [12-horn.yml]
            release_date: 2031-06-01
          1.9:
            changes: {bugfixes: *fixes}
        """
    assert outline(text, "changelog.yaml")[0] == ("1.10", ["no", "horn - Sound the horn"])
    assert outline(text, "changelog.yaml")[1] == ("1.9", ["no"])
    assert read_changelog(dedent(text), "changelog.yaml").runs[0].release.date == "2031-06-01"


def test_istio_notes_take_their_kind_issue_and_area():
    text = """
        apiVersion: release-notes/v2
        kind: feature
        area: decks
        issue: [12, https://example.org/ferry/issues/14]
        releaseNotes:
        - "**Removed** the sun deck."
        upgradeNotes:
        - title: Cabins are renumbered
          content: Print new signs.
        """
    removal, upgrade = notes_in(text, "12.yaml")
    assert (removal.kind, removal.refs, removal.groups) == ("removal", (12, 14), ("decks",))
    assert upgrade.text.split() == ["Cabins", "are", "renumbered", "Print", "new", "signs."]
    assert (upgrade.lines, upgrade.alerts[0][0]) == ((8, 9), "action")


@pytest.mark.parametrize(
    ("changes", "text", "kind"),
    [
        ("- kind: removed\n      description: The sun deck", "The sun deck", "removal"),
        ("- kind: removed\n      description: `deck`: the sunny one", "deck: the sunny one", "removal"),
        ("- Fixed: the horn", "Fixed: the horn", "fix"),
    ],
)
def test_a_charts_changes_belong_to_its_version_even_if_they_are_not_quite_yaml(changes, text, kind):
    chart = f"version: 1.10.0\nappVersion: 7.0.0\nannotations:\n  artifacthub.io/changes: |\n    {changes}\n"
    assert outline(chart, "Chart.yaml") == [("1.10.0", [text])]
    [note] = notes_in(chart, "Chart.yaml")
    assert (note.kind, note.lines[1]) == (kind, chart.count("\n"))


def test_aliases_that_multiply_are_refused():
    levels = "".join(f"l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 9)}]\n" for n in range(1, 12))
    with pytest.raises(TooLargeError, match=r"aliases in bomb\.yaml"):
        read_changelog(f"l0: &l0 [ha]\n{levels}fixes: *l11\n", "bomb.yaml")


@pytest.mark.parametrize("value", ["[" * 100_000, "&loop [*loop]", "\n  - 'open"], ids=["deep", "loop", "cut"])
def test_broken_yaml_notes_are_an_error_and_not_skipped(value):
    with pytest.raises(SourceError, match=r"not valid YAML \(line \d") as raised:
        read_changelog(f"fixes: {value}\n", "horn.yaml")
    assert not isinstance(raised.value, NotNotesError)


def test_yaml_tags_are_not_acted_on_and_escapes_are_cleaned(tmp_path):
    text = f'fixes:\n- !!python/object/apply:os.mkdir ["{tmp_path}/made"]\n- "Ring \\e[31mthe\\a bell."\n'
    assert notes_in(text, "horn.yaml")[-1].text == "Ring the bell."
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize(
    ("text", "name", "format_name"),
    [
        ('<?xml version="1.0"?>\n<release version="1.0"/>', "CHANGES", "XML"),
        ("<changes><release/></changes>", "changes.xml", "XML"),
        ("name: ferry\nport: 80\nfeatures: [tls, ipv6]\n", "settings.yaml", "YAML"),
        ("name: ferry\nversion: 1.0.0\n", "Chart.yaml", "YAML"),
        ("{{- if .Values.on }}\nsecurity: {{ . }}\n{{- end }}\n", "template.yaml", "YAML"),
        ("apiVersion: v1\nkind: Pod\n", "standard input", "YAML"),
        ('[tool.ferry]\nname = "ferry"\n', "standard input", "TOML"),
        ('{"name": "ferry"}', "package.json", "JSON"),
        ('["1.0", "1.1"]', "standard input", "JSON"),
        ("version,note\n1.0,Horn\n", "changes.csv", "CSV"),
        ("<html><body><div id=app></div><script>load()</script>", "changes.html", "HTML"),
    ],
)
def test_other_structured_files_are_refused_by_name(text, name, format_name):
    with pytest.raises(NotNotesError, match=format_name):
        read_changelog(text, name)


@pytest.mark.parametrize(
    "opening", ["features:\n- Ring the bell.\n\n", "[1.1.0]\n- Ring the bell.\n\n", "<h1>Ferry</h1>\n\n"]
)
def test_prose_that_opens_like_a_structured_file_is_read(opening):
    assert outline(f"{opening}## 1.0.0\n\n- Fix the horn.\n", "CHANGES")[-1] == ("1.0.0", ["Fix the horn."])


PAGE = """
    <!doctype html>
    <title>Ferry 9.9</title><script>let list = "<li>Script</li>"</script>
    <div class="sidebar"><h2>Version 7.7.0</h2><ul><li>Timetables</ul></div>
    <div role="main"><nav><ul><li>Contents</ul></nav>
    <section id="navigation"><header><h2>1.1.0<small>2031-06-01</small><a href="#v1">¶</a></h2></header>
    <h3>Removed</h3>
    <ul><li>The <code>&lt;deck&gt;</code> tag and *stars* in
      __names__ (<a href="https://example.org/ferry/pull/12">#12</a>)
    <li><p>Call <b>this </b>first:<pre>ferry migrate
    ## 0.5.0</pre>
    </ul></section>
    <h2>1.0.0</h2><table><tr><td><ul><li>Sell &lt;b&gt;tickets&lt;/b&gt; &amp; maps.</ul></table>
    </div><footer>Made by the harbour office</footer>
    """


@pytest.mark.parametrize("name", ["changes.html", "https://example.org/changes/"])
def test_a_page_gives_its_content_as_text_with_source_lines(name):
    new, old = read_changelog(dedent(PAGE).lstrip(), name).runs
    assert (new.release.version, new.release.date, old.release.version) == ("1.1.0", "2031-06-01", "1.0.0")
    tag, call = new.notes
    assert tag.text == "The <deck> tag and *stars* in __names__"
    assert (tag.kind, tag.refs, tag.lines) == ("removal", (12,), (7, 8))
    assert (call.text.split(), call.lines) == (["Call", "this", "first:", "ferry", "migrate", "##", "0.5.0"], (9, 10))
    assert [note.text for note in old.notes] == ["Sell <b>tickets</b> & maps."]


def test_a_page_without_marked_content_loses_its_menu():
    page = '<body><h2>Menu</h2><ul><li><a href="/">Home</a></ul><ul><li><h3>1.0.0</h3><ul><li>Fix the horn.'
    assert outline(page, "news.html") == [("1.0.0", ["Fix the horn."])]


def test_a_page_that_frames_a_text_file_is_read_as_that_text():
    page = "<html><h1>News</h1>\n<pre>\n1.1.0\n  * Ring the bell.\n\n1.0.0\n  * Fix the horn.\n</pre>"
    assert outline(page, "news.html")[-2:] == [("1.1.0", ["Ring the bell."]), ("1.0.0", ["Fix the horn."])]
    assert notes_in(page, "news.html")[-1].lines == (7, 7)


def test_lines_of_a_page_are_counted_past_65535():
    page = "<html><h2>1.0.0</h2>" + "\n" * 70_000 + "<ul><li>Fix the horn.</ul>"
    assert notes_in(page, "news.html")[0].lines == (70_001, 70_001)


def test_a_page_that_is_nested_too_deeply_is_refused_and_not_cut():
    with pytest.raises(SourceError, match="nests more than"):
        read_changelog("<html>" + "<div>" * 3000 + "Fix the horn.", "news.html")


@pytest.mark.parametrize("name", ["changes.mdx", "changes.md"])
def test_mdx_loses_its_code_and_tags_but_no_text(name):
    text = """
        import Update from '@site/update'

        export const theme = {
          colour: 'moss',

          size: 2,
        }

        <Update label="1.1.0" description="2031-06-01"
                style={{ wide: a > b }}>
            {/* Ask the purser */}
            - Return a List<Fare> from `<Fares />`.
            - Open the <Link to="/map">map</Link>.
        </Update>

        <Update label="1.0.0" description="2031-01-01">
            - Import it:

              ```js
              import Horn from 'horn'
              ```
        </Update>
        """
    new, old = outline(text, name)
    assert new == ("1.1.0", ["Return a List<Fare> from <Fares />.", "Open the map."])
    assert (old[0], "import Horn from 'horn'" in old[1][0]) == ("1.0.0", True)
    assert notes_in(text, name)[0].lines == (12, 12)


@pytest.mark.parametrize("signer", ["Ada Moor <ada@example.org>", "Ada Moor ada@example.org", "Ada Moor"])
def test_debian_signatures_and_comments_are_no_notes(signer):
    text = (
        "# A comment\nferry (1.0-1) unstable; urgency=low\n\n  * Fix the horn.\n\n"
        f" -- {signer}  Sun, 01 Jun 2031 10:00:00 +0000\n\n# Older entries were removed.\nvim: tw=78\n"
    )
    [run] = read_changelog(text, "changelog").runs
    assert run.release.date == "2031-06-01"
    assert [(note.text, note.authors) for note in run.notes] == [("Fix the horn.", ("Ada Moor",))]


@pytest.mark.parametrize(
    ("tags", "packages"),
    [
        ("ferry-1.2.0 ferry-1.1.0", [None, None]),
        ("v2.0.0 ferry-1.2.0 barge-1.1.0", [None, None, None]),
        ("horn-1.3.0 bell-1.2.0 horn-1.1.0", ["horn", "bell", "horn"]),
        ("chart-0.2.0 v2.1.0 v2.0.0", ["chart", None, None]),
        ("horn@1.3.0", ["horn"]),
    ],
)
def test_hyphenated_tags_name_packages_unless_they_are_one_line_of_versions(tags, packages):
    feed = json.dumps([{"tag_name": tag, "body": "- Fix it."} for tag in tags.split()])
    assert [run.release.package for run in read_changelog(feed, "releases.json").runs] == packages


def test_reading_markdown_imports_no_other_parser():
    code = (
        "import sys; from relnotes.reading.changelog import read_changelog; read_changelog('## 1.0\\n- Horn', 'a.md');"
        "print({'yaml', 'lxml', 'packaging'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


@pytest.mark.parametrize(
    "text",
    [
        'kind: BREAKING CHANGES\ncomponent: deck\nbody: Fares are in cents.\ntime: 2031-06-01\ncustom:\n  Issue: "7"\n',
        "change_type: breaking\ncomponent: deck\nnote: Fares are in cents.\nissues: [7]\nsubtext:\n",
    ],
)
def test_a_fragment_of_changie_or_chloggen_is_one_note(text):
    [note] = notes_in(text, "fares.yaml")
    assert (note.text, note.kind, note.refs, note.groups) == ("Fares are in cents.", "breaking", (7,), ("deck",))


def test_an_html_table_may_hold_a_release_in_each_row():
    page = (
        "<table><tr><th>Version<th>Date<th>Changes"
        "<tr><td>1.3<td>2031-03-01<td>Knots hold"
        "<tr><td>1.2<td>2031-02-01<td><ul><li>Oars float<li>Ramps fold</ul>"
        "<tr><td>1.1<td>2031-01-01<td>Horns sound</table>"
    )
    assert [(one.version, one.text) for one in view_of(page, name="changes.html").entries] == [
        ("1.3", "Knots hold"),
        ("1.2", "Oars float"),
        ("1.2", "Ramps fold"),
        ("1.1", "Horns sound"),
    ]


def test_an_html_badge_is_a_label():
    page = '<h2>1.2</h2><h3>Added</h3><ul><li><span class="badge">Breaking</span> Fares are in cents</ul>'
    (entry,) = view_of(page, name="changes.html").entries
    assert entry.action_required


@pytest.mark.parametrize("status", [" (unveröffentlicht)", "\n\n> This version has not been released yet."])
def test_other_ways_to_say_that_a_release_is_pending(status):
    runs = read_changelog(f"## 1.3.0{status}\n\n- Oars\n\n## 1.2.0\n\n- Ropes\n", "CHANGELOG.md").runs
    assert [(run.release.pending, len(run.notes)) for run in runs] == [(True, 1), (False, 1)]


@pytest.mark.parametrize(("named", "is_pending"), [("2.1", True), ("2.2", False)])
def test_a_notice_that_names_its_own_release_makes_it_pending(named, is_pending):
    text = f"# Notes for the 2.1 series\n\n**⚠ Ferry {named} has not been released yet! ⚠**\n\n- Oars float\n"
    (run,) = read_changelog(text, "2.1-NOTES.md").runs
    assert (run.release.pending, len(run.notes)) == (is_pending, 1 if is_pending else 2)


def test_releases_behind_a_comment_are_called_invalid_json():
    with pytest.raises(SourceError, match=r"not valid JSON .*line 1"):
        read_changelog('// saved today\n[{"tag_name": "v1.0.0", "body": "- Oars"}]', "releases.json")
