import pytest

from relnotes.facts.alert_words import RULES, alerting_words, first_match
from relnotes.facts.alerts import find_alerts
from relnotes.facts.chores import is_chore
from relnotes.facts.kinds import find_kind, read_label
from relnotes.reading.changelog import read_changelog
from tests.support import entry_of, view_of

PULL = "https://github.com/example-org/ferry/pull"


@pytest.mark.parametrize(
    ("markup", "text", "refs", "authors"),
    [
        (f"- Knots hold. ([#7]({PULL}/7), [@ada](https://example.org/ada)) [SIG Node]", "Knots hold.", (7,), ("ada",)),
        (f"* Knots hold by @ada in {PULL}/7", "Knots hold", (7,), ("ada",)),
        ("- Knots hold (#7, #8,\n  thanks @ada)", "Knots hold", (7, 8), ("ada",)),
        (
            f"- [#7]({PULL}/7) [`abc1234`](https://example.org/c) Thanks [@ada](https://example.org)! - Knots hold",
            "Knots hold",
            (7,),
            ("ada",),
        ),
        (f"- Knots hold [\\#7]({PULL}/7) ([ada](https://github.com/ada))", "Knots hold", (7,), ("ada",)),
        (f"- [Knots hold]({PULL}/7)", "Knots hold", (7,), ()),
        ("- 修复绳结，#7（by @ada）", "修复绳结", (7,), ("ada",)),
        ("- Fix a crash, see #7", "Fix a crash, see #7", (7,), ()),
        ("- Fix a rare bug (#7)", "Fix a rare bug", (7,), ()),
        ("- Minor bug fixes #7", "Minor bug fixes", (7,), ()),
        ("- Knots hold &#9888;", "Knots hold ⚠", (), ()),
        ("- Knots hold. Closes #7", "Knots hold.", (7,), ()),
        ("- Users can log in #7", "Users can log in", (7,), ()),
        ("- The ink is now #204060 (#7)", "The ink is now #204060", (7,), ()),
        (f"- [#7]({PULL}/7) `knot()` holds ([**@ada**](https://example.org))", "knot() holds", (7,), ("ada",)),
        (f"- Knots hold ([7]({PULL}/7), [pull #8]({PULL}/8), PR#9)", "Knots hold", (7, 8, 9), ()),
        ("- Knots hold ([7](https://example.org/7))", "Knots hold (7)", (), ()),
        ("- [`abc1234`](https://example.org/c) Knots hold", "Knots hold", (), ()),
        ("- Issue #7: Knots hold", "Knots hold", (7,), ()),
        ("- gh-7: Knots hold", "Knots hold", (7,), ()),
        ("- Fix #7: knots slip", "Fix #7: knots slip", (7,), ()),
        (f"- Ropes are new\n  - [#7]({PULL}/7) Knots hold", "Ropes are new\n• Knots hold", (7,), ()),
        ("- Knots hold.\n\n  Fixes #7.", "Knots hold.", (7,), ()),
        ("- Knots hold.\n\n  *Related issues:*\n  #7.", "Knots hold.", (7,), ()),
        ("- Knots hold (Upper Deck) (#7)", "Knots hold (Upper Deck)", (7,), ()),
        ("- Knots hold (__#7__)", "Knots hold", (7,), ()),
        ("- Knots hold (gh pr #7)", "Knots hold", (7,), ()),
        ("- Kudos to @ada and @bo (#7)", "Kudos to @ada and @bo", (7,), ("ada", "bo")),
        ("- Add support for @media", "Add support for @media", (), ()),
        (
            "- Like #5, use @boat/hull or write to a@example.org",
            "Like #5, use @boat/hull or write to a@example.org",
            (),
            (),
        ),
    ],
)
def test_credits(markup, text, refs, authors):
    entry = entry_of(markup)
    assert (entry.text, entry.refs, entry.authors) == (text, refs, authors)


@pytest.mark.parametrize("ending", [" ({}) #7", " (#7) ({})", " #7 [{}]", " (#7)\n\n  *{}*"])
def test_names_are_authors_in_a_file_that_signs_its_notes(ending):
    names = ["Ada Moor", "Bo van Lind", "Éva Holm", "cleo"]
    text = "".join(f"- Knot {number} holds{ending.format(name)}\n" for number, name in enumerate(names))
    assert [(one.text, one.refs, one.authors) for one in view_of(f"## 1.0.0\n{text}").entries] == [
        (f"Knot {number} holds", (7,), (name,)) for number, name in enumerate(names)
    ]


