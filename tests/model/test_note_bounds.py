"""What counts as one note, and what is left out."""

from textwrap import dedent

import pytest

from relnotes.reading.changelog import read_changelog
from tests.support import texts, view_of


def notes(text, name="CHANGELOG.md"):
    heading = (
        "2.0.0\n=====\n\n" if name.endswith(".rst") else "== 2.0.0\n\n" if name.endswith(".adoc") else "# 2.0.0\n\n"
    )
    return [note for run in read_changelog(heading + dedent(text).lstrip("\n"), name).runs for note in run.notes]


def rows(text, name="CHANGELOG.md"):
    return [note.text.partition("\n")[0] for note in notes(text, name)]


def alerts(note):
    return [name for name, _ in note.alerts]


def test_a_topic_keeps_its_prose_code_lists_and_examples():
    (note,) = notes("""
        ## Breaking changes

        ### Fares are given in cents (#12 by @ada) {#fares}

        A bare number meant euros.

        1. Stop the till.
        2. Multiply each fare.

        #### Example

        ```toml
        fare = 450
        ```

        **Full changelog**: https://example.org/compare/v1.0.0...v2.0.0
        """)
    assert note.text == (
        "Fares are given in cents\nA bare number meant euros.\n1. Stop the till.\n2. Multiply each fare.\n"
        "Example\nfare = 450"
    )
    assert (note.section, note.kind, note.refs, note.authors) == (("Breaking changes",), "breaking", (12,), ("ada",))
    assert note.lines == (5, 16)


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("Deck.load()", "It takes a weight.\n\nThe old form still works."),
        ("Cabin plans", "Two sizes are known:\n\n- single\n- double"),
        ("The horn has moved", "It is aft now.\n\n- Pilots hear it sooner.\n- Cooks do not."),
        ("The horn is no longer steam-driven", "- Pilots hear it sooner.\n- Cooks do not."),
        ("Quieter horn (#4)", "```\nhorn --soft\n```"),
        ("New function deck.load", "It takes a weight.\n\nCarts count double.\n\n(gh-12)"),
    ],
)
def test_a_heading_that_names_one_change_is_one_note(title, body):
    (note,) = notes(f"## {title}\n\n{body}\n")
    assert (note.text.split()[:1], note.section) == (title.split()[:1], ())


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("Bug fixes", "The horn sounds.\n\nThe bell rings."),
        ("Engine room", "- The horn sounds.\n- The bell rings."),
        ("Engine room", "Fixed the horn.\n\nAdded a bell."),
        ("Renamed commands", "- `toot` is `horn`\n- `ding` is `bell`"),
        ("Changes to the engine room", "- The horn sounds.\n- The bell rings."),
        ("Packaging updates and notes for ports", "- The horn sounds.\n- The bell rings."),
        ("The engine room has been refitted", "- The horn sounds (#1)\n- The bell rings (#2)"),
    ],
)
def test_a_heading_over_several_changes_is_a_section(title, body):
    assert [note.section for note in notes(f"## {title}\n\n{body}\n")] == [(title,), (title,)]


def test_a_topic_takes_the_alert_that_its_heading_gave_as_a_section():
    (note,) = notes("## WARNING: moor first\n\nThe ramp moves.\n\nSo does the rail.\n")
    assert "action" in alerts(note)


def test_a_fragment_may_be_one_topic():
    (run,) = read_changelog("#### Fix the horn (#4 by @ada)\n\n```\nhorn\n```\n", "4.md", "unreleased").runs
    assert [(note.text, note.refs) for note in run.notes] == [("Fix the horn\nhorn", (4,))]


def test_an_advisory_shows_no_underline():
    (note,) = notes("CVE-2099-1234: Leaky hull\n-------------------------\n\nWater gets in.\n", "a.rst")
    assert note.text == "CVE-2099-1234: Leaky hull\nWater gets in."


def test_labels_nest_and_pass_on_their_kind_and_scope():
    found = notes("""
        - **deck**:
          - remove:
            - the aft ladder
              - and its rail
          - Paint it green
            ```
            - not a note
            ```
        """)
    assert [(note.section, note.text) for note in found] == [
        (("deck", "remove"), "the aft ladder\n• and its rail"),
        (("deck",), "Paint it green\n- not a note"),
    ]
    assert (alerts(found[0]), found[0].groups, alerts(found[1])) == (["removal"], ("deck",), [])


