"""Ruby gems: an installed gem's specification, else `gem specification`."""

import os
import re
from pathlib import Path

from relnotes.ecosystems import disk
from relnotes.ecosystems.clients import Client, variables_for
from relnotes.ecosystems.registry import Links, Lookup, Registry
from relnotes.storage.locations import typed_path

_GEM = Client(
    "gem",
    {},
    says_unknown="No gem matching|Unknown gem",
    says_unreachable="FetchError|UnknownHostError",
    complaint=r"(?:(?:FetchError|UnknownHostError)' at \S+ -|^ERROR:) +(.+)",
)
_IN_A_PROJECT = ("vendor/bundle/*/*", ".bundle/*/*")
_IN_THE_HOME = (".gem/*/*", ".local/share/gem/*/*", ".rbenv/versions/*/lib/ruby/gems/*")
_SETTINGS = ("~/.gemrc", "~/.config/gem/gemrc", "/etc/gemrc")
_SOURCE = re.compile(r"""^ *- +["']?(https?://[^\s"']+)""", re.MULTILINE)
_KEY = r"source_code_uri|changelog_uri|homepage_uri|bug_tracker_uri|homepage"
# A specification is Ruby, which we never run, or YAML: `"changelog_uri" => "https://…"`, `homepage: https://…`.
_ADDRESS = re.compile(
    rf"""(?:^ *|["']|\bs\.)({_KEY})(?:["'](?:\.freeze)?)? *(?:=>|=|:) *["']?(\w[^\s"']+)""", re.MULTILINE
)


def _installed(lookup: Lookup) -> Links | None:
    homes = [
        *disk.matching(lookup.folders, *_IN_A_PROJECT),
        *disk.folders_in_variable("GEM_HOME"),
        *disk.folders_in_variable("GEM_PATH"),
        *disk.matching([typed_path("~")], *_IN_THE_HOME),
    ]
    for path in disk.newest_first(disk.matching(homes, f"specifications/{lookup.name}-[0-9]*.gemspec")):
        is_own = re.match(r"\d+\.", path.name[len(lookup.name) + 1 :])  # not ferry-2fa-1.0.gemspec for ferry
        if is_own and (specification := disk.text_of(path)):
            return _links(specification)
    return None


def _asked(lookup: Lookup) -> Links:
    """Only with --debug does gem tell a server that is down from one that lacks the gem."""
    only = [option for url in lookup.registries[:1] for option in ("--clear-sources", f"--source={url}")]
    return _links(_GEM.ask(["specification", lookup.name, "--remote", *only, "--yaml", "--debug"], lookup))


def _user_sources(lookup: Lookup) -> list[str]:
    """The addresses in the user's gemrc, where `gem sources --add` puts them."""
    files = [
        *map(typed_path, _SETTINGS),
        *map(Path, filter(None, variables_for(lookup).get("GEMRC", "").split(os.pathsep))),
    ]
    return [url for path in files for url in _SOURCE.findall(disk.text_of(path))]


def _links(specification: str) -> Links:
    addresses = dict(_ADDRESS.findall(specification))
    return Links(
        repositories=disk.texts_at(addresses, "source_code_uri"),
        pages=disk.texts_at(addresses, "homepage", "homepage_uri", "bug_tracker_uri"),
        changelog=disk.text_at(addresses, "changelog_uri"),
    )


GEM = Registry(r"\w[\w.-]*", "NAME", _installed, _asked, of_user=_user_sources)
