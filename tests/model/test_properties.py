"""Whatever the input: no crash, no lost note, and no difference from how a file was saved."""

import codecs
import gzip

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import relnotes
from relnotes.catalog.parsed_document import parse_document
from relnotes.errors import SourceError
from relnotes.reading.changelog import read_changelog
from relnotes.text import note_body
from relnotes.text.cleaning import clean
from relnotes.text.decoding import decode
from tests.support import run, texts, view_of, write

NAMES = st.sampled_from(["a.md", "a.rst", "a.adoc", "NEWS", "1.2.md"])
FRAGMENTS = st.sampled_from(
    [
        *("\n", "\n\n", "  ", "\t", "- ", "* ", "1. ", "> ", "# ", "## ", "=== ", "```", "~~~", "---", "====", "|"),
        *("<!--", "-->", "<table>", "<h2>", "</h2>", "[", "]", "(", ")", "`", "**", "_", "::", ".. ", ":pr:", "\\"),
        *("1.2.3", "v2", "2024-01-02", "01/02/2024", "Unreleased", " to ", "since ", "#12", "@ada", " by ", " in "),
        *("https://example.org/pull/1", "CVE-2099-1234", "a | b\n--|--\n", "Fixed:", "word", "漢字", "&#27;"),
        *("x (1.0) stable; urgency=low\n", " -- a <b>  ", '{"tag_name":'),
    ]
)


@given(st.lists(FRAGMENTS | st.text(max_size=3), max_size=60).map("".join), NAMES)
def test_no_text_crashes_a_reader(text, name):
    text = clean(text)
    try:
        runs = read_changelog(text, name).runs
    except SourceError as error:
        assert "JSON" in str(error)
        return
    parse_document(text, name)
    for note in (note for one in runs for note in one.notes):
        assert note.text == clean(note.text) != ""
        assert note.markup == "\n".join(text.split("\n")[note.lines[0] - 1 : note.lines[1]])


@given(st.binary(max_size=200))
def test_no_bytes_crash_the_decoder(data):
    try:
        text = decode(data, "a")
    except SourceError as error:
        assert "empty" in str(error) or "binary" in str(error)
    else:
        assert text == clean(text)


LEADS = st.sampled_from(["- ", "* ", "  - ", "      * ", "\t+ ", "1. ", "", "  ", "    ", "> ", "    *) ", " o ", "• "])
BOILERPLATE = st.sampled_from(
    ["", "", "---", "## 1.2.0", "### Fixed", "Version 1.1.0 (2024-01-02)", "None.", "```", "BUG FIXES:"]
)


@given(st.lists(LEADS.map(lambda lead: lead + "Note{} is kept whole.") | BOILERPLATE, max_size=25), NAMES)
@example(["Note{} is kept whole.", "---"], "a.rst")
def test_every_line_is_in_an_entry_or_is_boilerplate(lines, name):
    text = "\n".join(line.format(number) for number, line in enumerate(lines))
    notes = [note for run in read_changelog(text, name).runs for note in run.notes]
    for number, line in enumerate(lines):
        if "Note" in line:
            (note,) = (note for note in notes if note.lines[0] <= number + 1 <= note.lines[1])
            assert f"Note{number} is kept whole." in note.text


@given(
    st.lists(
        st.sampled_from(
            ["a", " ", "_", "*", "**ef**", "`", "`b`", "[c](https://example.org/d)", "[", "]", "!", "<", "&", "(", "."]
        )
    ).map("".join)
)
def test_the_quick_inline_reader_agrees_with_the_parser(source):
    def words(spans):
        return "".join(span.text for span in spans).split()

    assert words(note_body.spans(source)) == words(note_body.parsed_spans(source))
    assert note_body.text_and_links(f"A{source}")[0] == note_body.plain_text(note_body.render(f"A{source}"))


@given(
    st.lists(
        st.sampled_from(
            [
                "",
                "",
                "Word",
                "**b** c ",
                "`d`",
                "[e]: f",
                "- g",
                "* h",
                "  - i",
                " - j",
                "  k",
                "    -   n",
                "      o",
                "    p",
                "- - l",
                "1. m",
                "---",
            ]
        )
    ).map("\n".join),
    st.sampled_from(["First", "### First\n"]),
)
def test_the_quick_layout_agrees_with_the_parser(lines, first):
    body = f"{first}\n{lines}"
    assert note_body.render(body) == note_body.parsed_lines(body)


