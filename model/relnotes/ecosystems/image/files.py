"""Find the images in Dockerfiles, compose files, manifests, values and kustomizations."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import Any

from relnotes.ecosystems.app.renovate import annotated_versions
from relnotes.ecosystems.image.reference import ImageReference, parse_reference, version_in_tag
from relnotes.ecosystems.scanning import (
    DOCKERFILE,
    ENV_FILE,
    SCANNED_FILE,
    YAML_FILE,
    Neighbours,
    PinScanner,
    Sighting,
    texts_of,
)
from relnotes.ecosystems.syntax import YamlText
from relnotes.ecosystems.yaml_manifests import Slot, mappings
from relnotes.ecosystems.yaml_tree import TEMPLATED, first_text, items, line_of, text_at

_MAY_NAME_ONE = re.compile(r"(?i:image|container|tag)|/[\w.-]+:v?\d")
_IMAGE_KEY = re.compile(r"(?:.*image(?:_?name|_?ref)?|container)", re.IGNORECASE)
_ON_A_REGISTRY = re.compile(r"(?:docker://.+|[\w-]+(?:\.[\w-]+)+(?::\d+)?/[\w./-]+:v?\d+\.\d\S*)")
_PICTURE = re.compile(r"\.(?:png|jpe?g|gif|svg|webp|avif|ico)$", re.IGNORECASE)
_COMPOSE_FILE = re.compile(r"(?:docker-)?compose[^/]*\.ya?ml")
_VARIABLE = re.compile(r"\$(?:(\w+)|\{(\w+)(?::?[-=]([^${}]*)|:?\?[^{}]*)?\})")
_ASSIGNMENT = re.compile(r"""(?<!\w)(\w+)=("[^"]*"|'[^']*'|\S*)""")
_INSTRUCTION = re.compile(r"^[ \t]*(ARG|FROM|COPY|RUN)[ \t]((?:.*\\[ \t]*\n)*.*)", re.MULTILINE | re.IGNORECASE)
_FROM_OPTION = re.compile(r"(?:--|--mount=(?:\S*?,)?)from=([^\s,]+)")
# A line that pins an image, whatever the rest of the file is like. Its value has a version or a hash.
_PINNING_LINE = re.compile(
    r"""^[ \t-]*(?:export[ ])?
    (?P<key>[\w.-]{0,80}(?:image(?:_?name)?(?=[:=][^\n#]*:)|image_?(?:tag|version)|(?<![a-z])tag|(?-i:Tag)))
    (?::[ \t]+|=)(?:&\S+[ ])?["']?(?P<value>(?=[^\s"']{0,400}?(?:\d\.\d|[0-9a-f]{7}|:\d))[^\s"']+)
    """,
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
_Variables = Mapping[str, tuple[str, int]]  # each with its value and its line


def _find(path: str, text: str, neighbours: Neighbours) -> Iterator[Sighting]:
    folder, name = posixpath.split(path)
    is_yaml, is_env = re.fullmatch(YAML_FILE, name), re.fullmatch(ENV_FILE, name)
    if is_yaml and _MAY_NAME_ONE.search(text):
        env_files = [posixpath.join(folder, ".env")] if _COMPOSE_FILE.fullmatch(name) and "$" in text else []
        yield from _in_yaml(text, _env_variables("".join(texts_of(neighbours, env_files).values())))
    elif is_env:
        yield from _through_env_file(folder, text, neighbours)
    elif re.fullmatch(DOCKERFILE, name):
        yield from _in_dockerfile(text)
    for one in annotated_versions(text):
        if one.datasource == "docker":
            yield from _sightings(f"{one.name}:{one.value}", one.line, ("renovate",), is_fallback=True)
    if is_yaml or is_env:
        yield from _by_lines(text)


def _address(sighting: Sighting, path: str, neighbours: Neighbours) -> str:
    """The reference that the registry knows this version by."""
    return f"{sighting.origin}{sighting.written}"


def _sighting(image: ImageReference, line: int, slot: Slot) -> Sighting:
    version = version_in_tag(image.tag)
    shown = version or image.tag or image.digest[:19] or "latest"
    written = f"{':' * bool(image.tag)}{image.tag}{'@' * bool(image.digest)}{image.digest}"
    return Sighting(image.name, shown, line, slot, written, bool(version), "/".join(image.host_and_path))


def _sightings(reference: str, line: int, slot: Slot, is_fallback: bool = False) -> Iterator[Sighting]:
    """A registry that a variable stands for is left out of the name. Any other unknown part leaves it unnamed."""
    if image := parse_reference(re.sub(r"^docker://|^\$(?:\{\w+\}|\(\w+\)|\w+)/", "", reference)):
        yield _sighting(image, line, slot)._replace(is_fallback=is_fallback)
    elif re.search(r":v?\d", reference) and not re.search(r"\s|://", reference):
        yield Sighting("", reference, line, slot)


def _in_dockerfile(text: str) -> Iterator[Sighting]:
    variables: dict[str, tuple[str, int]] = {}
    stages, line, offset = {"scratch"}, 1, 0
    for found in _INSTRUCTION.finditer(text):
        line, offset = line + text.count("\n", offset, found.start()), found.start()
        instruction, rest = found[1].upper(), re.sub(r"\\[ \t]*\n", " ", found[2])
        if instruction == "ARG":
            for name, value in _ASSIGNMENT.findall(rest):
                variables.setdefault(name, (_expanded(value.strip("\"'"), variables)[:400], line))
            continue
        words = [word for word in rest.split() if not word.startswith("--")] if instruction == "FROM" else []
        stage = words[2].lower() if len(words) > 2 else ""
        for written in words[:1] or [one for one in _FROM_OPTION.findall(rest) if ":" in one or "$" in one]:
            if (reference := _expanded(written.strip("\"'"), variables)).lower() not in stages:
                yield from _sightings(reference, _line_of_variable(written, variables) or line, (instruction, stage))
        stages.add(stage)


def _through_env_file(folder: str, text: str, neighbours: Neighbours) -> Iterator[Sighting]:
    """The images that the compose files beside an env file take from it."""
    beside = (path for path in neighbours.files if "compose" in path and posixpath.dirname(path) == folder)
    variables = _env_variables(text)
    for compose in texts_of(neighbours, [one for one in beside if one.endswith((".yml", ".yaml"))]).values():
        for slot, mapping in mappings(compose):
            if line := _line_of_variable(text_at(mapping, "image"), variables):
                yield from _sightings(_expanded(text_at(mapping, "image"), variables), line, slot)


def _env_variables(text: str) -> _Variables:
    lines = (_ASSIGNMENT.match(line.strip().removeprefix("export ")) for line in text.split("\n"))
    return {found[1]: (found[2].strip("\"'"), number) for number, found in enumerate(lines, 1) if found}


def _expanded(text: str, variables: _Variables) -> str:
    return _VARIABLE.sub(lambda use: variables.get(use[1] or use[2], ("", 0))[0] or use[3] or use[0], text[:1000])


def _line_of_variable(text: str, variables: _Variables) -> int:
    """The line that sets the last variable in the text with a number in it; 0 if there is none."""
    used = [variables[name] for use in _VARIABLE.finditer(text) if (name := use[1] or use[2]) in variables]
    return max(used, key=lambda one: bool(re.search(r"\d\.\d", one[0])), default=("", 0))[1]


def _in_yaml(text: str, variables: _Variables) -> Iterator[Sighting]:
    for slot, mapping in mappings(text):
        in_parts = list(_in_parts(mapping, slot))
        yield from in_parts
        for key, value in mapping.items():
            if in_parts or not isinstance(value, YamlText):
                continue
            is_named = _IMAGE_KEY.fullmatch(key) or (key == "name" and slot[-1] == "image") or slot[-1] == "images"
            if (is_named and re.search("[:@$]", value)) or _ON_A_REGISTRY.fullmatch(value):
                yield from _sightings(_expanded(value, variables), line_of(value), (*slot, key))
            elif key == "image" and (slot[2:3] == ("services",) or slot[-2].lower().endswith("containers")):
                yield from _sightings(value, line_of(value), (*slot, key))  # with no tag, which is `latest`
        for value in items(mapping, "images"):
            if isinstance(value, YamlText) and ":" in value:  # Argo CD writes old=new:tag
                yield from _sightings(value.rpartition("=")[2], line_of(value), (*slot, "images"))


def _in_parts(mapping: Any, slot: Slot) -> Iterator[Sighting]:
    """An image whose name and tag are keys of one mapping."""
    is_image = bool(_IMAGE_KEY.fullmatch(slot[-1])) or "images" in slot[-2:]
    tag = first_text(mapping, "newTag", "tag", "imageTag", "image_tag", *["version"] * is_image)
    digest = first_text(mapping, "digest", "sha")
    pin = tag or digest
    if not isinstance(pin, YamlText) or pin == TEMPLATED:
        return
    name = first_text(mapping, "newName", "repository", "image", "imageName", *["repo", "name"] * is_image)
    name = name or text_at(mapping, "name") * ("newTag" in mapping)
    if name and name == text_at(mapping, "repository") and (last_part := text_at(mapping, "image")):
        name = f"{name}/{last_part}"
    name = "/".join(filter(None, (text_at(mapping, "registry").rstrip("/"), name))) if name else ""
    if name.endswith("@sha256"):  # so that a template's `NAME:TAG` comes out as a digest
        name, tag, digest = name.removesuffix("@sha256"), "", pin
    digest = digest and "@" + (digest if ":" in digest else f"sha256:{digest}")
    base = not _PICTURE.search(name) and parse_reference(re.sub(r"^\$(?:\{\w+\}|\(\w+\))/", "", name))
    if base and (image := parse_reference(f"{base.name}{':' * bool(tag)}{tag}{digest * ('@' not in tag)}")):
        yield _sighting(image, line_of(pin), slot)
    elif is_image and tag:
        yield Sighting("", tag.partition("@")[0], line_of(pin), slot, is_override=True)


def _by_lines(text: str) -> Iterator[Sighting]:
    """What the structure did not show, as in a file that does not parse. These count only on lines that it left."""
    line, offset = 1, 0
    for found in _PINNING_LINE.finditer(text):
        line, offset = line + text.count("\n", offset, found.start()), found.start()
        key, value = found["key"], found["value"]
        if _IMAGE_KEY.fullmatch(key):
            yield from _sightings(value, line, (key,), is_fallback=True)
        elif "$" not in value:
            yield Sighting("", value.partition("@")[0], line, (key,))


SCANNER = PinScanner(SCANNED_FILE, _find, _address)
