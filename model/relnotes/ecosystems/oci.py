"""Read tags, manifests and configs from an OCI registry. No layer is ever fetched."""

import base64
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urljoin, urlsplit

from relnotes.ecosystems.disk import parsed_json
from relnotes.ecosystems.image.reference import DOCKER_HUB, ImageReference, parse_reference
from relnotes.ecosystems.registry import UnknownPackageError
from relnotes.ecosystems.yaml_tree import entries, first_text, items, text_at
from relnotes.errors import SourceError, TooLargeError
from relnotes.fetching.request import Request
from relnotes.fetching.web import StatusError, Token, Web, WebPage
from relnotes.storage.locations import typed_path
from relnotes.text.cleaning import one_line

SOURCE_LABEL = "org.opencontainers.image.source"

_MANIFEST_TYPES = (
    "application/vnd.oci.image.index.v1+json",
    "application/vnd.oci.image.manifest.v1+json",
    "application/vnd.docker.distribution.manifest.list.v2+json",
    "application/vnd.docker.distribution.manifest.v2+json",
)
_LARGEST_ANSWER = 4 * 1024 * 1024  # the size up to which the specification has registries take a manifest
_MOST_PAGES_OF_TAGS = 50
_LOOPBACK = re.compile(r"localhost|127(?:\.\d+){3}|::1")
_DIGEST = re.compile(r"\w+:[0-9a-f]{32,128}", re.ASCII)
_REFUSALS = {401: "needs a sign-in for it", 403: "refuses access to it", 404: "does not have it"}


class OciRepository:
    """One image or chart in a registry."""

    def __init__(self, name: str, request: Request) -> None:
        if not (image := parse_reference(name)):
            raise UnknownPackageError("its address is not that of a registry")
        self.host, self._path = image.host_and_path
        self._root = secured(f"https://{'registry-1.docker.io' if self.host == DOCKER_HUB else self.host}")
        self._request = request
        self._web = Web(request)
        self._is_signed_in = False

    def tags(self) -> list[str]:
        url, tags = f"{self._root}/v2/{self._path}/tags/list?n=1000", []
        for _ in range(_MOST_PAGES_OF_TAGS):
            page = self._get(url)
            tags += [tag for tag in items(parsed_json(page.body), "tags") if isinstance(tag, str)]
            following = re.search(r'<([^>]+)>; *rel="?next', page.link)
            if not following or not (url := urljoin(url, following[1])).startswith(f"{self._root}/"):
                return tags
        raise UnknownPackageError(f"{self.host} lists more than {len(tags):,} tags for it")

    def describe(self, reference: str) -> tuple[dict[Any, Any], Any]:
        """The annotations and the config of a tag or digest. Of several platforms, the first stands for all."""
        manifest = self._part("manifests", reference, ", ".join(_MANIFEST_TYPES))
        annotations = entries(manifest, "annotations")
        platforms = [one for one in items(manifest, "manifests") if text_at(one, "platform", "os") != "unknown"]
        if platforms and _DIGEST.fullmatch(digest := text_at(platforms[0], "digest")):
            manifest = self._part("manifests", digest, ", ".join(_MANIFEST_TYPES))
            annotations = entries(manifest, "annotations") | annotations
        digest = text_at(manifest, "config", "digest")
        is_config = _DIGEST.fullmatch(digest) and text_at(manifest, "config", "mediaType").endswith("json")
        return annotations, self._part("blobs", digest, "*/*") if is_config else None

    def _part(self, kind: str, reference: str, accept: str) -> Any:
        """What a digest names never changes, so its copy is used without asking."""
        if not re.fullmatch(r"\w[\w.:-]*", reference, re.ASCII):
            raise UnknownPackageError("its version is not a tag that a registry can have")
        url = f"{self._root}/v2/{self._path}/{kind}/{reference}"
        return parsed_json(self._get(url, accept, reference if ":" in reference else "").body)

    def _get(self, url: str, accept: str = "application/json", revision: str = "") -> WebPage:
        with refusals_of(self.host, _LARGEST_ANSWER):
            try:
                return self._web.get(url, self._require_json, accept, revision, _LARGEST_ANSWER)
            except StatusError as error:
                if error.answer.status != 401 or self._is_signed_in:
                    raise
                self._is_signed_in = True
                self._web = Web(self._request, token=self._token(error.answer.headers.get("www-authenticate", "")))
            return self._web.get(url, self._require_json, accept, revision, _LARGEST_ANSWER)

    def _token(self, challenge: str) -> Token:
        """The user's login goes to the registry's own host alone. A token service elsewhere is asked without it."""
        login = Token(self._root, lambda: _login_for(self.host), "Basic")
        asked = dict(re.findall(r'(\w+)="([^"]*)"', challenge))
        if not challenge.lower().startswith("bearer") or "realm" not in asked:
            return login
        realm = asked["realm"].partition("?")[0]
        if not realm.startswith(("https://", f"{self._root.partition(':')[0]}://")) or realm != secured(realm):
            raise UnknownPackageError(f"{self.host} has a token service that is not on https")
        query = urlencode({"service": asked.get("service", self.host), "scope": f"repository:{self._path}:pull"})
        answer = Web(self._request, token=login).json_api(f"{realm}?{query}", most_bytes=_LARGEST_ANSWER)
        token = first_text(parsed_json(answer), "token", "access_token")
        return Token(self._root, lambda: token)

    def _require_json(self, page: WebPage, copy: WebPage | None) -> None:
        if not isinstance(parsed_json(page.body), dict):
            raise SourceError(f"{self.host} does not answer like a registry. Check the address and the network.")


