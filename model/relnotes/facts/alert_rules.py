"""The words that raise `action`, `removal`, `deprecation` and `known-issue`."""

from relnotes.facts.phrases import (
    ABOUT_INTERNALS,
    CLAUSE,
    CLAUSE_START,
    DENIAL,
    HOUSEKEEPING,
    NEAR,
    REPAIR,
    SENTENCE_START,
    THING,
    Rule,
)

_USERS = r"(?:you|users?|operators|admin(?:istrator)?s)"

# "The guide explains how to announce a breaking change" talks about them, and makes none.
_TELLING = r"announc|document|explain|describ|mention|list|highlight|show|display|report|clarif|defin|discuss"
_SPOTTING = r"detect|check|mark|label|flag|pars|track|identif|catch|recogni[sz]|render|group|sort"
_COPING = r"handl|support|add|fix|revert|undo|prepar|adapt"
_TALKING = rf"(?:{_TELLING}|{_SPOTTING}|{_COPING})(?:e|s|es|e?d|ing|y|ies|ied)?"
_TOPIC_MARKER = r"about|how to|whether|polic(?:y|ies)|guide|templates?|(?:when|if) an? (?:pull request|pr|commit)"
_TALK_BEFORE = rf"\b(?:{_TALKING}|{_TOPIC_MARKER})\b(?: [\w'\"-]+){{0,4}} ['\"]?$"
# These deny a whole clause: "None of these are breaking changes", "You need not do anything before upgrading".
_OPENS_WITH_NO = r"(?:^|[.;:] )(?:no(?! longer| more)|none of|nothing)"
_NO_NEED = r"(?:\bnot|n['’]t|\bno) (?:need|have) to|need not"
_DENIED_CLAUSE = rf"{DENIAL}|(?:{_OPENS_WITH_NO}|{_NO_NEED}) (?:(?!but |so |and |which |means )[\w-]+ ){{0,5}}$"
_DENIAL_OR_TALK = f"{_DENIED_CLAUSE}|{_TALK_BEFORE}"
_PAPERWORK = r"sections?|detect\w+|labels?|polic\w+|footers?|head\w+|checks?|markers?|templates?|guides?|docs?"
_ARE_TOLD = r"(?:are|is|will be) (?:now |also )?(?:listed|shown|marked|detected|highlighted|reported|announced|grouped)"
_TALK_AFTER = rf"s?['\"]? (?:{_PAPERWORK}|{_ARE_TOLD})\b"  # "the breaking changes section"
_OPENS_LABEL = r"(?:^\W*|[.:;!\]•] +\W*|\n\W*|[\[(] ?)(?:(?:potentially|possibly|minor|slightly) )?$"
_BROUGHT_UP_TO_DATE = r"(?:updated|migrated|upgraded|moved|changed|adjusted|replaced)"