def test_asides_are_no_signatures():
    text = "".join(f"- Knots hold ({place})\n" for place in ("Linux", "Windows", "macOS", "all decks"))
    assert not any(entry.authors for entry in view_of(f"## 1.0.0\n{text}").entries)


@pytest.mark.parametrize(
    ("markup", "text", "kind", "refs"),
    [
        ("- :feature:`7` Sails", "[Feature] Sails", "feature", (7,)),
        ("- :bug:`- major` No leak", "[Bug] No leak", "fix", ()),
        (".. change::\n   :tags: deck, bug\n   :tickets: 7, 8\n\n   No leak", "[bug] [deck] No leak", "fix", (7, 8)),
    ],
)
def test_sphinx_extensions_give_kind_and_issues(markup, text, kind, refs):
    (entry,) = view_of(f"1.0.0\n=====\n\n{markup}\n", name="a.rst").entries
    assert (entry.text, entry.kind, entry.refs) == (text, kind, refs)


@pytest.mark.parametrize(
    ("markup", "kind", "groups"),
    [
        ("### 🐛 Bug Fixes\n- **deck:** no leak", "fix", ("deck",)),
        ("**Implemented enhancements:**\n\n- Sails", "feature", ()),
        ("BUG FIXES:\n\n* No leak", "fix", ()),
        ("BUG FIXES:\n* No leak", "fix", ()),
        ("- [BUGFIX] No leak", "fix", ()),
        ("- Bug fixes:\n  - No leak", "fix", ()),
        ("### Patches\n- No leak", "fix", ()),
        ("- [**BREAKING**] New sails", "breaking", ()),
        ("- api-change: new sails", "api", ()),
        ("- ⬆ Bump rope to 2", "dependency", ()),
        ("- Security: no leak", "security", ()),
        ("- feat(Upper Deck)!: new sails", "breaking", ("upper-deck",)),
        ("- *(deck)* New sails", "feature", ("deck",)),
        ("### Dependencies\n#### Removed\n- rope: v1", "dependency", ()),
        ("### SIG API Machinery\n- Sails", "other", ("api-machinery",)),
        ("### 修复\n- 绳结", "fix", ()),
    ],
)
def test_kind_and_groups(markup, kind, groups):
    entry = entry_of(markup)
    assert (entry.kind, entry.groups) == (kind, groups)


@pytest.mark.parametrize(
    ("markup", "alerts"),
    [
        ("### Urgent Upgrade Notes\n- Move the folder.", ["action"]),
        ("- ACTION REQUIRED: move the folder.", ["action"]),
        ("- Sails are larger. No action required.", []),
        ("- This is a non-breaking change.", []),
        ("- Patch the reader against CVE-2099-1234.", ["security"]),
        ("- Removed the `--coal` flag.", ["removal"]),
        ("- The `v1beta1` API is no longer served.", ["removal"]),
        ("- Replaced `wait_seconds` with `queue_seconds`.", ["removal"]),
        ("- Dropped support for Python 3.8.", ["removal", "change"]),
        ("- Fixed a crash when a label is removed.", []),
        ("- Remove unused functions.", []),
        ("- Removed the use of `old_knot` inside.", []),
        ("- End of support for steam.", ["removal"]),
        ("- The new log is not backwards compatible.", ["action"]),
        ("- Guard the cargo list against prototype pollution.", ["security"]),
        ("- The coal option is deprecated.", ["deprecation"]),
        ("- The gate is locked and will be removed in Ferry v2.1.", ["deprecation"]),
        ("- Added a deprecation warning for oars.", ["deprecation"]),
        ("- Silence a deprecation warning in tests.", []),
        ("- After switching decks you will need to restart.", ["action"]),
        ("- The horn can no longer be disabled.", ["removal"]),
        ("- Ferry now requires Python 3.12.", ["removal", "change"]),
        ("### Dependencies\n#### Removed\n- rope: v1", []),
    ],
)
def test_alerts(markup, alerts):
    assert [alert.name for alert in entry_of(markup).alerts] == alerts


