import pytest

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
        ("- Knots hold. Closes #7", "Knots hold.", (7,), ()),
        ("- Users can log in #7", "Users can log in", (7,), ()),
        ("- The ink is now #204060 (#7)", "The ink is now #204060", (7,), ()),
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


@pytest.mark.parametrize(
    ("markup", "kind", "groups"),
    [
        ("### 🐛 Bug Fixes\n- **deck:** no leak", "fix", ("deck",)),
        ("**Implemented enhancements:**\n\n- Sails", "feature", ()),
        ("BUG FIXES:\n\n* No leak", "fix", ()),
        ("BUG FIXES:\n* No leak", "fix", ()),
        ("- [BUGFIX] No leak", "fix", ()),
        ("- Security: no leak", "security", ()),
        ("- feat(Upper Deck)!: new sails", "breaking", ("upper-deck",)),
        ("- *(deck)* New sails", "other", ("deck",)),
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
        ("- Dropped support for Python 3.8.", ["removal"]),
        ("- Fixed a crash when a label is removed.", []),
        ("- Remove unused functions.", []),
        ("- The coal option is deprecated.", ["deprecation"]),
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
