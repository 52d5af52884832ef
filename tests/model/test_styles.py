"""One case for each way of heading a release. To add a style, add a line here first."""

import json

import pytest

from tests.support import texts, view_of

DAYS = {"1.10.0": (2024, 5, 23, "May"), "1.9.1": (2024, 3, 14, "March"), "1.9.0": (2023, 11, 2, "November")}

# Each template makes one release with the notes {a} and {b}.
DATED = {
    "keep a changelog": "## [{v}] - {iso}\n\n### Fixed\n\n- {a}\n- {b}\n",
    "conventional": "# [{v}](https://example.org/compare/x...v{v}) ({iso})\n\n* {a}\n* {b}\n",
    "no space after the marks": "##{v} ({iso})\n* {a}\n* {b}\n",
    "setext": "{v} / {iso}\n==========\n\n  * {a}\n  * {b}\n",
    "date first": "## {iso}, Version {v} 'Heron' (LTS), @ada\n\n* {a}\n* {b}\n",
    "product name": "## Tidewatch {v} ({month} {d}, {y})\n\n* {a}\n* {b}\n",
    "code name": "## v{v} - The Long Way Home ({d} {month} {y})\n\n* {a}\n* {b}\n",
    "date below": "### {v}\n\n_Released on {month} {d}th, {y}_\n\n- {a}\n- {b}\n",
    "date right below": "## Version {v}\nRelease date: {iso}\n- {a}\n- {b}\n",
    "date as a sub-heading": "## {v}\n#### {iso}\n- {a}\n- {b}\n",
    "date as a bullet": "## {v}\n\n- Released: {iso}\n- {a}\n- {b}\n",
    "date beside a link": "## {v}\n\n{iso} · [Full diff](https://example.org/d)\n\n- {a}\n- {b}\n",
    "date below a link": "## {v}\n\n[Compare](https://example.org/d)\n\n_{iso}_\n\n- {a}\n- {b}\n",
    "date in a sentence": "## {v}\n\nThis version was released on {iso}.\n\n- {a}\n- {b}\n",
    "date above": "## {iso}\n\n### v{v}\n\n- {a}\n- {b}\n",
    "bold line": "**v{v}** ({iso})\n\n- {a}\n- {b}\n",
    "html": '<h2 id="x">{v} <small>{iso}</small></h2>\n<ul>\n<li>{a}</li>\n<li>{b}</li>\n</ul>\n',
    "details": "<details>\n<summary>v{v} - {iso}</summary>\n\n- {a}\n- {b}\n\n</details>\n",
    "bullet with sub-bullets": "* {v} ({iso})\n    * {a}\n    * {b}",
    "bold bullet": "- **{v}** - {iso}\n  - {a}\n  - {b}",
    "rst": "Version {v}\n--------------\n\nReleased {iso}\n\n-   {a}\n-   {b}\n",
    "rst backticks": "{v} - {iso}\n``````````````````````\n\n* {a}\n* {b}\n",
    "rst fields": "{v}\n======\n\n:release-date: {iso} 8:15 P.M GMT+3\n:release-by: Ada Moor\n\n- {a}\n- {b}\n",
    "rst directives": ".. changelog::\n    :version: {v}\n    :released: {month} {d}, {y}\n\n"
    "    .. change::\n\n        {a}\n\n    .. change::\n        :tickets: 7\n\n        {b}\n",
    "rst overlined": "==================\nWhat's new in {v} ({iso})\n==================\n\n- {a}\n- {b}\n",
    "asciidoc": "== {v} ({iso}) - @ada\n\nBug Fixes::\n\n  * {a}\n  * {b}\n",
    "rdoc": "=== {v} / {iso}\n\n* {a}\n* {b}\n",
    "wordpress": "= {v} - {iso} =\n* {a}\n* {b}\n",
    "textile": "h2. {v} ({iso})\n\n* {a}\n* {b}\n",
    "gnu": "* Noteworthy changes in release {v} ({iso}) [stable]\n\n** Bug fixes\n\n  {a}\n\n  {b}\n",
    "columns": "Changes with tidewatch {v}                {d} {month} {y}\n\n    *) {a}\n\n    *) {b}\n",
    "no bullets": "Version {v} [{month} {d}, {y}]\n  {a}\n  {b}\n",
    "cpan": "{v}   {iso}T10:00:00Z\n    - {a}\n    - {b}\n",
    "ctime": "{v}  Thu {month} {d} 10:11:12 CET {y}\n\t- {a}\n\t- {b}\n",
    "rpm": "* Thu {month} {d} {y} Ada Moor <ada@example.org> - {v}\n- {a}\n- {b}\n",
    "dotted date first": "{y}.{m:02}.{d:02}, Version {v} (Stable)\n\n* {a}\n\n* {b}\n",
    "php": "{d:02} {month} {y}, Tide {v}\n\n- {a}\n- {b}\n",
    "banner": "-----------------------------\nTidewatch {v}, {iso}\n-----------------------------\n o {a}\n o {b}\n",
    "tight": "v{v} ({iso})\n- {a}\n- {b}",
    "day first": "## {v} ({d:02}/{m:02}/{y})\n- {a}\n- {b}\n",
    "month first": "## {v} ({m}/{d}/{y})\n- {a}\n- {b}\n",
    "german": "## Version {v} vom {d:02}.{m:02}.{y}\n- {a}\n- {b}\n",
    "chinese": "## 版本 {v}（{y}年{m}月{d}日）\n- {a}\n- {b}\n",
    "japanese": "■ ver.{v} ({y}/{m:02}/{d:02})\n・{a}\n・{b}\n",
    "shouting": "RELEASE V{v} - {d} {MONTH} {y}\n\n* {a}\n* {b}\n",
    "debian": "tide ({v}) unstable; urgency=low\n\n  * {a}\n  * {b}\n\n"
    " -- A <a@example.org>  Thu, {d} {month} {y} 10:00:00 +0100\n",
}
UNDATED = {
    "bare": "{v}\n- {a}\n- {b}\n",
    "outline with dashes": "* Noteworthy changes in release {v}\n- {a}\n- {b}\n",
    "outline with a full stop": "* Changes in Tidewatch {v}.\n\n** {a}\n\n** {b}\n",
    "named range": "Changes from Tide+ 1.0 to Tide+ {v}\n====\n* {a}\n* {b}\n",
    "colon": "v{v}:\n  - {a}\n  - {b}\n",
    "overview": "Overview of changes in Tidewatch {v}\n=====================================\n\n* {a}\n* {b}\n",
    "product heading": "## Tidewatch {v}\n\n- {a}\n- {b}\n",
    "product line": "Tidewatch {v}\n\n- {a}\n- {b}\n",
    "r package": "# tidewatch {v}\n\n* {a}\n\n* {b}\n",
    "capitals": "CHANGES WITH {v}:\n\n        * {a}\n\n        * {b}\n",
    "french": "## Nouveautés de la version {v}\n\n- {a}\n- {b}\n",
    "release suffix": "# {v} Release Notes\n\n- {a}\n- {b}\n",
    "centred": "            Version {v}\n            Release Notes\n\no {a}\no {b}\n",
    "org": "* Version {v}\n** Fixes\n- {a}\n- {b}\n",
}


