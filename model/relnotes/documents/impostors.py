"""Text that stands where a changelog should be: an error page, a server's refusal, a Git LFS pointer."""

import re

from relnotes.text.decoding import NotNotesError
from relnotes.text.patterns import regex

_STATUS = r"(?:HTTP(?:/[\d.]+)? |error:? ?)?[45]\d\d"  # "404", "HTTP 502", "Error 403"
_MISSING = r"(?:(?:page|file|site) )?not found|moved permanently"
_DENIED = r"forbidden|unauthori[sz]ed|access denied|bad (?:request|credentials)|invalid request"
_BUSY = r"too many requests|(?:API )?rate limit exceeded|service (?:temporarily )?unavailable"
_BROKEN = r"internal server error|bad gateway|gateway time-?out"
_REASON = rf"{_MISSING}|{_DENIED}|{_BUSY}|{_BROKEN}"
_REFUSAL = rf"(?:{_STATUS}\W{{0,3}}(?:{_REASON})?|(?:error: )?(?:{_REASON}))"  # "404: Not Found", "Forbidden"
_REFUSAL_LINE = regex(rf"{_REFUSAL}\W{{0,3}}|{_STATUS}\W{{1,3}}(?:{_REASON})\W.{{0,200}}", re.IGNORECASE)
_REFUSAL_AS_JSON = regex(rf'\{{\s*"(?:message|error)"\s*:\s*"{_REFUSAL}', re.IGNORECASE)
_HTML_START = regex(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|head)\b", re.IGNORECASE)
_BARRIER = r"sign in|log ?in|just a moment|attention required|error"  # a page that stands before the one asked for
_ERROR_TITLE = regex(rf"(?:{_REFUSAL}|30[1278] \w+|{_BARRIER})(?:\W*$|[.:!,] | to )", re.IGNORECASE)
_TITLE = regex(r"<title[^>]{0,200}>([^<]{1,300})<", re.IGNORECASE)
_LFS_POINTER = regex(r"version https://\S*git-lfs\S*\noid \w+:\w+\n")
_LONGEST_REFUSAL = 600
_HEAD_OF_A_PAGE = 100_000


def refuse_impostor(text: str, name: str) -> None:
    """Reading one of these as notes would make a project look as if nothing had changed."""
    if _LFS_POINTER.match(text):
        remedy = "Run git lfs pull in a checkout, and open that."
        raise NotNotesError(f"{name} is a Git LFS pointer, not the file itself. {remedy}", "a Git LFS pointer")
    if said := _refusal(text) or _error_title(text):
        problem = f'{name} is an error page ("{said[:60]}"), not a changelog. Download it again, or check the address.'
        raise NotNotesError(problem, "an error page")


def _refusal(text: str) -> str | None:
    if len(text) > _LONGEST_REFUSAL:
        return None
    line = " ".join(text.split())
    return line if _REFUSAL_LINE.fullmatch(line) or _REFUSAL_AS_JSON.match(line) else None


def _error_title(text: str) -> str | None:
    title = _TITLE.search(text, 0, _HEAD_OF_A_PAGE) if _HTML_START.match(text[:1000]) else None
    words = " ".join(title[1].split()) if title else ""
    return words if any(_ERROR_TITLE.match(part) for part in re.split(r" [-|·–] ", words)) else None