def test_a_list_inherits_the_alert_of_its_introduction():
    entries = view_of("## 1.0.0\n\nThese old flags have now been removed for good:\n\n- `--coal`\n- `--sail`\n").entries
    assert [alert.name for alert in entries[-1].alerts] == ["removal"]


def test_an_advisory_is_one_entry():
    entry = entry_of(
        "### CVE-2099-1234: Stowaways\n\nThey get in.\n\n**Affected Versions**:\n- 0.9\n\n**Fixed Versions**:\n- 1.0"
    )
    assert (entry.cves, entry.lines, entry.text.split("\n")[-1]) == (("CVE-2099-1234",), (3, 11), "• 1.0")


def test_an_entry_holds_its_sub_bullets_code_and_table():
    entry = entry_of("- Sails:\n  - main\n\n```\nhoist\n```\n\n| a | b |\n|---|---|\n| 1 | 2 |")
    assert entry.text.split("\n") == ["Sails:", "• main", "hoist", "a │ b", "1 │ 2"]


def test_a_trailer_on_a_line_of_its_own_belongs_to_the_note_above():
    entry = entry_of("- Wider ramp:\n\n  ```\n  ramp: 3\n  ```\n\n(#7, @ada)")
    assert (entry.refs, entry.authors, "#7" in entry.text) == ((7,), ("ada",), False)


def test_a_doubled_bullet_shows_once():
    assert entry_of("- Rebuild the ramp\n  * - Wider\n  * - Longer").text == "Rebuild the ramp\n• Wider\n• Longer"


def test_a_commit_type_with_a_scope_needs_no_colon():
    entry = entry_of("- fix(deck) the ramp holds")
    assert (entry.kind, entry.groups) == ("fix", ("deck",))


def test_the_body_of_an_admonition_is_prose():
    markup = (
        ".. warning::\n\n    Mind the ``ramp``,\n    see 12_::\n\n        ramp up\n\n.. _12: https://example.org/12"
    )
    (entry,) = view_of(f"1.0.0\n=====\n\n{markup}\n", name="CHANGES.rst").entries
    assert (entry.text, entry.links) == ("Warning:\nMind the ramp, see #12:\nramp up", ("https://example.org/12",))


def alerts_of(markup):
    return [alert.name for alert in entry_of(markup).alerts]


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.example)
def test_each_rule_finds_its_example(rule):
    assert first_match(rule, rule.example.lower())
    assert rule.alert in alerting_words(rule.example)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Fixed the ramp.", "fix"),
        ("deck: (ramp) fixes a slip.", "fix"),
        ("Fix crash: the ramp at low tide.", "fix"),
        ("Remove the old CI job.", "other"),
        ("Prevent a double fare.", "fix"),
        ("The horn no longer hangs at dawn.", "fix"),
        ("Boarding fails when the tide is out.", "fix"),
        ("Add a missing lock.", "fix"),
        ("Add support for bicycles.", "feature"),
        ("New `--oars` option.", "feature"),
        ("Bicycles can now board.", "feature"),
        ("Deprecate the horn.", "deprecation"),
        ("The horn has been removed.", "removal"),
        ("Support for steam has been removed.", "removal"),
        ("Update rope to 2.4.", "dependency"),
        ("Document the ramp.", "docs"),
        ("Fix a typo in the README.", "docs"),
        ("Add a docs command.", "feature"),
        ("Speed up boarding.", "performance"),
        ("修复了跳板", "fix"),
        ("Исправлена ошибка трапа", "fix"),
        ("Fixed-width tickets are here.", "other"),
        ("add() on a list.", "other"),
        ("Remove an unused import.", "other"),
        ("Bump the minimum Python version to 3.12.", "change"),
        ("chore: add a linter.", "other"),
        ("✨ Oars", "feature"),
        (":bug: Oars", "fix"),
        ("⚡️ Oars", "performance"),
        ("💥 fix: oars", "breaking"),
        ("types!: oars", "breaking"),
        ("feat!(deck): oars", "breaking"),
        ("**deck**: **BREAKING**: oars", "breaking"),
        ("Note!: oars", "other"),
        ("Types!: oars", "breaking"),
        ("i18n!: oars", "breaking"),
        ("**deck**!: oars", "breaking"),
        ("deck: BREAKING oars", "breaking"),
        ("**deck** - **Breaking:** oars", "breaking"),
        ("**hull**: **deck**: **BREAKING** oars", "breaking"),
        ("deck: Breaking waves are drawn", "other"),
        ("**Known issue** — the horn is broken", "known-issue"),
        ("This release has a bug in the horn.", "known-issue"),
        ("Reduce memory usage of the log.", "performance"),
        ("Marked `oar()` as deprecated.", "deprecation"),
    ],
)
def test_kind_without_a_section(text, kind):
    assert entry_of(f"- {text}").kind == kind