def changelog(template, versions=tuple(DAYS)):
    releases = []
    for version in versions:
        y, m, d, month = DAYS[version]
        notes = {"a": f"Moorings of {month} are kept.", "b": f"Tides of {month} are shown."}
        releases.append(
            template.format(
                v=version, iso=f"{y}-{m:02}-{d:02}", y=y, m=m, d=d, month=month, MONTH=month.upper(), **notes
            )
        )
    return "\n".join(releases).encode()


@pytest.mark.parametrize("oldest_first", [False, True])
@pytest.mark.parametrize("style", [*DATED, *UNDATED])
def test_style(style, oldest_first):
    view = view_of(changelog((DATED | UNDATED)[style], list(DAYS)[:: -1 if oldest_first else 1]), name="CHANGES")
    dates = [f"{y}-{m:02}-{d:02}" if style in DATED else None for y, m, d, _ in DAYS.values()]
    assert [(release.version, release.date) for release in view.releases] == list(zip(DAYS, dates, strict=True))
    assert [(entry.version, entry.text) for entry in view.entries] == [
        (version, text)
        for version, (*_, month) in DAYS.items()
        for text in (f"Moorings of {month} are kept.", f"Tides of {month} are shown.")
    ]


def versions(text, **options):
    return [release.version for release in view_of(text, **options).releases]