@pytest.mark.parametrize("label", ["Breaking changes:", "**Engine room**", "`hull`, `mast`", "3 minor fixes", "引擎"])
def test_a_label_bullet_is_a_section(label):
    assert rows(f"- {label}\n  - The horn sounds\n  - The bell rings\n") == ["The horn sounds", "The bell rings"]


def test_a_label_bullet_in_asciidoc():
    assert rows("* Fixes\n** The horn sounds\n** The bell rings\n", "a.adoc") == ["The horn sounds", "The bell rings"]


@pytest.mark.parametrize(
    "parent", ["Rebuild the ramp", "Faster boarding", "`ramp()` (#4):", "deps: rope@1.2.0", "The ramp is wider:"]
)
def test_a_bullet_that_says_something_keeps_its_children(parent):
    assert len(notes(f"- {parent}\n  - for small cars\n  - for large carts\n")) == 1


def test_bare_names_stay_with_their_label():
    assert [note.text for note in notes("- Ports:\n  - Oban\n  - Mull\n")] == ["Ports:\n• Oban\n• Mull"]


def test_a_bare_name_does_not_end_a_breaking_label():
    (note,) = notes("**Breaking changes**\n\nEngine Room\n\n- The horn is aft.\n")
    assert (note.section, note.kind) == (("Breaking changes", "Engine Room"), "breaking")


@pytest.mark.parametrize(
    "aside",
    [
        "## New Contributors\n* @ada made their first contribution in https://example.org/pull/4",
        "## Committers: 2\n- Ada Moor ([@ada](https://example.org/ada))\n- ben77",
        "## Credits\nMany people helped:\n\nAda Moor, Ben de Wit, cleo",
        "Thanks to the 2 contributors to this release:\n\n- Ada Moor\n- Ben Oak",
        f"## Checksums\n- `{'ab' * 32}` ferry.zip",
        "## Downloads\n- [For Linux](https://example.org/ferry.tar.gz)",
        "## Images\n| Name | Size |\n|--|--|\n| images.example/ferry/hull:v2.0.0 | 9 MB |",
        "## Older releases\n- [v1.0](https://example.org/v1.0)",
        "- Full changelog: https://example.org/compare/v1.0.0...v2.0.0",
        "}return a},b.each({go:function(c){var d=[];for(;c;){d.push(c)};return{e:d}}})",
        "Here is what has changed since 1.0:",
        "-- Ada Moor",
    ],
)
def test_what_is_no_change_is_left_out(aside):
    assert rows(f"- Fix the horn (#1)\n\n{aside}\n") == ["Fix the horn"]


@pytest.mark.parametrize(
    "text",
    [
        "## Credits\n- Unused credits expire after a year",
        "## Downloads\n- Resume a broken download",
        "## Contributors\nThe `--crew` flag has been removed, thanks to everyone who asked.",
        "Thanks to our contributors, ferries now run at night.",
        "- List contributors on the About page",
        f"- {'ab' * 20} Fix typo",
    ],
)
def test_a_change_that_looks_like_an_aside_is_kept(text):
    assert len(notes(text)) == 1


def test_what_may_be_no_change_goes_last():
    text = "Ferry 2.0.0 is now available.\n\n## Fixes\n\nSee the wiki for more.\n\n- Fix the horn\n"
    assert rows(text) == ["Fix the horn", "Ferry 2.0.0 is now available.", "See the wiki for more."]


def test_a_paragraph_that_follows_on_stays_with_its_note():
    text = "The horn is louder.\n\nBefore:\n\n```\ntoot\n```\n\nSee the wiki.\n\nThe bell is new.\n"
    assert [note.text for note in notes(text)] == [
        "The horn is louder.\nBefore:\ntoot\nSee the wiki.",
        "The bell is new.",
    ]


@pytest.mark.parametrize(
    "table",
    [
        "======  ========\nOld     New\n======  ========\n``a``   :func:`b`\n\n        too\n======  ========",
        "+-------+-----------+\n| Old   | New       |\n+=======+===========+\n| ``a`` | :func:`b` |\n"
        "|       | too       |\n+-------+-----------+",
        ".. list-table::\n   :header-rows: 1\n\n   * - Old\n     - New\n   * - ``a``\n     - :func:`b`\n       too",
        '.. csv-table::\n   :header: "Old", "New"\n\n   "``a``", ":func:`b` too"',
    ],
)
def test_a_table_in_restructuredtext_reads_as_a_table(table):
    (note,) = notes(f"Names have changed.\n\n{table}\n", "a.rst")
    assert note.text == "Names have changed.\nOld │ New\na   │ b too"


