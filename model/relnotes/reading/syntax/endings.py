"""What a file's name says about its format."""

YAML_ENDINGS = ("yaml", "yml")
HTML_ENDINGS = ("html", "htm", "xhtml")
_PROSE_ENDINGS = ("md", "markdown", "mdx", "rst", "txt", "text", "adoc", "asciidoc", "rdoc", "org")


def ending_of(name: str) -> str:
    """`yaml` for `notes/Horn.YAML.gz`; nothing for `NEWS`."""
    stem, _, ending = name.lower().removesuffix(".gz").rpartition("/")[2].rpartition(".")
    return ending if stem else ""


def is_named_as_prose(name: str) -> bool:
    return ending_of(name) in _PROSE_ENDINGS
