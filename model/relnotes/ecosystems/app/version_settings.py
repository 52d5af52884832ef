"""Find settings such as `kubernetesVersion: 1.30.2`. They name no package, so a change to one is a gap."""

import re
from collections.abc import Iterator

from relnotes.ecosystems.scanning import YAML_FILE, Sighting
from relnotes.ecosystems.syntax import YamlText
from relnotes.ecosystems.yaml_manifests import mappings
from relnotes.ecosystems.yaml_tree import line_of, text_at

_VERSION = r"v?\d[\w.+-]*"
_SETTING = re.compile(
    rf"""(?:(?:^[ \t-]*|^[^#\n]{{0,200}}?[ ](?=(?-i:[A-Z\d_]+=)))(?:(?:export|local|arg|env)[ ]+)?
            ["']?(?P<key>[\w.-]{{1,80}}version|toolchain)["']?[ \t]*[:?]?[:=]
        |^[ \t-]*name:[ ](?P<variable>\w{{1,80}}version)\n[ \t]*value:              # a container's environment
        |^variable[ ]"(?P<input>\w{{1,80}}version)"[^}}]{{0,500}}?\bdefault[ \t]*=    # Terraform
    )[ \t]*(?:&\S+[ ])?["']?(?P<value>{_VERSION})""",
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
_PLAIN_SETTING = re.compile(rf'^[ \t]+(?P<key>version)[ \t]*=[ \t]*"(?P<value>{_VERSION})', re.MULTILINE)
# Versions of the user's own work, of a file's format, or of a protocol.
_NO_PACKAGE = re.compile(
    r"(?:.*[./])?(?:app|application|project|package|release|build|current|next|new|marketing)[_-]?version"
    r"|.*(?:api|schema|spec|format|config|manifest|cff|tls|http|protocol|min|minimum|max)[_-]?version",
    re.IGNORECASE,
)
_MAY_BE_ONE_NUMBER = re.compile(r"[A-Z\d_]+|[a-z-]+")  # NODE_VERSION=20, node-version: 20, but not ipVersion: 4
_ABOUT_ITSELF = frozenset(("info", "metadata", "labels", "matchLabels", "selector", "package", "project", "app"))
_NESTED_VERSION = re.compile(r"""[ ,{]version: +(?:&\S+ )?["']?v?\d""")
_LISTS_OF_PACKAGES = re.compile(r"Chart\.yaml|requirements\.ya?ml|pubspec\.yaml|.*[.-]lock\.ya?ml")  # read elsewhere


def version_settings(name: str, text: str) -> Iterator[Sighting]:
    """`name` is the file's. A bare `version` counts only below another key, which says what it is of.

    In TOML only variables count, since the other keys there are mostly those of the user's own package.
    """
    if "version" not in text.lower() or _LISTS_OF_PACKAGES.fullmatch(name):
        return
    for pattern in (_SETTING, *[_PLAIN_SETTING] * name.endswith(".tfvars")):
        line, offset = 1, 0
        for found in pattern.finditer(text):
            line, offset = line + text.count("\n", offset, found.end()), found.end()
            key = next(filter(None, found.groups()))
            is_version = "." in found["value"] or _MAY_BE_ONE_NUMBER.fullmatch(key)
            if is_version and not _NO_PACKAGE.fullmatch(key) and (key.isupper() or not name.endswith(".toml")):
                yield Sighting("", found["value"], line, (key,))
    for slot, mapping in mappings(text) if re.fullmatch(YAML_FILE, name) and _NESTED_VERSION.search(text) else ():
        version, above = text_at(mapping, "version"), slot[2:]
        is_foreign = above and above[-1] not in _ABOUT_ITSELF and ("." in version or above[-1] == "with")
        if is_foreign and isinstance(version, YamlText) and re.fullmatch(_VERSION, version):
            yield Sighting("", version, line_of(version), (*slot, "version"))
