"""From a document's bytes to its text, or to the gap that it leaves."""

from dataclasses import replace

import pytest

from relnotes.documents.document import Document
from relnotes.errors import SourceError

FRENCH = "- Le café du pont ferme à midi, et la traversée d'été coûte 5 € de plus.\n"
RUSSIAN = "- Паром теперь ходит ночью, а билеты можно купить прямо на причале.\n"
JAPANESE = "- 夜の便を予約できるようになりました。切符は桟橋でも買えます。\n"
LFS = b"version https://git-lfs.github.com/spec/v1\noid sha256:0a1b\nsize 12\n"


def document(data, name="CHANGELOG.md", **fields):
    return replace(Document.from_bytes(name, "", data), **fields)


def gap_of(one):
    with pytest.raises(SourceError) as raised:
        one.decoded(None)
    return one.gap(raised.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_unicode_is_read_without_a_warning(encoding):
    assert document(FRENCH.encode(encoding)).decoded(None) == (FRENCH, [])


@pytest.mark.parametrize(("text", "encoding"), [(FRENCH, "cp1252"), (RUSSIAN, "cp1251"), (JAPANESE, "shift_jis")])
def test_a_guessed_code_page_comes_with_a_warning(text, encoding):
    read, (warning,) = document(text.encode(encoding)).decoded(None)
    assert read == text
    assert "--encoding" in warning
    assert document(text.encode(encoding)).decoded(encoding) == (text, [])


def test_a_named_encoding_replaces_bad_bytes_and_says_so():
    text, (warning,) = document("- Café ".encode() + b"\xff", charset="koi8-r").decoded("utf-8")
    assert text == "- Café \ufffd"
    assert "not utf-8" in warning


@pytest.mark.parametrize(
    ("charset", "data"), [("iso-8859-5", b"- \xe9"), ("nonsense", "- щ".encode()), ("hex", "- щ".encode())]
)
def test_a_declared_charset_is_honoured_if_it_is_one(charset, data):
    assert document(data, charset=charset).decoded(None) == ("- щ", [])


@pytest.mark.parametrize("control", "\x01\x07\x08\x0c\x1a\x1b\x7f")
@pytest.mark.parametrize("note", ["Fix the horn", "Die Fähre hält auch am Sonntag"])
def test_a_stray_control_character_does_not_make_a_short_changelog_binary(control, note):
    assert document(f"## 1.0\n- {note}{control}\n".encode()).decoded(None) == (f"## 1.0\n- {note}\n", [])


def test_colours_do_not_make_a_log_binary():
    assert document(b"\x1b[33ma1b2c3d\x1b[m Fix\n").decoded(None) == ("a1b2c3d Fix\n", [])


@pytest.mark.parametrize(
    ("data", "what"),
    [
        (b" \n", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(30)), "binary"),
        (b"%PDF-1.4\n1 0 obj\n<< /Type /Catalog >>\nendobj\n", "binary"),
        (bytes(range(256)) * 4, "binary"),
        (LFS, "a Git LFS pointer"),
        (b"404: Not Found", "an error page"),
        (b"429: Too Many Requests\nPlease wait.", "an error page"),
        (b'{"message": "Not Found"}', "an error page"),
        (b"<html><head><title>502 Bad Gateway</title></head></html>", "an error page"),
        (b"<!DOCTYPE html><title>Sign in \xc2\xb7 Harbour</title>", "an error page"),
    ],
)
def test_what_is_no_changelog_leaves_a_gap(data, what):
    found = gap_of(document(data, "CHANGELOG-1.3.md", incidental=True))
    assert (found.cause, found.version, found.is_failure) == (f"CHANGELOG-1.3.md is {what}", "1.3", False)
    assert gap_of(document(data, "named.md")).is_failure
    assert gap_of(document(data, "stray.md", incidental=True)) is None


@pytest.mark.parametrize(
    "data",
    [
        b"- Answer 404: Not Found for a lost ferry.",
        b"404 pages now show the timetable.",
        b"<html><title>Login Kit release notes</title><li>A note",
        b"<html><title>500 Ferries: changelog</title><li>A note",
    ],
)
def test_notes_that_speak_of_errors_are_notes(data):
    assert document(data).decoded(None) == (data.decode(), [])


def test_a_fragment_may_be_empty_but_not_unreadable():
    assert gap_of(document(b"\n", "news/1.misc", incidental=True, version="unreleased")) is None
    assert gap_of(document(LFS, "news/1.misc", incidental=True, version="unreleased")).version == "unreleased"