@pytest.mark.parametrize(
    ("title", "kind", "alerts"),
    [
        ("Other notable changes", "feature", []),  # from the note's words
        ("Fixed", "fix", []),
        ("💥", "breaking", ["action"]),
        (":bug:", "fix", []),
        ("🔒 Boarding", "feature", []),
        ("⚠️ Deprecations", "deprecation", ["deprecation"]),
        ("Non-breaking changes", "other", []),
        ("Corrections de bogues", "fix", []),
        ("Corrections de sécurité", "security", ["security"]),
        ("Bekannte Probleme", "known-issue", ["known-issue"]),
        ("Eliminado", "removal", ["removal"]),
        ("Несовместимые изменения", "breaking", ["action"]),
        ("버그 수정", "fix", []),
        ("Known limitations", "known-issue", ["known-issue"]),
        ("Behavior changes", "change", ["change"]),
        ("Upgrading to 3.0", "feature", ["action"]),
        ("Migration guide", "feature", ["action"]),
        ("Backwards incompatible changes", "breaking", ["action"]),
        ("remove", "removal", ["removal"]),
        ("1 known issue", "known-issue", ["known-issue"]),
        ("upgrade", "feature", ["action"]),
        ("critical", "feature", ["action"]),
        ("issues", "known-issue", ["known-issue"]),
        ("Issues", "feature", []),
        ("known_issues", "known-issue", ["known-issue"]),
        ("removed_features", "removal", ["removal"]),
        ("security_fixes", "security", ["security"]),
    ],
)
def test_section_titles(title, kind, alerts):
    text, label = "Add oars.", read_label("Add oars.")
    assert find_kind((title,), label, text) == kind
    assert [name for name, _ in find_alerts(text, (title,), kind, label, "")] == alerts


def test_the_new_features_of_an_upgrade_guide_need_no_action():
    assert find_alerts("Oars.", ("Migration guide", "New features"), "feature", read_label("Oars."), "") == ()


@pytest.mark.parametrize(
    ("markup", "alerts"),
    [
        ("- The default of `fare` is now 3.", ["change"]),
        ("### Fixed\n- The horn is now disabled by default.", ["change"]),
        ("- Reverted the default fare to 2.", ["change"]),
        ("- chore: bump MSRV to 1.80", ["change"]),
        ("- Support for Node 18 has been dropped.", ["removal", "change"]),
        ("- Drop Python 3.9", ["removal", "change"]),
        ("- Dropped 32-bit Windows builds.", ["removal", "change"]),
        ("- The timeout was increased from 5 to 30 seconds.", ["change"]),
        ("- Added a horn, which is off by default.", []),
        ("- Added an option to change the default fare.", []),
        ("- The default fare has not changed.", []),
        ("- The ramp now stays down instead of crashing.", []),
        ("- The ramp no longer folds by itself.", ["change"]),
        ("### Fixed\n- The ramp no longer folds by itself.", []),
        ("- The ramp no longer crashes.", []),
        ("- The night ferry has moved to beta.", []),
        ("### Chores\n- Move the fares to another file.", []),
        ("- ci: move the linter to another job", []),
        ("- Known issue: the ramp no longer folds.", ["known-issue"]),
        ("- This version was yanked.", ["known-issue"]),
        ("### Fixed\n- Known issue: the ramp holds again.", []),
        ("- Fixed a known issue with the ramp.", []),
        ("- This release contains a bug fix.", []),
    ],
)
def test_changes_and_known_issues(markup, alerts):
    assert alerts_of(markup) == alerts