def test_restructuredtext_leaves_no_markup():
    text = """
        .. |product| replace:: *Ferry*
        .. |deg| unicode:: U+00B0

        * |product| turns by 90\\ |deg| [1]_.

          .. _turning:

          .. A comment
             on two lines.

          .. image:: turn.png
             :alt: A turn

          .. admonition:: Hold on
             :class: tip

             The deck tilts.
        """
    assert [note.text for note in notes(text, "a.rst")] == ["Ferry turns by 90°.\nHold on\nThe deck tilts."]


@pytest.mark.parametrize("label", ["\n Engine fixes (port side):\n", "Security\n"])
def test_a_label_in_plain_text_heads_its_bullets(label):
    text = f"Version 2.0.0 (2031-06-01)\n{label}   * Oil the shaft\n   * Tighten the belt\n"
    (run,) = read_changelog(text, "ChangeLog").runs
    assert [(note.text, len(note.section)) for note in run.notes] == [("Oil the shaft", 1), ("Tighten the belt", 1)]


def test_a_label_may_name_many_packages():
    packages = ", ".join(f"`ferry-plugin-number-{number}`" for number in range(40))
    assert rows(f"- {packages}\n  - Oil the shaft\n  - Tighten the belt\n") == ["Oil the shaft", "Tighten the belt"]


@pytest.mark.parametrize(
    "aside", ["The following sections list what is new.", "Release highlights: https://example.org/2.0"]
)
def test_words_about_the_page_go_last(aside):
    assert rows(f"{aside}\n\n- Oil the shaft\n") == ["Oil the shaft", aside]


def test_a_link_to_the_release_is_no_note():
    assert rows("[GitHub release](https://example.org/2.0)\n\n- Oil the shaft\n") == ["Oil the shaft"]


def test_the_default_role_shortens_a_name():
    (note,) = notes("- `~ferry.Deck.load()` is quick (:tickets:`#7, #8`).\n", "NEWS.rst")
    assert (note.text, note.refs) == ("load() is quick", (7, 8))


def test_markdown_that_was_generated_with_tags_and_escapes():
    text = """
        - <a href="#bugfixes">Bugfixes</a>

        ### Release Summary

        A small release\\.

        ### Bugfixes

        * Oil <code>main\\_shaft</code>\\.
    """
    assert rows(text) == ["A small release.", "Oil main_shaft."]


@pytest.mark.parametrize("sequel", ["Previously, it squeaked.", "Thanks to Ada Moor for this fix!"])
def test_history_and_thanks_stay_with_their_change(sequel):
    (note,) = notes(f"This patch fixes the |.shaft|.\n\n{sequel}\n", "NEWS.rst")
    assert (note.text, note.kind) == (f"This patch fixes the shaft.\n{sequel}", "fix")


@pytest.mark.parametrize(
    "top",
    [
        "## Deprecation policy\n\n- A flag is deprecated for a year before it is removed.\n",
        "- `2.0.x` Releases - [2.0.0](#200) | [2.0.1](#201)\n",
    ],
)
def test_a_policy_or_an_index_above_the_releases_is_left_out(top):
    runs = read_changelog(f"# Changelog\n\n{top}\n## 2.0.0\n\n- Oil the shaft\n", "CHANGELOG.md").runs
    assert [note.text for run in runs for note in run.notes] == ["Oil the shaft"]


@pytest.mark.parametrize(
    "aside",
    [
        "## Mitwirkende\n\n- Ada Moor",
        "## People who helped\n\n- @ada, @bo",
        "**Contributors:** @ada, @bo",
        "Contributors to this release: Ada Moor and Bo Lind.",
        f"## Verify\n\n- SHA256 (ferry.zip) = {'3f' * 32}",
        "## Get it\n\n- [Windows](https://example.org/ferry.exe)",
        "Download: [tar](https://example.org/f.tar.gz) | [zip](https://example.org/f.zip)",
        "[View changes on GitHub](https://example.org/compare/v1...v2)",
        "**Full Changelog**: v1.0.0...v2.0.0",
        "| Image | Tag |\n| --- | --- |\n| boats/ferry | v2.0.0 |",
        "Was this page helpful?",
        "© 2031 Example Boats",
        "This release includes a few minor fixes:",
    ],
)
def test_credits_files_and_captions_are_left_out_however_they_are_laid_out(aside):
    assert [note.text for note in notes(f"- Knots hold\n\n{aside}\n")] == ["Knots hold"]


