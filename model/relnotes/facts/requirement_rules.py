"""The words that raise `change` for a higher minimum version or a dropped platform."""

from functools import partial

from relnotes.facts.phrases import (
    ALTER,
    ALTER_WORDS,
    ALTERED,
    CLAUSE_START,
    NEAR,
    REPAIR_OR_DENIAL,
    SENTENCE_START,
    Rule,
)

_change = partial(Rule, "change", unless_after=REPAIR_OR_DENIAL)

_LANGUAGE = r"python|pypy|node(?:\.?js)?|typescript|ruby|php|java|jdk|go(?:lang)?|rust|perl|\.net|swift|kotlin|scala"
_FRAMEWORK = r"rails|django|react|angular|kubernetes"
_SYSTEM = r"windows|macos|os x|linux|ubuntu|debian|centos|rhel|freebsd|solaris|android|ios|platforms?"
_BROWSER = r"ie|internet explorer|safari|firefox|chrome|browsers?"
_PROCESSOR = r"32-bit|i[36]86|x86|arm|architectures?"
_PLATFORM = rf"(?:{_LANGUAGE}|{_FRAMEWORK}|{_SYSTEM}|{_BROWSER}|{_PROCESSOR})"
_PLATFORM_OR_VERSION = rf"(?:(?<!\w){_PLATFORM}(?![a-z_-])|\b[a-z]+ (?:versions? )?(?:<=? ?)?v?\d+[.x\d]*\b(?!-))"
_VERSION = r"(?:version )?(?:>= ?|\^)?v?\d+(?:\.\d+){0,3}"
_AT_LEAST = r"(?:at least |(?:a )?minimum (?:of )?)?"
_BUILDS = r"(?:\w+ )?(?:support|builds?|wheels?|binaries|targets?)"
_DROP = r"drop(?:s|ped|ping)?"
_ITS_VERSION = r" ?v?\d[\d.]*(?<!\.)(?![\d.]* version )"  # not "Remove Python 3.8 version checks"
_MINIMUM = r"(?:minimum|minimal|min|lowest|oldest|required|msrv)"

_ENDING = (
    "remove removes removed removing removal drop drops dropped dropping end ends ended ending stop stops stopped "
    "stopping discontinue discontinues discontinued discontinuing"
)

RULES = (
    _change(
        "Raised the minimum Python version.",
        "minimum minimal min lowest oldest required msrv requirement requirements",
        rf"(?:{ALTER}|set) (?:\S+ ){{0,3}}(?:msrv|{_MINIMUM}\b(?={NEAR}(?:version|\d))|requirements?(?= to \W*\d))",
        needs=f"{ALTER_WORDS} set",
    ),
    _change(
        "The minimum Python version is now 3.12.",
        "minimum minimal min lowest oldest msrv",
        rf"{_MINIMUM}\b{NEAR}\b(?:(?:is|are|versions?) now|{ALTERED})\b|now the {_MINIMUM}|msrv (?:is|to) \d",
    ),
    _change(
        "Minimum Python version: 3.12",
        "minimum msrv",
        r"(?:minimum (?:\S+ ){0,3}version|msrv)(?=(?::| is) v?\d)",
        after=SENTENCE_START,
    ),
    _change(
        "Require Python 3.12.",
        "require requires",
        rf"requires? (?:at least )?(?:\S+ ){{1,2}}{_VERSION}",
        after=CLAUSE_START,
    ),
    _change(
        "Ferry 3 needs Python 3.12.",
        "require requires need needs only",
        rf"(?:now (?:requires?|needs?) {_AT_LEAST}(?:\S+ ){{1,2}}"
        rf"|(?:requires|needs) {_AT_LEAST}{_PLATFORM} ?){_VERSION}"
        rf"|supports {_PLATFORM} ?{_VERSION}\+ only",
        unless_after=rf"{REPAIR_OR_DENIAL}|\b(?:which|that|this|it) $|\($",
    ),
    _change("Python 3.12 or later is required.", "required", r"\d(?:\+| or \w+) is (?:now )?required"),
    _change(
        "Python 3.12 is the oldest supported version.",
        "minimum lowest oldest",
        r"(?<=\d )is the (?:new )?(?:minimum|lowest|oldest) (?:supported|required|version)",
    ),
    _change(
        "Support for Python 3.8 has ended.",
        "ended ends discontinued unsupported",
        r"(?:has ended|ends (?:with|in)|(?:is|was|been) discontinued|(?:is|are) (?:now )?unsupported)\b",
        after=rf"(?:support for {NEAR}{_PLATFORM_OR_VERSION}|\b{_PLATFORM}(?: ?v?\d| support )){NEAR}$",
    ),
    _change(
        "No more 32-bit builds.",
        "more discontinued",
        rf"(?:no more|discontinued) (?:the )?{_PLATFORM} (?:{_BUILDS}|port)\b",
        after=SENTENCE_START,
    ),
    _change(
        "Wheels for Windows 7 are no longer published.",
        "longer",
        r"no longer (?:be )?(?:built|provided|published|shipped)",
        after=rf"(?:{_BUILDS} for {_PLATFORM}|\b{_PLATFORM} {_BUILDS}){NEAR}$",
        needs="built provided published shipped",
    ),
    _change(
        "Dropped support for Windows 7.",
        "support supporting",
        rf"(?:remov|drop|end|stop|discontinu)\w* (?:\w+ )?support(?:ing)?\b(?={NEAR}{_PLATFORM_OR_VERSION})",
        needs=_ENDING,
    ),
    _change(
        "Drop Python 3.8.",
        "drop drops dropped dropping remove removes removed",
        rf"(?:{_DROP}|remove[sd]?) (?:eol )?{_PLATFORM}(?:{_ITS_VERSION}| {_BUILDS})|{_DROP} \S+ v?\d[\d.]* support",
    ),
    _change(
        "Python 3.8 is no longer supported.",
        "supported dropped removed",
        r"no longer supported|not supported any ?more|\b(?:is|are|was|were|been) (?:now )?(?:dropped|removed)",
        after=rf"(?:\b{_PLATFORM}(?: ?v?\d| is | are | support )|support for {NEAR}{_PLATFORM_OR_VERSION}).{{0,40}}$",
        needs="support supports supported supporting unsupported dropped",
    ),
    _change(
        "Ferry no longer runs on Windows 7.",
        "longer",
        rf"no longer (?:supports?|(?:runs?|works?|builds?) (?:on|with))(?={NEAR}{_PLATFORM_OR_VERSION})",
    ),
)
