"""The words that raise `security`."""

from functools import partial

from relnotes.facts.phrases import Rule

# Narrower than the usual denial: "Prevent an SQL injection" and "no longer vulnerable to" do tell of a flaw.
_NO_FLAW = r"(?:\b(?:no|not|non|never|without)|n['’]t)(?:[ -]+(?!longer)\w+){0,2}[ -]*$"
_security = partial(Rule, "security", unless_after=_NO_FLAW)

_SECRETS = r"(?:credentials?|passwords?|cookies?)"

RULES = (
    _security(
        "Mend CVE-2099-1234.",
        "cve ghsa rustsec",
        r"cve-\d{4}-\d+|ghsa(?:-\w{4}){3}|rustsec-\d+-\d+",
        unless_after=r"(?:not |n't |un)(?:affected|impacted) by $",
    ),
    _security(
        "The gate was vulnerable to forged tickets.",
        "vulnerability vulnerabilities vulnerable 漏洞 脆弱性",
        r"(?<!/)vulnerab(?:ility(?! scan| report| check)|ilities|le to)|漏洞|脆弱性",
    ),
    _security(
        "This is a security release.",
        "security",
        r"security (?:issue|fix|flaw|hole|bug|advisor|patch|release|update|problem|risk)\w*",
    ),
    _security(
        "Tickets allowed remote code execution.",
        "escalation execution",
        r"privilege escalation|(?:remote|arbitrary) code execution",
    ),
    _security(
        "Mend an SQL injection.",
        "injection traversal",
        r"(?:sql|command|header|shell) injection|(?:path|directory) traversal(?! (?:time|speed|order|perf))",
    ),
    _security(
        "An attacker could board.",
        "xss scripting denial attacker attackers",
        r"xss\b|cross-site scripting|denial.of.service|attackers?",
    ),
    _security("Mend a ReDoS.", "redos pollution smuggling", r"redos\b|prototype pollution|request smuggling"),
    _security(
        "A crafted ticket opened the gate.", "crafted malicious maliciously", r"(?<!hand.)crafted\b|malicious(?:ly)?\b"
    ),
    _security(
        "Prevent a timing attack.",
        "attack attacks",
        r"(?:timing|dos|rebinding|replay|injection|channel|downgrade|middle|mitm|csrf|ssrf) attacks?",
    ),
    _security(
        "Avoid leaking credentials.",
        "leak leaks leaked leaking leakage",
        rf"leak(?:s|ed|ing|age of)? (?:the )?{_SECRETS}\b|{_SECRETS} leak(?:s|age)?",
    ),
)