def test_a_note_that_links_to_a_file_stays():
    assert rows("- Signed [the installer](https://example.org/ferry.exe)\n") == ["Signed the installer"]


@pytest.mark.parametrize(
    ("label", "kind"),
    [("[Deck]", "other"), ("The following bugs were fixed:", "fix"), ("Changes that may break your code:", "breaking")],
)
def test_a_bullet_that_only_announces_its_list_is_a_label(label, kind):
    found = notes(f"- {label}\n  - Oars are long\n  - Ropes are short\n")
    assert [(note.text, note.kind) for note in found] == [("Oars are long", kind), ("Ropes are short", kind)]


def test_a_line_that_names_a_group_of_changes_is_its_section():
    (note,) = notes("Fixes for ramps and ropes:\n\n- Knots hold\n")
    assert (note.section, note.kind) == (("Fixes for ramps and ropes",), "fix")


@pytest.mark.parametrize("more", ["Additionally, it is red.", "Note that it is red.", "Previously, it was red."])
def test_a_later_paragraph_stays_with_its_change(more):
    assert rows(f":func:`horn` is loud.\n\n{more}\n", "CHANGES.rst") == ["horn is loud."]


def test_a_wrapped_dash_is_no_bullet_in_restructuredtext():
    full = "The ramp folds by itself at low tide, and at high tide as well"
    assert rows(f"{full}\n- if it is dry.\n\n* {full}\n  - or wet.\n", "CHANGES.rst") == [
        f"{full} - if it is dry.",
        f"{full} - or wet.",
    ]
    assert rows(f"{full}\n- Oars\n- Ropes\n", "CHANGES.rst") == [full, "Oars", "Ropes"]


def test_a_summary_keeps_only_what_the_details_lack():
    found = notes("""
        ## Summary

        * Fix #7: Knots hold
        * Fix #8: Oars float

        ## Details

        * Bugfix #7: Knots hold

          They slipped.
        """)
    assert [note.text for note in found] == ["Fix #8: Oars float", "Bugfix #7: Knots hold\nThey slipped."]


def test_a_byline_gives_the_authors_of_a_topic():
    (note,) = notes("## The horn is louder\n\nBy a half.\n\nContributed by Ada Moor and Bo Lind (PR #7).\n")
    assert (note.text, note.authors, note.refs) == ("The horn is louder\nBy a half.", ("Ada Moor", "Bo Lind"), (7,))


def test_a_heading_with_a_label_can_be_a_topic():
    assert rows("## New: night ferry\n\nIt sails at ten.\n\nIt has beds.\n") == ["New: night ferry"]


def test_a_list_that_is_indented_one_space_too_little_stays_in_its_note():
    text = (
        "## 1.0.0\n\n - Piers are chosen anew.\n  The choice depends on the tide:\n  - high: the north pier\n"
        "  - low: the south pier\n\n  Keep your maps. (#12)\n  - The horn is louder. (#13)\n"
    )
    assert [(entry.lines, entry.refs) for entry in view_of(text).entries] == [((3, 8), (12,)), ((9, 9), (13,))]


@pytest.mark.parametrize(
    ("remark", "has_alert"),
    [
        ("Per-part logs have been deprecated. Read [this one](https://example.org/CHANGELOG.md).", False),
        ("Access logs have been deprecated. Read [why](https://example.org/why).", True),
        ("The lamp has been deprecated. Read [this one](https://example.org/CHANGELOG.md).", True),
    ],
)
def test_a_remark_that_retires_the_changelog_is_no_alert(remark, has_alert):
    view = view_of(f"# Lamp\n\n{remark}\n\n## 2.2.0\n\n- Blink.\n\n## 2.1.0\n\n- Shine.\n", "is:alert")
    assert bool(view.entries) == has_alert


def test_a_script_tag_is_no_note():
    assert texts(view_of('## 1.0.0\n\n<script async src="//example.org/ad.js"></script>\n\n- Oars\n')) == ["Oars"]


@pytest.mark.parametrize(("more", "versions"), [("", ["2.0.0"]), ("  - No oars\n", ["2.0.0", None])])
def test_a_summary_has_no_alert_if_its_release_tells_as_much(more, versions):
    summary = f"# Breaking changes\n\n## Summary\n\n- [v2.0.0](#v200)\n  - No horn\n{more}\n"
    view = view_of(f"{summary}## v2.0.0\n\n- The horn is removed.\n\n## v1.0.0\n", "is:alert", "BREAKING.md")
    assert [entry.version for entry in view.entries] == versions