def test_whole_numbers_and_days_can_be_versions():
    assert versions("CHANGES WITH 255:\n\n  * One.\n\nCHANGES WITH 254:\n\n  * Two.\n", name="NEWS") == ["255", "254"]
    assert versions("## v12\n- One.\n## v11\n- Two.\n") == ["12", "11"]
    assert versions("## 2024-03-20\n- One.\n## 2024-01-15\n- Two.\n") == ["2024-03-20", "2024-01-15"]
    assert versions("## 2024.03.20\n- One.\n## 2024.1.15\n- Two.\n") == ["2024.03.20", "2024.1.15"]


def test_a_range_of_whole_numbers_heads_its_second():
    text = "".join(f"\tChanges between tide versions {a} and {b}\n\n* A note.\n\n" for a, b in ((35, 41), (30, 35)))
    assert versions(text.encode(), name="NEWS") == ["41", "35"]


def test_latest_changes_are_unreleased():
    assert versions("## Latest Changes\n- New.\n## 1.0.0\n- Old.\n") == ["unreleased", "1.0.0"]


def test_a_summary_that_starts_with_the_date_dates_the_release_and_stays():
    view = view_of("## 1.1.0\n\nReleased 2024-03-01. Sails are larger.\n\n## 1.0.0\n\nOars last until 2030-01-01.\n")
    assert [release.date for release in view.releases] == ["2024-03-01", None]
    assert len(view.entries) == 2


@pytest.mark.parametrize(
    ("tag", "expected"), [(" (tag: v1.2.0, main)", ["unreleased", "1.2.0"]), ("", ["2024-03-15", "2024-03-14"])]
)
def test_git_log(tag, expected):
    commit = "commit {}\nAuthor: Ada Moor <a@example.org>\nDate:   Thu Mar {} 10:00:00 2024 +0100\n\n    {}\n\n"
    text = commit.format("a1" * 20, 15, "fix: knots hold\n    \n    Even wet.\n    \n    Signed-off-by: Ada Moor")
    text += " rope.c | 2 +-\n\n" + commit.format("b2" * 20 + tag, 14, "Add sails (#7)")
    entries = view_of(text.encode(), name="ChangeLog").entries
    assert [one.version for one in entries] == expected
    assert [(one.text, one.kind, one.refs, one.authors) for one in entries] == [
        ("fix: knots hold\nEven wet.", "fix", (), ("Ada Moor",)),
        ("Add sails", "feature", (7,), ("Ada Moor",)),
    ]


def test_git_log_in_one_line_each():
    text = "a1b2c3d (HEAD -> main) Fix the horn (#12)\nb2c3d4e (main, tag: v1.1.0) (Re)paint\nc3d4e5f Add a keel\n"
    found = [(one.version, one.text) for one in view_of(text, name="log").entries]
    assert found == [("unreleased", "Fix the horn"), ("1.1.0", "(Re)paint"), ("1.1.0", "Add a keel")]