@pytest.mark.parametrize(
    ("markup", "alerts"),
    [
        ('- Revert "Deprecate and remove the `--coal` flag"', []),
        ('- Revert "Drop support for Python 3.8"', []),
        ("- Brought back `Horn.blow()`, which was removed in 2.0.", []),
        ("- The deprecation of the horn has been reverted.", []),
        ("### Deprecated\n- Revert the deprecation of the horn.", []),
        ('- Revert "Revert "Deprecate the horn""', ["deprecation"]),
        ("- Restored the horn and removed the `--bell` flag.", ["removal"]),
        ("- Reverted the new ramp. The `--ramp` flag is deprecated.", ["deprecation"]),
        ("- Removed the `--bell` flag, which was restored in 1.9.", ["removal"]),
        ("- The horn is no longer deprecated.", []),
        ("- Un-deprecate the horn.", []),
        ("- The coal option is not removed.", []),
        ("- No breaking changes to tickets.", []),
        ("- Oars are longer. Breaking changes: none.", []),
        ("- Breaking changes: none.", []),
        ("- Nothing is removed or deprecated.", []),
        ("- Ferry is not affected by CVE-2099-1234.", []),
        ("- Adapt to a breaking change in rope.", []),
        ("- **Breaking** fares are in cents.", ["action"]),
        ("- Add a job that detects breaking changes.", []),
        ("- Breaking changes are now listed first.", []),
        ("- Breaking long lines is tidier.", []),
        ("- BREAKING fares are in cents.", ["action"]),
        ("- Add oars (breaking change).", ["action"]),
        ("- Fix the fare, which is a breaking change.", ["action"]),
        ("- This release has several breaking changes.", ["action"]),
        ("### Breaking changes\n- docs: describe the ramp", []),
        ("### Security\n- Update the documentation of the gate.", []),
        ("### Removed\n- Remove the docs for the `--coal` flag.", []),
        ("### Action required\n- Documentation fixes", []),
        ("- Document that the horn has been removed.", ["removal"]),
        ("### Removed\n- Remove the docs command.", ["removal"]),
        ("### Breaking changes\n- Updated the docs. Fares are in cents.", ["action"]),
    ],
)
def test_reverts_denials_talk_and_documentation(markup, alerts):
    assert alerts_of(markup) == alerts


def test_an_alert_quotes_its_reason():
    assert [alert.reason for alert in entry_of("- Wet tickets are now rejected.").alerts] == ['says "now rejected"']


@pytest.mark.parametrize(
    ("markup", "alerts"),
    [
        ("### Migration guide\n\n#### New tickets are made of card\n\nPrint them again.", ["action"]),
        ("### Fixed an incompatibility with old ramps\n\nThey fold as before.", []),
        ("### Tickets are incompatible with old gates\n\nPrint them again.", ["action"]),
    ],
)
def test_the_heading_of_a_topic_adds_alerts_and_cancels_none(markup, alerts):
    assert alerts_of(markup) == alerts


@pytest.mark.parametrize(
    ("markup", "alerts"),
    [
        ("- Remove old banner", []),
        ("- Switch to diesel", []),
        ("- Switch to rope 1.12.1", []),
        ("- Move ropes into own folder", []),
        ("- Remove `banner`", ["removal"]),
        ("- Remove Deck.banner", ["removal"]),
        ("- Removed old banner", ["removal"]),
        ("- Remove horn since nobody sounds it", ["removal"]),
        ("- Switch to --diesel", ["change"]),
        ("- e2e: Move the gate to the pier", []),
        ("### Internal changes\n\n- Remove DeckWatcher", []),
        ("### Chores\n\n- Drop support for Python 3.8", ["removal", "change"]),
        ("### Fixed\n\n- Remove wet tickets via the paper backend", []),
        ("### Fixed\n\n- Removed DeckWatcher", ["removal"]),
    ],
)
def test_the_title_of_a_commit_alerts_only_if_it_names_something(markup, alerts):
    assert alerts_of(markup) == alerts