_ACTION = (
    Rule(
        "action",
        "Action required: move the folder.",
        "action actions",
        r"action[- _](?:is )?(?:required|needed)(?!\W{0,3}(?:none|no)\b)|required actions?",
        unless_after=_DENIED_CLAUSE,
    ),
    Rule(
        "action",
        "deck: [breaking] fares are in cents.",
        "breaking",
        r"breaking(?:[- ]changes?)?(?= ?[:!\])–—]| --? |\n|$)(?!\W{0,3}(?:none|no|n/a)\W*(?:\n|$))",
        after=_OPENS_LABEL,
    ),
    Rule(
        "action",
        "Fares are in cents, which is a breaking change.",
        "breaking",
        rf"breaking[- ](?:api )?change(?!{_TALK_AFTER}|s?\W{{1,3}}(?:none|no|n/a)\W*(?:\n|$))",
        unless_after=_DENIAL_OR_TALK,
    ),
    Rule(
        "action",
        "This is technically breaking.",
        "breaking",
        r"is (?:\w+ly )?breaking(?=[.,;)]|$| for| if)",
        unless_after=_DENIAL_OR_TALK,
    ),
    Rule(
        "action",
        "This may break old tickets.",
        "break breaks breakage",
        r"(?:may|might|will|could|known to) (?:\w+ly )?break\b(?! out| up)|this (?:change )?breaks\b(?! the spec)"
        r"|(?:may|might|will|could|can) cause (?:\w+ )?breakage",
    ),
    Rule("action", "⚠️ Fares are in cents.", "⚠ 💥", r"⚠|💥", after=_OPENS_LABEL),
    Rule(
        "action",
        "The log is backwards incompatible.",
        "incompatible compatible",
        r"backwards?[- ]incompatible|incompatible change|(?:not|no longer) (?:a )?backwards?[- ]compatible",
        unless_after=_DENIAL_OR_TALK,
    ),
    Rule(
        "action",
        "Drain the bilge before upgrading.",
        "upgrade upgrading updating",
        r"(?:before|prior to) (?:you )?upgrad(?:e|ing)|before updating (?:a|the|your) cluster",
        unless_after=_DENIED_CLAUSE,
    ),
    Rule(
        "action",
        "Users must buy new tickets.",
        "must need have",
        rf"{_USERS}(?: must|(?: will| now| may| might|['’]ll|['’]d) (?:now )?(?:need|have) to"
        r"| need to (?=switch|update|upgrade|migrate|change))\b",
        needs="you user users operators admin admins administrator administrators",
    ),
    Rule(
        "action",
        "To upgrade, rename the folder.",
        "upgrade migrate",
        r"to (?:upgrade|migrate)[,:]",
        after=SENTENCE_START,
    ),
    Rule(
        "action",
        "Old tickets must be migrated.",
        "must need",
        rf"(?:must|(?:will|may) need to) (?:now )?(?:be {_BROUGHT_UP_TO_DATE}|update|upgrade|migrate|switch)\b",
    ),
    Rule(
        "action",
        "This may require you to rename your piers.",
        "require requires requiring",
        r"(?:(?:will|may|might|now) requires?|requiring) (?:you|users|the (?:user|developer|caller)|callers) to\b",
        needs="you users user developer caller callers",
        unless_after=rf"{_DENIED_CLAUSE}|\b(?:than|instead of|longer) $",
    ),
    Rule("action", "这是破坏性变更", "破 兼容", r"破坏性|不兼容|非兼容|破壊的", unless_after=r"(?:没有|无|不是|非)$"),
)

_REMOVE = r"(?:remov(?:e[sd]?|ing|al of)|drop(?:s|ped)?|renam(?:e[sd]?|ing))\b"
_REMOVE_CUES = "remove removes removed removing removal drop drops dropped dropping rename renames renamed renaming"
_GONE = r"(?:removed|renamed|dropped|replaced (?:by|with)|superseded|retired|discontinued)"
# The words between the verb and the thing that it removes.
_OBJECT = rf"(?:(?! (?:via|when|while|during|if|after|before|because|so) ){CLAUSE}){{0,90}}?"
_IS_GONE = r"(?:is|are|was|were|has|have) (?:now )?(?:gone|removed|renamed|defunct)\b"
_BY_ACCIDENT = r" by (?:accident|mistake)"
_NOT_FOR_GOOD = rf"{_BY_ACCIDENT}|(?<=gone) (?:through|into|to|from|on)\b"
_ENDS_IN_REMOVED = r"(?<=\w )(?<!be )(?<!always )(?:removed|renamed)(?=\.?(?:\n|$))"  # Horn class removed
_OFFERED = r"served|support\w*|available|accepted|recogni[sz]ed|exists?|shipped|published|provided|export\w+|public"
_ON_PURPOSE = r"(?!accident|mistaken|inadvert|unintention|erroneous|incorrect|wrong|correct|proper|automatic)\w+ly "

