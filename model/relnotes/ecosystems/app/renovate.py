"""Read the `# renovate:` comments that say what a version is of."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_COMMENT = re.compile(r"(?:#|//)\s*renovate:\s*(?P<settings>\w.*)")
_SETTING = re.compile(r"""(?<![\w.-])([\w.-]+)=["']?([^\s"']+)""")
_VERSION = re.compile(r"(?<![\w.])v?\d+(?:\.\d+)+[\w.+-]*(?:@sha256:[0-9a-f]+)?")
_VALUE = re.compile(r"""[:= ]\s*["']?([\w.+-]+(?:@sha256:[0-9a-f]+)?)["',\s\\]*$""")
_FORGES = {"github": "https://github.com", "gitlab": "https://gitlab.com", "gitea": "", "forgejo": ""}
_FARTHEST = 3  # lines from a comment to its version
_LONGEST_LINE = 1000


class Annotated(NamedTuple):
    """A version with the comment that names it."""

    datasource: str
    name: str
    registry: str
    value: str
    line: int

    @property
    def repository(self) -> str | None:
        """The git address, if the comment names one."""
        forge = self.datasource.partition("-")[0]
        if forge == "git" or (forge in _FORGES and "://" in self.name):
            return self.name
        site = (self.registry.rstrip("/") or _FORGES[forge]) if forge in _FORGES else ""
        return f"{site.replace('//api.github.com', '//github.com')}/{self.name}" if site and "/" in self.name else None


def annotated_versions(text: str) -> Iterator[Annotated]:
    """A comment stands beside its version, or above it."""
    lines = [line[:_LONGEST_LINE] for line in text.split("\n")] if "renovate:" in text else []
    for index, line in enumerate(lines):
        if not (comment := _COMMENT.search(line)) or not (settings := dict(_SETTING.findall(comment["settings"]))):
            continue
        is_beside = line[: comment.start()].strip(" \t-")
        for number in [index] if is_beside else range(index + 1, min(index + 1 + _FARTHEST, len(lines))):
            if value := _value_in(re.split(r"(?:^|\s)(?:#|//)", lines[number])[0]):
                yield Annotated(*_subject(settings), settings.get("registryUrl", ""), value, number + 1)
                break


def _subject(settings: dict[str, str]) -> tuple[str, str]:
    """The datasource and the name, from `datasource=docker depName=ink/hull` or the short `docker=ink/hull`."""
    name = settings.get("packageName") or settings.get("lookupName") or settings.get("depName", "")
    if "chart" in settings:
        return "helm", settings["chart"]
    if name:
        return settings.get("datasource", "github-releases" if re.fullmatch(r"[\w-]+/[\w.-]+", name) else ""), name
    kind, name = next(iter(settings.items()))
    return {"image": "docker"}.get(kind, kind), "" if kind in ("datasource", "registryUrl") else name


def _value_in(code: str) -> str:
    """The line's value if that is one word with a number, and else the first version in it, as in an address."""
    whole, inner = _VALUE.search(code), _VERSION.search(code)
    return whole[1] if whole and (re.search(r"\d", whole[1]) or not inner) else inner[0] if inner else ""