@pytest.mark.parametrize(
    "line",
    [
        "{v} - {words}",
        "{v}:\t{words}",
        "* {v} - {words}",
        "- **v{v}** (2024-03-20): {words}",
        "v{v}, 2024-03-20 -- {words}\n",
        "2024-03-20 {v} {words}",
        "## [{v}](https://example.org/{v}) - {words} (2024-03-20)",
        "<h2>{v}</h2><ul><li>{words}</li></ul>",
    ],
)
def test_a_note_may_share_a_line_with_its_release(line):
    notes = [("1.2.0", "Fix the horn"), ("1.1.1", "Typo"), ("1.1.0", "修复启动时的崩溃"), ("1.0.0", "First release")]
    text = "".join(line.format(v=version, words=words) + "\n" for version, words in notes)
    assert [(one.version, one.text) for one in view_of(text).entries] == notes


@pytest.mark.parametrize(
    "words", ["The Long Way Home", "Jan van der Berg", "by Ada Moor", "ada moor <a@example.org>", "'old grey heron'"]
)
def test_a_code_name_or_credit_is_no_note(words):
    assert texts(view_of(f"## 1.1.0 - {words}\n- One\n## 1.0.0 - Mend the horn\n- Two\n")) == [
        "One",
        "Mend the horn",
        "Two",
    ]


def test_a_signed_note_beside_a_day_is_kept():
    text = "2024-03-20 Mend the horn - Ada Moor (a@example.org)\n2024-03-19  Ben de Wit  <b@example.org>\n\n\t* Paint\n"
    assert texts(view_of(text, name="ChangeLog")) == ["Mend the horn - Ada Moor (a@example.org)", "Paint"]


@pytest.mark.parametrize("head", ["{}: ", "## {} (2024-03-01): "])
def test_words_after_a_colon_are_kept_whole(head):
    notes = [
        "Migrate from Travis", "change the default port", "Mail root@localhost on failure", "Removed Windows Support",
        '"foo" option removed', "(breaking) drop the bell", "[SECURITY] escape names", "--force is gone", "Needs C#",
    ]  # fmt: skip
    text = "".join(head.format(f"1.{9 - n}.0") + f"{note}\n" for n, note in enumerate(notes))
    assert [(one.version, one.text) for one in view_of(text).entries] == [
        (f"1.{9 - n}.0", note) for n, note in enumerate(notes)
    ]


@pytest.mark.parametrize(
    "listing",
    [
        "Supported:\n\n- 3.11: fully\n- 3.10: until June\n- 3.9: no more",
        "| Component | Version | Notes |\n|--|--|--|\n| etcd | 3.5.9 | Bundled |\n| dns | 1.10.1 | Bundled |",
    ],
)
def test_a_listing_of_other_versions_heads_no_release(listing):
    assert versions(f"# Notes\n\n{listing}\n\n## Fixes\n\n- Fix the bell.\n") == []


def test_a_table_of_versions_in_a_known_release_is_a_note():
    body = "| Version | Notes |\n|--|--|\n| 3.5.9 | Bundled |\n\n## Breaking\n\n- Removed the bell.\n"
    for text, name in ((json.dumps([{"tag_name": "v2.0.0", "body": body}]), "a.json"), (body, "notes-2.0.0.md")):
        assert [one.version for one in view_of(text, name=name).entries] == ["2.0.0", "2.0.0"]


def test_words_behind_a_summary_tag_are_kept():
    (entry,) = view_of("## 1.0.0\n<details><summary>Fixes</summary> The horn sounds.</details>\n").entries
    assert (entry.kind, entry.text) == ("fix", "The horn sounds.")


@pytest.mark.parametrize("heading", ["## v9-{}-0", "## REL_9_{}_0"])
def test_a_tag_name_is_a_version(heading):
    assert versions("".join(heading.format(n) + "\n- A note.\n" for n in (1, 0))) == ["9.1.0", "9.0.0"]


def test_dated_headings_within_a_release_hide_no_later_release():
    advisories = "".join(f"** Advisory 2024-01-0{day}\n\n  A leak.\n\n" for day in (1, 2))
    text = "".join(f"* Version 1.{n} (2024-02-0{n})\n\n" + advisories * (n == 3) for n in (4, 3, 2, 1))
    assert versions(text, name="NEWS") == ["1.4", "1.3", "1.2", "1.1"]


