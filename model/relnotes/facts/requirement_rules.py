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
_VERSION = r"(?:version )?(?:>= ?|\^)?v?\d+(?:\.\d+)*"
_BUILDS = r"(?:\w+ )?(?:support|builds?|wheels?|binaries|targets?)"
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
        "Ferry now needs Python 3.12.",
        "require requires needs",
        rf"now (?:requires?|needs) (?:at least |(?:a )?minimum (?:of )?)?(?:\S+ ){{1,2}}{_VERSION}",
    ),
    _change(
        "Require Python 3.12.",
        "require requires",
        rf"requires? (?:at least )?(?:\S+ ){{1,2}}{_VERSION}",
        after=CLAUSE_START,
    ),
    _change("Python 3.12 or later is required.", "required", r"\d(?:\+| or \w+) is (?:now )?required"),
    _change(
        "Dropped support for Windows 7.",
        "support supporting",
        rf"(?:remov|drop|end|stop|discontinu)\w* (?:\w+ )?support(?:ing)?\b(?={NEAR}{_PLATFORM_OR_VERSION})",
        needs=_ENDING,
    ),
    _change(
        "Drop Python 3.8.",
        "drop drops dropped dropping remove removes removed",
        rf"(?:drop(?:s|ped|ping)?|remove[sd]?) (?:eol )?{_PLATFORM}(?: ?v?\d[\d.]*(?<!\.)(?![\d.]* version )"
        rf"| {_BUILDS})"
        r"|drop(?:s|ped|ping)? \S+ v?\d[\d.]* support",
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