_REMOVAL = (
    Rule(
        "removal",
        "Removed the coal option.",
        _REMOVE_CUES,
        rf"{_REMOVE}(?! {HOUSEKEEPING})(?={_OBJECT}{THING}(?! (?:workaround|hack|usage)))",
        after=CLAUSE_START,
    ),
    Rule(
        "removal",
        "Remove the night ferry.",
        _REMOVE_CUES,
        rf"{_REMOVE}(?= \S)(?! {HOUSEKEEPING}| down| shadow|{ABOUT_INTERNALS}|{NEAR} (?:when|if) )",
        after=SENTENCE_START,
        needs_name=True,
        is_hint=True,
    ),
    Rule(
        "removal",
        "Retired the --coal flag.",
        "deleted retired discontinued",
        rf"(?:deleted|retired|discontinued)(?= (?:\S+ ){{0,3}}{THING})(?! {HOUSEKEEPING}|{ABOUT_INTERNALS})",
        after=SENTENCE_START,
    ),
    Rule(
        "removal",
        "The coal option was retired.",
        "removed renamed dropped replaced superseded retired discontinued",
        rf"(?:is|are|was|were|been|got) (?:now |also |{_ON_PURPOSE})?{_GONE}(?!{_BY_ACCIDENT})",
        after=rf"{THING}{CLAUSE}*$",
        unless_after=f"{REPAIR}|{DENIAL}",
    ),
    Rule(
        "removal",
        "The horn has been removed.",
        "removed renamed dropped deleted",
        rf"(?:(?:has|have) (?:\w+ )?been|(?:is|are) now) (?:{_ON_PURPOSE})?(?:removed|renamed|dropped)"
        r"|(?:has|have) been deleted(?=\.|$|,| in favou?r)",
        unless_after=REPAIR,
    ),
    Rule(
        "removal",
        "The horn is gone.",
        "gone removed rename renamed defunct",
        rf"{_IS_GONE}(?!{_NOT_FOR_GOOD})|renamed (?:from|to)\b|renamed? \S+ (?:\w+ )?(?:to|->|→) \w|{_ENDS_IN_REMOVED}",
        unless_after=f"{REPAIR}|{DENIAL}",
        is_hint=True,
    ),
    Rule(
        "removal",
        "No default export.",
        "no",
        rf"(?:there (?:is|are) )?no (?:more (?:\S+ ){{0,2}}(?:{THING}|default)|default exports?)",
        after=rf"{SENTENCE_START}|\bwith $",
        needs="more export exports",
        is_hint=True,
    ),
    Rule(
        "removal",
        "End of support for steam.",
        "support",
        r"(?:remov(?:e[sd]?|ing)|drop\w*|end(?:s|ed| of)) (?:\w+ )?support (?:for|of)",
        needs=f"{_REMOVE_CUES} end ends ended",
    ),
    Rule(
        "removal",
        "Steam is no longer supported.",
        "longer",
        rf"no longer (?:be |an? )?(?:{_OFFERED}|allows using)|can no longer be (?:used|set|disabled)",
        unless_after=REPAIR,
    ),
    Rule(
        "removal",
        "Ferry now requires Python 3.12.",
        "requires",
        r"now requires (?:at least )?[a-z.]+ (?:>= ?|version )?v?\d+(?:\.\d+)*",
    ),
    Rule(
        "removal",
        "Oars are not supported any more.",
        "supported",
        r"(?:is|are) not supported(?= any ?more|.{0,60}as of)",
    ),
    Rule("removal", "移除汽笛", "除 廃止", r"移除|削除しま|廃止"),
)

_STOPS_USING = r"(?:fix|replac|remov|avoid)\w* (?:the )?(?:uses?|usages?) of|stop(?:ped)? \w+ing|avoid (?:call|us)ing"
_QUIETENS = r"(?:fix|silenc|suppress)\w*(?: (?!and |is |are |was |now |to )[\w.]+){0,3}"  # Fix a Rope deprecation
_OWN_USE = rf"\b(?:{_STOPS_USING}|{_QUIETENS}) (?:an? |the )?$|[@/]$|--[a-z-]+$"
# "Add support for deprecated fields" deprecates nothing.
_TAKES_AN_OBJECT = r"us(?:e[sd]?|ing)|support|(?:replac|avoid|fix|ignor|exclud|skip)\w*"
_LEADS_TO_A_NOUN = rf"for|of|to|with|on|in|from|about|{_TAKES_AN_OBJECT}"
_MERELY_NAMED = rf"(?<!warn )(?<!warning )(?<!warnings )\b(?:{_LEADS_TO_A_NOUN}) (?:an? |the )?$"
_NAMED_IN_A_FIX = rf"^\W*(?:fix|resolv)\w* (?:(?! and | but ){CLAUSE})* (?:the|an?|\w+ing) $"
_LATER_RELEASE = r"(?:in|after|from) (?:an? |the )?(?:future|next|later|upcoming|(?:\w+ )?v?\d|rel|ver)"