def test_a_version_in_the_name_does_not_hide_the_releases_of_other_series():
    text = "".join(f"## tide 3.{n}\n- A note.\n" for n in range(9, -1, -1))
    assert len(versions(text, name="CHANGELOG-PRE-4.0.md")) == 10
    assert versions(text[: len(text) // 2], name="release-notes-4.0.md") == ["4.0.0"]


def test_a_revision_stamp_is_no_release():
    text = "$Id: NEWS,v 1.99 2024/01/08 ada $\n=====\n\n1.1 (2024-01-02)\n- One.\n\n1.0 (2023-01-02)\n- Two.\n"
    assert versions(text, name="NEWS") == ["1.1", "1.0"]


def test_a_style_may_change_over_the_years():
    new = "".join(f"* Noteworthy changes in release {v} (2024-01-02)\n\n  A note.\n\n" for v in ("2.1", "2.0"))
    old = "".join(f"Major changes in Tide {v}\n\n* A note.\n\n" for v in ("1.2", "1.1", "1.0"))
    assert versions(new + old, name="NEWS") == ["2.1", "2.0", "1.2", "1.1", "1.0"]
    assert versions("".join(f"## tide {v}\n- A note.\n" for v in ("122", "121", "0.120", "0.119", "0.118")))[0] == "122"


def test_the_first_of_several_like_headings_is_no_title():
    view = view_of("# 1.10 Release Notes\n- New.\n# 1.9 Release Notes\n- Old.\n")
    assert [entry.version for entry in view.entries] == ["1.10", "1.9"]


def test_topics_examples_and_templates_are_no_releases():
    text = """
        <!--
        ## 9.0.0 - 2030-01-01
        -->
        ## 1.1.0
        ### Upgrading from 1.0.0
        - Copy the folder.
        ### Postgres 9.6
        #### 3.1 Ports
        - Name the port.

        ```
        ## 8.0.0
        ```
        ## 1.0.0
        0.9.0 is no longer available.
        """
    assert versions(text) == ["1.1.0", "1.0.0"]


@pytest.mark.parametrize("trap", ["```\nleft open", "<!-- left open", "<table>", "```sh\nopen\n\n## Example"])
def test_what_is_left_open_swallows_no_release(trap):
    view = view_of(f"## 2.0.0\n\n- New.\n\n{trap}\n\n## 1.0.0\n\n- Old.\n\n```sh\nrun\n```\n")
    assert view.entries[-1].version == "1.0.0"
    assert view.entries[-1].text.startswith("Old.")


def test_ranges_head_their_second_version_and_the_overview_is_the_dot_zero():
    text = "Big changes\n\nLooms are faster.\n\n1.3.0 to 1.4.0\n\nOne #1\nTwo #2\n\n1.4.0 to 1.4.1\n\nThree #3\n"
    view = view_of(text, name="notes.txt")
    assert [(one.version, one.since) for one in view.releases] == [("1.4.1", "1.4.0"), ("1.4.0", "1.3.0")]
    assert [(one.version, one.text) for one in view.entries][-3:] == [
        ("1.4.0", "Looms are faster."),
        ("1.4.0", "One"),
        ("1.4.0", "Two"),
    ]


def test_version_from_the_title_or_the_name():
    assert versions("# Tidewatch 1.13 Release Notes\n\n- One.\n") == ["1.13.0"]
    assert versions("## Support for Ubuntu 22.04\n\n- One.\n", name="release-notes-1.28.md") == ["1.28.0"]


def test_a_short_line_is_a_note_when_the_file_has_no_release_heading():
    assert texts(view_of("Minor changes to the parser\n", name="v1.2.3.md")) == ["Minor changes to the parser"]


def test_text_without_a_release_opens_and_says_so():
    view = view_of("- One note.\n- Another.\n")
    assert [entry.version for entry in view.entries] == [None, None]
    assert "No release was found" in view.warnings[0]


def test_ambiguous_dates_are_left_out_with_a_warning():
    view = view_of("## 1.1.0 (03/04/2024)\n- One.\n## 1.0.0 (01/02/2024)\n- Two.\n")
    assert [release.date for release in view.releases] == [None, None]
    assert "03/04/2024" in view.warnings[0]


def test_yanked_and_pending_releases_are_not_the_default_target():
    text = "## Unreleased\n- E\n## 1.4.0 (TBD)\n- D\n## 1.3.0 [YANKED]\n- C\n"
    text += "## 1.3.0-rc.1\n- R\n## 1.2.0\n- B\n## 1.1.0\n- A\n"
    assert [release.yanked for release in view_of(text).releases] == [False, False, True, False, False, False]
    assert texts(view_of(text, from_version="1.1.0")) == ["B"]


@pytest.mark.parametrize("heading", ["## `{}@{}`", "## {} v{} (2024-01-15)"])
def test_monorepo(heading):
    releases = [("hull", "2.0.0"), ("mast", "0.3.0"), ("hull", "1.0.0"), ("mast", "0.2.0")]
    text = "".join(f"{heading.format(*release)}\n- Note.\n" for release in releases)
    assert [(one.package, one.version) for one in view_of(text).releases] == sorted(releases, key=lambda one: one[0])
    assert [one.version for one in view_of(text, from_version="mast@0.2.0").entries] == ["0.3.0"]


def test_github_releases_json():
    records = [
        {"tag_name": "v1.1.0", "published_at": "2024-02-01T10:00:00Z", "body": "## 1.1.0\r\n### Fixed\r\n- Knots (#4)"},
        {"tag_name": "v1.0.0", "published_at": "2024-01-01T10:00:00Z", "body": None},
    ]
    view = view_of(json.dumps(records, indent=1), name="releases.json")
    assert [(one.version, one.date) for one in view.releases] == [("1.1.0", "2024-02-01"), ("1.0.0", "2024-01-01")]
    assert [(one.text, one.kind, one.refs, one.lines) for one in view.entries] == [("Knots", "fix", (4,), (5, 5))]


def test_kubernetes_release_notes_json():
    note = {"text": "Knots hold.", "author": "ada", "pr_number": 7, "kinds": ["bug"], "sigs": ["api-machinery"]}
    records = {"7": note | {"action_required": True}, "8": note | {"pr_number": 8, "do_not_publish": True}}
    (entry,) = view_of(json.dumps(records), name="release-notes-1.2.3.json").entries
    assert (entry.version, entry.text, entry.kind, entry.refs) == ("1.2.3", "Knots hold.", "fix", (7,))
    assert (entry.authors, entry.groups, entry.action_required) == (("ada",), ("api-machinery",), True)


@pytest.mark.parametrize(
    ("name", "markup", "text"),
    [
        (
            "a.rst",
            "- Use ``knot()`` with :class:`~boat.Rope`, see `the guide <https://example.org>`_.",
            "Use knot() with Rope, see the guide.",
        ),
        ("a.rst", "- Follow :pep:`8` (:ref:`style <style-guide>`). :issue:`12`", "Follow PEP 8 (style)."),
        ("a.rst", "- Call it so::\n\n      knot(*ropes)", "Call it so:\nknot(*ropes)"),
        (
            "a.adoc",
            "* Use `+{knot}+`, see https://example.org[the guide]\n** and more",
            "Use {knot}, see the guide\n• and more",
        ),
        ("a.rst", "===  ===\nOld  New\n===  ===", "Old │ New"),
        ("a.md", "- Use {class}`~boat.Rope` ({pr}`12`)", "Use Rope"),
        ("a.md", "> [!WARNING]\n> The deck is wet.", "│ Warning: The deck is wet."),
        ("a.md", "::: tip\nRow slowly.\n:::", "Tip: Row slowly."),
        ("a.md", "/// note\n\nRow slowly.\n\n///", "Row slowly."),
        ("NEWS", "- Call ``knot()`` first.", "Call knot() first."),
        ("a.rdoc", "* Use +knot+, see {the guide}[https://example.org]", "Use knot, see the guide"),
        (
            "a.md",
            '- Use <code>knot</code> &amp; <a href="https://example.org">rope</a>\\_ends<br>',
            "Use knot & rope_ends",
        ),
        ("a.md", "- Keep List<Rope>, <name>, [/path] and __init__", "Keep List<Rope>, <name>, [/path] and __init__"),
        (
            "NEWS",
            "    *) Match *.tar and *.zip in _build_ with\n       `glob'.",
            "Match *.tar and *.zip in _build_ with glob.",
        ),
    ],
)
def test_markup_reads_as_text(name, markup, text):
    assert texts(view_of(f"{markup}\n".encode(), name=name)) == [text]


def test_boilerplate_is_left_out():
    text = """
        # Changelog

        All notable changes are listed in this file.

        - [1.0.0](#100)
          - [Downloads](#downloads)

        ## 1.0.0

        [Full Changelog](https://example.org/compare/a...b)

        ### Downloads

        These binaries are signed.

        filename | sha256 hash
        --- | ---
        [a.tar.gz](https://example.org/a.tar.gz) | `abc`

        ### Added
        _Nothing has changed._

        **Note:** Version bump only for package @boat/hull

        ### Fixed
        - The only note.

        [1.0.0]: https://example.org/v1.0.0
        """
    assert texts(view_of(text)) == ["The only note."]


def test_each_row_of_a_table_of_changes_is_a_note():
    text = """
        ## 1.1.0
        ### hull
        | Commit | Type | Description |
        | -- | -- | -- |
        | [a1b2c3d](https://example.org/commit/a1b2c3d) | fix | seal `a \\| b` ([#7](https://example.org/pull/7)) |
        | [b2c3d4e](https://example.org/commit/b2c3d4e) | feat | add a keel |
        ### Options
        | Option | Description |
        | -- | -- |
        | `--ramp` | Lowers the ramp |
        | `--horn` | Sounds the horn |

        - Fields have these types:

        | Type | Description |
        | -- | -- |
        | knot | A speed |
        """
    seal, keel, options, types = view_of(text).entries
    assert (seal.text, seal.kind, seal.refs, seal.section) == ("fix: seal a | b", "fix", (7,), ("hull",))
    assert (keel.text, keel.kind, keel.links) == (
        "feat: add a keel",
        "feature",
        ("https://example.org/commit/b2c3d4e",),
    )
    assert keel.markup.startswith("| [b2c3d4e]")
    assert "--horn" in options.text
    assert "A speed" in types.text


def test_a_column_of_versions_gives_the_releases():
    text = """
        # Ferry

        | Version | Date | Pull Request | Subject |
        |:--|:--|:--|:--|
        | 1.1.0 | 2024-03-20 | [12](https://example.org/pull/12) | Add a keel |
        ||| 11 | Paint it |
        | 1.0.0 | 2024-01-02 | | Launch |
        """
    view = view_of(text)
    assert [(one.version, one.date) for one in view.releases] == [("1.1.0", "2024-03-20"), ("1.0.0", "2024-01-02")]
    assert [(one.version, one.text, one.refs) for one in view.entries] == [
        ("1.1.0", "Add a keel", (12,)),
        ("1.1.0", "Paint it", (11,)),
        ("1.0.0", "Launch", ()),
    ]


def test_stars_in_a_news_file_mark_headings_or_notes():
    text = """
        * Version 1.1 (2024-03-20)

        ** Several leak fixes, and other changes.

        ** The new option for the ramp lowers it when
        the ferry has docked.

        ** Tested the horn (at last)

        ** Bug fixes

          The bell rings.

        * Version 1.0 (2024-01-20)
        """
    assert [(one.section, one.text) for one in view_of(text, name="NEWS").entries] == [
        ((), "Several leak fixes, and other changes."),
        ((), "The new option for the ramp lowers it when the ferry has docked."),
        ((), "Tested the horn (at last)"),
        (("Bug fixes",), "The bell rings."),
    ]