def secured(url: str) -> str:
    """The address with https, or with http if it is on loopback."""
    try:
        is_local = _LOOPBACK.fullmatch(urlsplit(url).hostname or "")
    except ValueError:
        raise UnknownPackageError("its address is malformed") from None
    return f"{'http' if is_local else 'https'}://{url.partition('://')[2]}"


@contextmanager
def refusals_of(host: str, most_bytes: int) -> Iterator[None]:
    """Tell a lasting refusal, which a user may accept, from an outage."""
    try:
        yield
    except TooLargeError:
        raise UnknownPackageError(f"{one_line(host)} sends more than {most_bytes >> 20} MB of metadata") from None
    except StatusError as error:
        if error.answer.status not in _REFUSALS or error.answer.is_rate_limit:
            raise
        raise UnknownPackageError(f"{one_line(host)} {_REFUSALS[error.answer.status]}") from None


def helm_settings_folder() -> Path:
    """Where helm keeps its settings: the variable, the XDG folder, or the platform's own."""
    import sys

    usual = {"darwin": "~/Library/Preferences", "win32": os.environ.get("APPDATA", "~")}.get(sys.platform, "~/.config")
    return typed_path(os.environ.get("HELM_CONFIG_HOME") or f"{os.environ.get('XDG_CONFIG_HOME') or usual}/helm")


def _login_for(host: str) -> str:
    """`user:password` in base64, as `helm registry login` or `docker login` stored it for this host."""
    helm = os.environ.get("HELM_REGISTRY_CONFIG") or f"{helm_settings_folder()}/registry/config.json"
    for path in (helm, f"{os.environ.get('DOCKER_CONFIG') or '~/.docker'}/config.json"):
        try:
            logins = entries(parsed_json(typed_path(path).read_bytes()), "auths")
        except OSError:
            continue
        for server, login in logins.items():
            if ImageReference(f"{server.split('://')[-1].partition('/')[0]}/x").host_and_path[0] != host:
                continue
            if auth := text_at(login, "auth"):
                return auth
            if user := text_at(login, "username"):
                return base64.b64encode(f"{user}:{text_at(login, 'password')}".encode()).decode()
    return ""
