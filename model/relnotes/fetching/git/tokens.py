"""Find a GitHub host's token where `gh` looks, in its order, and hand it to git."""

import os

from relnotes.fetching.programs import run_program
from relnotes.fetching.sharing import shared
from relnotes.fetching.urls import GITHUB, github_host, github_site

_CLOUD = ("GH_TOKEN", "GITHUB_TOKEN")
_ENTERPRISE = ("GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN")
_HELPER = r"""!f() { printf 'username=x-access-token\npassword=%s\n' "$RELNOTES_GIT_TOKEN"; }; f"""
_GH_TIMEOUT = 5  # seconds; a locked keyring could wait for ever


class GitLogin:
    """How git signs in to one repository: in the user's own way until that is refused, and then with the token."""

    def __init__(self, url: str) -> None:
        hosts = (host for host in (github_host(), GITHUB) if url.lower().startswith(f"{github_site(host)}/"))
        self._host = next(hosts, None)
        self.variable = variables_for(self._host)[0] if self._host else ""
        self.settings: list[str] = []
        self.environment: dict[str, str] = {}

    def use_token(self) -> bool:
        """Whether there is one. Git gets it for this host alone, and no helper of the user's is asked to store it."""
        host = self._host
        token = host and shared(("token", host), lambda: token_for(host))
        if host and token and token.isprintable():
            self.settings = ["credential.helper=", f"credential.{github_site(host)}.helper={_HELPER}"]
            self.environment = {"RELNOTES_GIT_TOKEN": token}
        return bool(self.environment)


def token_for(host: str) -> str:
    """Empty if there is none."""
    from_variables = (os.environ.get(name, "").strip() for name in variables_for(host))
    return next(filter(None, from_variables), "") or _from_gh(host)


def variables_for(host: str) -> tuple[str, ...]:
    is_server = host == github_host()
    in_workflow = os.environ.get("GITHUB_ACTIONS") == "true"  # where GITHUB_TOKEN is that of the workflow's server
    if host == GITHUB or host.endswith(".ghe.com"):
        return _CLOUD if is_server or not in_workflow else _CLOUD[:1]
    if not os.environ.get("GITHUB_SERVER_URL"):  # only GITHUB_API_URL names the host, and these were set for it
        return _ENTERPRISE + _CLOUD
    return _ENTERPRISE + _CLOUD[1:] if in_workflow else _ENTERPRISE


def _from_gh(host: str) -> str:
    environment = {name: value for name, value in os.environ.items() if name not in _CLOUD + _ENTERPRISE}
    try:
        finished = run_program(["gh", "auth", "token", "--hostname", host], environment, patience=_GH_TIMEOUT)
    except OSError:
        return ""
    return "" if finished.code else finished.output.decode(errors="replace").strip()
