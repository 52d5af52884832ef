"""Terraform providers. The public registries take them only from GitHub's NAMESPACE/terraform-provider-TYPE."""

from relnotes.ecosystems.registry import Links, Lookup, Registry
from relnotes.fetching.urls import GITHUB

_PUBLIC_REGISTRIES = ("terraform", "opentofu")


def _named(lookup: Lookup) -> Links:
    """A private registry has no such rule, and a namesake on GitHub would be a stranger's."""
    *host, namespace, provider = lookup.name.lower().split("/")
    if host and host[0].split(".")[:-1] not in (["registry", name] for name in _PUBLIC_REGISTRIES):
        return Links()
    return Links((f"https://{GITHUB}/{namespace}/terraform-provider-{provider}",))


TERRAFORM = Registry(r"(?:\w[\w.:-]*/)?\w[\w-]*/\w[\w-]*", "NAMESPACE/TYPE", _named)
