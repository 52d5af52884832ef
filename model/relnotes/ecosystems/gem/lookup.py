"""Ruby gems: an installed gem's specification, else `gem specification`."""

import re

from relnotes.ecosystems import disk
from relnotes.ecosystems.clients import Client
from relnotes.ecosystems.ecosystem import Links, Lookup, Registry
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
    return _links(_GEM.ask(["specification", lookup.name, "--remote", "--yaml", "--debug"], lookup))


def _links(specification: str) -> Links:
    addresses = dict(_ADDRESS.findall(specification))
    return Links(
        repositories=disk.texts_at(addresses, "source_code_uri"),
        pages=disk.texts_at(addresses, "homepage", "homepage_uri", "bug_tracker_uri"),
        changelog=disk.text_at(addresses, "changelog_uri"),
    )


GEM = Registry(r"\w[\w.-]*", "NAME", _installed, _asked, normalised=str)
