"""Structured files that hold no notes we can read. As prose they would be junk, so they are refused by name."""

import re

from relnotes.reading.syntax.endings import ending_of, is_named_as_prose
from relnotes.text.decoding import NotNotesError

_FORMAT_OF_ENDING = {
    ending: format_name
    for format_name, endings in {
        "XML": "xml xsd xsl svg plist rss atom pom csproj nuspec",
        "YAML": "yaml yml",
        "JSON": "json jsonc json5 jsonl ndjson ipynb",
        "TOML": "toml",
        "INI": "ini cfg",
        "CSV": "csv tsv",
    }.items()
    for ending in endings.split()
}
_COMMENTS = r"(?:#.*\n|\n){0,99}"
_TOML_TABLE = r"\[\[?[^\[\]\n]{1,99}\]\]?\n"  # [tool.ferry]
_TOML_PAIR = r"[\w.-]{1,99} = (?:[\"'\[{]|(?:\d+|true|false)\n)"  # name = "ferry"
# Whatever a file is called, these openings give it away.
_SURE_OPENINGS = (("XML", r"<\?xml\b"), ("RTF", r"\{\\rtf"), ("PostScript", r"%!PS"), ("YAML", r"%YAML"))
# These do if its name does not promise prose.
_LIKELY_OPENINGS = (
    ("XML", r"<!DOCTYPE |<[\w:-]{1,99}\s[^<>]{0,999}\bxmlns[:=]|<(?:document|changelog|releases?|rss|feed|project)>"),
    ("YAML", rf"(?:---\n)?{_COMMENTS}(?:apiVersion|openapi): "),
    ("TOML", rf"{_COMMENTS}(?:{_TOML_TABLE}{_COMMENTS}){{0,9}}{_TOML_PAIR}"),
    ("JSON", r"\{\s*(?:\}\s*$|\"[^\"\n]{0,99}\"\s*:)|\[\s*(?:\"[^\"\n]{0,99}\"\s*[,\]]|\{\s*\")"),
)
_WHAT_IS_READ = {
    "YAML": "YAML, but not the notes of reno, Ansible, Istio, changie, chloggen or a chart",
    "JSON": "JSON, but neither GitHub Releases nor Kubernetes release notes",
}


def refuse(text: str, name: str) -> None:
    """Raise NotNotesError if the text is in such a format."""
    opening = text[:4000].lstrip()
    openings = _SURE_OPENINGS if is_named_as_prose(name) else _SURE_OPENINGS + _LIKELY_OPENINGS
    by_content = (format_name for format_name, pattern in openings if re.match(pattern, opening))
    if found := _FORMAT_OF_ENDING.get(ending_of(name)) or next(by_content, None):
        raise refusal(name, found)


def refusal(name: str, format_name: str) -> NotNotesError:
    what = _WHAT_IS_READ.get(format_name, f"{format_name}, which is not read as release notes")
    return NotNotesError(f"{name} is {what}. Pass a changelog in Markdown, HTML or text.")