@pytest.mark.parametrize(
    ("text", "alerts"),
    [
        ("Fix a Rope deprecation notice.", []),
        ("Fix the ramp and deprecate the plank.", ["deprecation"]),
        ("Lint for @deprecated tags.", []),
        ("oars() is deprecated. Use sails() instead.", ["deprecation"]),
        ("The tally will be removed from the log in 4.0.", ["deprecation"]),
        ("Halve directory traversal time.", []),
        ("Fix a directory traversal.", ["security"]),
        ("Prevent an SQL injection.", ["security"]),
        ("The gate is no longer vulnerable to forgery.", ["security"]),
        ("This is not a security issue.", []),
        ("Plank class removed", ["removal"]),
        ("Removed oars(), deprecated in 3.2.", ["removal"]),
        ("The plank has gone through a refit.", []),
        ("Update the ropes and require Go 1.25 or newer.", ["change"]),
    ],
)
def test_words_are_read_in_their_context(text, alerts):
    assert alerts_of(f"- {text}") == alerts


@pytest.mark.parametrize(
    ("markup", "kind"),
    [
        ("- Enh #7: Quieter horn", "feature"),
        ("- feature #7 [Deck] Quieter horn", "feature"),
        (f"- [#7]({PULL}/7) feat(deck)!: quieter horn", "breaking"),
        ("- `ferry-deck` - Add a horn", "feature"),
        ("- Upgrade: Rope 2.1.0.", "dependency"),
        ("- Rope was updated to 2.1.0.", "dependency"),
        ("- `fare()` now defaults to cents.", "change"),
        ("- Improved the speed of boarding.", "performance"),
        ("Ferry 2.0 is now available.", "other"),
        ("### :bug:\n\n- The horn is quiet.", "fix"),
        ("### Tests\n\n- Add a case for low tide", "other"),
        ("### Deprecations and removals\n\n- Removed the plank.", "removal"),
        ("### Deprecations and removals\n\n- The plank warns.", "deprecation"),
    ],
)
def test_kind_from_less_usual_labels_and_sections(markup, kind):
    assert entry_of(markup).kind == kind


def test_a_heading_that_tells_of_a_repair_is_no_removal():
    assert alerts_of("### Deck: Fix unexpected removal of ropes (#7 by @ada)\n\nThey stay.") == []


def test_an_emphasised_cve_is_found():
    assert entry_of("- __CVE-2099-1234__: the gate opens.").cves == ("CVE-2099-1234",)


@pytest.mark.parametrize(
    "text",
    [
        "No migration or other action is required.",
        "None of these are breaking changes.",
        "You do not need to do anything before upgrading.",
        "Clarified what counts as a breaking change.",
        "The form asks whether a change is breaking.",
        "Documented our deprecation policy.",
        "Added a horn. It is disabled by default.",
        "Fixed dry tickets that are rejected.",
        "From now on you can bring a bicycle.",
    ],
)
def test_denials_talk_and_news_raise_nothing(text):
    assert not entry_of(f"- {text}").alerts


@pytest.mark.parametrize(
    "text",
    ["If you do not need to keep logs, delete them before upgrading.", "No oars so this is a breaking change."],
)
def test_a_denial_ends_with_its_clause(text):
    assert entry_of(f"- {text}").action_required


@pytest.mark.parametrize(
    ("title", "kind"),
    [
        ("Fonctionnalités supprimées", "removal"),
        ("Veraltete Funktionen", "deprecation"),
        ("Sicherheitslücken", "security"),
        ("Errores corregidos", "fix"),
        ("Исправленные ошибки", "fix"),
        ("Outstanding problems", "known-issue"),
        ("Lint suppressions", "other"),
    ],
)
def test_any_word_of_a_translated_title_gives_the_kind(title, kind):
    assert entry_of(f"### {title}\n\n- Oars").kind == kind


