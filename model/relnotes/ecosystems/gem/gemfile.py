"""`Gemfile.lock`. A gem under PATH is the project's own; what it needs is direct, as are the DEPENDENCIES."""

import re
from collections.abc import Iterator

from relnotes.ecosystems.pins import Pin, bad_line, cut_short, repository_address

_GEM = re.compile(r" {4}(\S+) \((\d[^-)]*)(?:-[^)]+)?\)")  # "    nib (1.17.2-x86_64-linux)", once for each platform
_NAME = re.compile(r" *([^\s!(]*)")


def read(text: str, _manifest: str | None) -> Iterator[Pin]:
    gems: list[Pin] = []
    direct: set[str] = set()
    sections: list[str] = []
    address = None
    for number, line in enumerate(map(str.rstrip, text.split("\n")), 1):
        indent, section = len(line) - len(line.lstrip()), sections[-1] if sections else ""
        if line and not indent:
            sections.append(line)
            address = None
        elif (section, indent) in (("DEPENDENCIES", 2), ("PATH", 6)):
            direct.update(_NAME.findall(line)[:1])
        elif section == "GIT" and line.startswith("  remote: "):
            address = repository_address(line.split()[1])
        elif section in ("GEM", "GIT") and indent == 4:
            if not (gem := _GEM.fullmatch(line)):
                raise bad_line(number)
            gems.append(Pin(gem[1], gem[2], source=address))
    if "DEPENDENCIES" not in sections:
        raise cut_short("it has no DEPENDENCIES")
    return (gem._replace(direct=gem.name in direct) for gem in gems)