_DEPRECATION = (
    Rule(
        "deprecation",
        "Deprecate the horn.",
        "deprecate deprecates deprecating deprecation 弃 非推奨",
        r"deprecat(?:es?|ing|ion(?! warning| polic| messages?\b|-\w))\b(?!\.md)|弃用|废弃|非推奨",
        unless_after=f"{DENIAL}|{_OWN_USE}",
    ),
    Rule(
        "deprecation",
        "The horn is deprecated.",
        "deprecated",
        r"deprecated\b(?!\.md)",
        unless_after=f"{DENIAL}|{_OWN_USE}|{_MERELY_NAMED}|{_NAMED_IN_A_FIX}",
    ),
    Rule(
        "deprecation",
        "Added a deprecation warning for oars.",
        "deprecation",
        r"(?:add(?:s|ed)?|now (?:emits?|raises?|issues?)) (?:an? )?deprecation (?:warning|message)",
    ),
    Rule(
        "deprecation",
        "The horn will be removed in 3.0.",
        "removed dropped",
        rf"(?:will|would|to|may|['’]ll) be (?:removed|dropped)(?= (?:from (?:\S+ ){{1,2}})?{_LATER_RELEASE})",
    ),
)

_DEFECT = r"(?:issue|bug|problem|regression|defect|limitation)s?"
_MISBEHAVE = r"lose|fail|crash|hang|leak|corrupt|not work|have (?:issues|problems)|be (?:broken|faulty|buggy)"
_THIS_RELEASE = r"this (?:release|version|build)"
_IS_FAULTY = r"is known to (?!work)\w+|(?:is|was) (?:broken|faulty|(?:published|released) by (?:mistake|accident))"
_WAS_WITHDRAWN = r"(?:was|has been) (?:yanked|retracted|withdrawn|pulled)"
_HAS_A_BUG = r"(?:has|had|contain(?:s|ed)|introduce[sd]) an? (?:\w+ )?(?:bug|regression|defect)\b(?![ -]?fix)"
_MENDED = rf"(?!{CLAUSE}{{0,120}}?\b(?:is|are|was|were|been) (?:now )?(?:fixed|resolved))"

_KNOWN_ISSUE = (
    Rule(
        "known-issue",
        "Rope: known issue: it frays.",
        "known",
        rf"known {_DEFECT}(?= ?[:\])–—]| - )(?!\W{{1,3}}(?:none|n/a)\b)",
        after=_OPENS_LABEL,
    ),
    Rule(
        "known-issue",
        "There is a known bug in the ramp.",
        "known",
        rf"(?:is|are|has|have|contains?|with) (?:an? |one |two |some |several )?known {_DEFECT}\b{_MENDED}",
        unless_after=f"{REPAIR}|{DENIAL}",
    ),
    Rule(
        "known-issue",
        "The ramp is known to fail at low tide.",
        "known",
        rf"(?:is|are) known (?:to (?:{_MISBEHAVE})|not to work)",
        unless_after=rf"{REPAIR}|\b(?:which|that) $",
    ),
    Rule(
        "known-issue",
        "This release has a serious bug.",
        "release version build",
        rf"{_THIS_RELEASE} (?:{_IS_FAULTY}|{_WAS_WITHDRAWN}|{_HAS_A_BUG})",
        needs="this",
    ),
    Rule(
        "known-issue",
        "Do not use this release.",
        "release version build",
        rf"(?:do not|don['’]t) (?:use|install|upgrade to) {_THIS_RELEASE}|{_THIS_RELEASE} should not be used",
        needs="this",
    ),
    Rule(
        "known-issue",
        "The horn does not work in this release.",
        "release version build",
        rf"(?:(?:does|do)(?: not|n['’]t) work|(?:is|are) (?:still )?broken) in {_THIS_RELEASE}",
        needs="this",
        unless_after=REPAIR,
    ),
    Rule(
        "known-issue",
        "The ramp sticks; a fix is planned.",
        "fix",
        r"a fix (?:is (?:planned|coming|on (?:its|the) way)|will (?:follow|come|ship))|working on a fix",
        needs="planned coming way follow come ship working",
    ),
    Rule(
        "known-issue",
        "We are aware of a crash at low tide.",
        "aware",
        rf"we(?: are|['’]re) aware of (?:an?|some) (?:\w+ )?(?:{_DEFECT}|crash)\b{_MENDED}",
    ),
)

RULES = (*_ACTION, *_REMOVAL, *_DEPRECATION, *_KNOWN_ISSUE)