CLEAN = (
    "## 1.1.0 - 2024-03-20\n\n### Fixed\n\n- The café’s menu costs 5 €\n    - and more (#4)\n\n## 1.0.0\n\n- First.\n"
)
SAVED = {
    "utf-8 with a mark": codecs.BOM_UTF8 + CLEAN.encode(),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 without a mark": CLEAN.encode("utf-16-be"),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "tabs": CLEAN.replace("    ", "\t").replace("- ", "-\t").encode(),
    "non-breaking spaces": CLEAN.replace(" ", "\xa0").encode(),
    "front matter": f"---\ntitle: News 9.0\n---\n{CLEAN}".encode(),
    "a title": f"Harbour Company\n\n{CLEAN}".encode(),
    "gzip": gzip.compress(CLEAN.encode()),
}


def summary(view):
    return view.releases, [(entry.id, entry.text, entry.kind, entry.refs) for entry in view.entries], view.warnings


@pytest.mark.parametrize("form", SAVED)
def test_how_a_file_was_saved_changes_nothing(form):
    assert summary(view_of(SAVED[form], name="saved.md")) == summary(view_of(CLEAN))


@given(
    st.lists(st.text("abcé€ -#*`1.", max_size=20), min_size=1, max_size=10),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_encoding_and_line_ends_change_nothing(lines, encoding, line_end):
    lines = ["## 1.0.0", *lines]
    assert decode(line_end.join(lines).encode(encoding), "a") == "\n".join(lines)


def test_a_named_encoding():
    path = write("a.md", "- 縦書きのしおり".encode("shift_jis"))
    assert texts(relnotes.view(relnotes.load(path, encoding="shift_jis"))) == ["縦書きのしおり"]
    assert any("--encoding" in warning for warning in relnotes.view(relnotes.load(path)).warnings)


MONSTERS = {
    "a list nested 1,000 deep": "".join(f"{'  ' * depth}- level\n" for depth in range(1000)),
    "1,000 markers": "- " * 1000 + "> " * 1000 + "deep",
    "a line of 5 MB": "- " + "word removed " * 400_000,
    "a word of 5 MB": "a" * 5_000_000,
    "5 MB of spaces": "- a" + " " * 5_000_000 + "b",
    "2,000 trailers": "Words.\n\n" + "(gh-1)\n\n" * 2_000,
    "a caption of colons": "Words.\n\nBefore" + ":" * 100_000 + "a",
    "2,000 borders": "== ==\nx\n\n" * 2_000,
    "5 MB of digits": "## " + "1." * 2_500_000,
    **{
        f"100,000 times {sign}": "- x " + sign * 100_000
        for sign in ("[", "(", "<", "`a", "*_", "[a](", "#1 ", "<!--", "http://a/")
    },
}


@pytest.mark.parametrize("name", ["a.md", "a.rst", "a.adoc", "NEWS"])
@pytest.mark.parametrize("monster", MONSTERS)
def test_a_monster_costs_no_other_note(monster, name):
    heading = {"a.md": "## {}", "a.adoc": "== {}"}.get(name, "{}\n=====").format
    view = view_of(
        f"{heading('2.0.0')}\n\n- Before.\n\n{MONSTERS[monster]}\n\n{heading('1.0.0')}\n\n- After.\n".encode(),
        name=name,
    )
    assert [
        (entry.version, entry.text[:6]) for entry in view.entries if entry.text.startswith(("Before", "After"))
    ] == [
        ("2.0.0", "Before"),
        ("1.0.0", "After."),
    ]


def test_the_size_limit_holds_after_decompression_and_in_all():
    for name in ("a.md.gz", "b.md.gz"):
        write(f"notes/{name}", gzip.compress(b"- note\n" * (1 << 20), 1) * 20)
    done = run("notes")
    assert (done.returncode, done.stdout) == (1, "")
    assert "256 MB" in done.stderr