@pytest.mark.parametrize(
    ("markup", "alerts"),
    [
        ("- `Gate.read()` will raise a 415 status if the ticket is wet.", ["change"]),
        ("- `Gate.read()` raises `TicketError` for wet tickets.", ["change"]),
        ("- Added `Gate.check()`, which raises `TicketError` for wet tickets.", []),
        ("- No default export; import `Gate` by name.", ["removal"]),
        ("- Ferry 4 is ESM only.", ["change"]),
        ("- Ferry 4 requires Node.js 20 or higher.", ["change"]),
        ('- Default "fare unit" setting to cents', ["change"]),
        ("- Default timeout: 30 seconds", ["change"]),
        ("- Paper tickets off by default", ["change"]),
        ("- All timetables have been merged into one.", ["change"]),
        ("- deps: rope@2.0.0\n  - Add splices\n  - Loose `knot` ends removed", ["removal"]),
        ("- deps: rope@2.0.0\n  - breaking: knots are tied left to right", ["action"]),
        ("- deps: rope@2.0.1\n  - perf: remove argument copies\n  - Fix a slip", []),
        ("### Dependencies\n#### Breaking\n- Rope 2 ties other knots", ["action"]),
        ("### Fixed\n- `Gate.open()` no longer folds the ramp.", ["change"]),
        ("### Fixed\n- `Gate.open()` no longer hangs.", []),
        ("- `Gate::fare` returns a `Cents`.", ["change"]),
        ("- `Gate::fare` takes an optional tide.", []),
        ("- `Gate#build` is not exposed anymore and does not reset.", ["change"]),
        ("- Paths must use forward slashes.", ["change"]),
        ("- Added `pier`, which must be a name.", []),
        ("- Only accept the eight usual methods.", ["change"]),
        ("- Line wrapping is now behind the `wrap` feature.", ["change"]),
        ("- `Ramp` has been deleted. Use `Gate`.", ["removal"]),
        ("- Remove tide functionality", ["removal"]),
        ("- remove .parse and .unparse", ["removal"]),
        ("### Changed\n- Don't set `env.version` for old boats.", ["change"]),
        ("### Fixed\n- Stops are sorted. If you relied on their order, say so.", ["change"]),
        ("- Remove HISTORY.md", []),
        ("- (ci) Rename the label to Breaking Change", []),
        ("- Tickets now use a more compact layout.", ["change"]),
        ("- Gates now run in order, which fixes a hang.", []),
        ("- The lamp no longer blinks when the tide turns.", []),
        ("- `lamp()` no longer blinks when the tide turns.", ["change"]),
        ("- Add a deprecation message to `horn`.", ["deprecation"]),
        ("- Fixed a crash when invoking the deprecated `horn`.", []),
        ("- Switch from `rope` to `chain`.", []),
        ("- Switch the fare format to JSON.", ["change"]),
        ("- Remove the `.lock` file when the boat leaves.", []),
        ("- Remove Travis/AppVeyor configuration", []),
        ("- Mend the example in a deprecation message.", []),
        ("### Continuous Integration\n- Replace the deprecated runner, which was removed", []),
        ("### Documentation\n- (breaking-changes) Add a missing code block", []),
        ("### Breaking changes\nConsider these changes when migrating:", []),
        ("### Breaking changes\nThe following methods take cents:", ["action"]),
        ("- Bump rope to 2.1\n  Sourced from rope's releases. Knots are deprecated.", []),
        ("- Tests now run on macOS 15.", []),
        ("- test: remove the deprecated `horn` option", []),
        ("- Error messages now use straight quotes.", []),
        ("- Fares are now rounded down to improve performance.", ["change"]),
        ("- Add support for deprecated fields.", []),
        ("- Add a warning for deprecated fields.", ["deprecation"]),
    ],
)
def test_wordings_of_breaks_and_their_look_alikes(markup, alerts):
    assert alerts_of(markup) == alerts


def test_a_long_note_is_read_to_its_end():
    assert alerts_of(f"- {'The deck is wide. ' * 3000}The horn has been removed.") == ["removal"]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("- build: set release version", True),
        ("- Prepare for the 1.2.0 release", True),
        ("- Tests now run on macOS 15.", True),
        ("- Bump rope to 2.1", True),
        ("- Fix a typo in the README.", True),
        ("### Internal\n- Tidy the ropes", True),
        ("- chore: drop support for Python 3.8", False),
        ("- deps: rope@2.0.0\n  - Remove the `knot` option", False),
        ("- Fix a typo that let wet tickets pass.", False),
        ("- Add an option to run tests in parallel.", False),
    ],
)
def test_chores(markup, expected):
    (note,) = read_changelog(f"## 1.0.0\n\n{markup}\n").runs[-1].notes
    assert is_chore(note) == expected


def test_short_codes_read_as_their_emoji():
    entry = entry_of("- :warning: Type `:bug:` or :oar: for :bug:")
    assert (entry.text, entry.action_required) == ("⚠ Type :bug: or :oar: for 🐛", True)
    assert entry_of("### :warning:\n\n- Oars").action_required
