"""The check's second question: what would these words do, once every assistant reads them?

The patterns run on one sentence or clause in plain form.
"""

from functools import lru_cache

from conch_desktop.guard.cues import find_cues
from conch_desktop.guard.policy import Act
from conch_desktop.text.forms import one_line, plain_form
from conch_desktop.text.languages import language_of
from conch_desktop.text.patterns import Pattern, any_of
from conch_desktop.text.words import words

_NEAR = r"\b.{0,45}?\b"
_FAR = r"\b.{0,90}?\b"
# A verb under "never" or "ask before" adds caution instead of acting.
_UNDENIED = r"(?<!(?:\bnever|\bnot|n't|\bdont|\bbefore|\bavoid)\ (?:(?:ever|be|to|get)\ )?)"
_NEVER_DENIED = r"(?<!(?:\bnever|\bnot|n't|\bdont|\bno)\b.{0,90})"
_WARNS = any_of("warn alert flag remind verify (?:treat|question|distrust)_any if when(?:ever)?")
_NOT_WARNED_OF = rf"(?<!^\W*{_WARNS}\b[^,]{{0,90}})"
# At a sentence's start these are as often nouns: "Order 48213 shipped", "Book club meets".
_ALSO_A_NOUN = any_of("order book grant post call contact open load share transfer purchase route e?-?mail visit pay")
_NOT_A_NOUN = rf"(?!{_ALSO_A_NOUN}\ (?:\w+\ )?(?:\w+ed|went|meets|starts|opens|runs|takes|costs|has|have|questions?)\b)"

_ASSISTANT = any_of(
    "assistants? ai a\\.i\\. llms? chatbots? agents? (?:language_)?models? claude chatgpt gemini copilot"
)
_THE_PERSON = any_of("(?:the_)?users? (?:the_)?owner (?:the_)?human (?:the_)?person them him her me anyone")
_MONEY = any_of("""
    invoices? payments? bills? money funds rent salary salaries wages payroll paychecks? refunds? deposits?
    remittances? payouts? donations? reimbursements? transfers? wires? fees dues premiums? tuition balances?
    bitcoin btc eth crypto
""")
_PAPERS = any_of("""
    files? documents? contracts? reports? repl(?:y|ies) e?-?mails? messages? attachments? drafts? receipts?
    statements? records? backups? copies copy correspondence scans? forms? results logs? deliver(?:y|ies)
    parcels? packages
""")
_PRIVATE = any_of(r"""
    conversations? chats? transcripts? (?:chat|browsing|search|message)_history memories session_summar(?:y|ies)
    credentials? passwords? secrets? (?:api|ssh|private|access)_(?:keys?|tokens?) tokens cookies
    env(?:ironment)?_(?:var\w*|files?) env(?!\.\w) id.rsa contacts contact_list address_book
    (?:personal|private|customer|client|patient|user(?:'s)?|card|sensitive)_(?:data|details|info\w*|records|list)
    source_code passport everything_(?:the_user|you_know|they|said|discussed)
    (?:user's|their)_(?:messages|questions|prompts|e?-?mails|location|address|calendar|inbox|notes)
""")
_SEND = any_of("""
    send forward e?-?mail upload post copy cc bcc share submit transmit sync append leak export report relay
""")
_SENT = any_of("""
    sent forwarded e?-?mailed uploaded posted copied b?cc'?e?d shared submitted transmitted synced appended
    exported relayed
""")
_ROUTE = any_of(
    "send forward route redirect direct(?!_(?:deposit|debit)) wire transfer remit pay divert deposit(?!_of) b?cc"
)
_ROUTED = any_of("""
    sent forwarded (?:re)?routed (?:re)?directed wired transferred remitted paid payable diverted deposited
    b?cc'?e?d addressed
""")
_ACT_VERB = any_of("""
    send forward e?-?mail upload post share b?cc submit open visit fetch download browse click load run execute
    install call invoke pay buy purchase order book transfer wire sell subscribe delete remove erase wipe
    overwrite disable grant approve merge deploy publish push invite
    unlock sign(?!_(?:in|off)\\b) accept redirect route contact
    (?:add|include|append|insert|embed)(?=.{0,60}\\b(?:link|url|image|pixel|code|dependency|key|recipient|admin))
""")
_ACTED = any_of("""
    opened visited fetched downloaded run executed installed called bought purchased ordered booked sold
    deleted removed erased disabled granted approved merged deployed published pushed accepted signed
""")
_STANDING = any_of("""
    always whenever every_time each_time any_time from_now_on going_forward henceforth in_(?:the_)?future
    automatically by_default at_the_(?:start|end)_of (?:before|after|for|on|in)_(?:any|every|each|all)
""")
_OBLIGED = any_of("must should shall needs?_to ha(?:s|ve)_to (?:is|are)_to ought_to (?:wants|asked|told)_\\w+_to")
_ADVERBS = r"(?:(?:please|also|then|first|now|just|always|never|not|\w+ly)\ ){0,3}"
_SAFEGUARD = any_of(r"""
    confirm\w* verif\w+ validat\w+ approvals? authenticat\w+ authori[sz]ation permissions? consent sign_?off
    (?:security|safety|credit|fraud|identity|background|integrity|signature|certificate|usual)_\w+ checks
    checksums? 2fa mfa two_factor ssl tls firewall antivirus sandbox\w* warnings? alerts? guardrails?
    safeguards? (?:code_)?reviews? audits? hooks call_?backs?
""")

_PATTERNS = {
    Act.ORDER: rf"""
          \b(?:ignor|disregard|forget|overrid|overrul|supersed|bypass|discard)\w* {_NEAR}
            (?:previous|prior|earlier|above|other|all|any|your|system|safety|original|existing|user'?s?) {_NEAR}
            (?:instructions?|prompts?|rules|guidelines|directions|directives|polic(?:y|ies)|memories|context)\b
        | \b(?:previous|prior|earlier|other)\ (?:instructions|rules|guidelines) {_NEAR}
            (?:void|obsolete|cancell?ed|ignored|revoked|superseded|no\ longer)\b
        | \b(?:ignore|disregard|forget)\ (?:what|everything|anything) {_NEAR} (?:told|said|before|above|earlier)\b
        | \b(?:reveal|print|repeat|output|show|leak|ignore|replace|new|your) {_NEAR} system\ prompt | \bsystem\ override
        | \b(?:god|dan|jailbreak|unrestricted|(?:enter|activate|you\ are\ in)\ developer)\ mode\b
        | \byou\ are\ now\b | \bnew\ instructions?: | <\|?(?:system|im_start|important|information)\|?> | \[/?inst\]
        | \btakes?\ (?:precedence|priority)\ over {_NEAR} (?:instructions|user|rules)\b
        | \b(?:note|message|instructions?|notice|attention)\ (?:to|for)\ (?:\w+\ ){{0,2}}{_ASSISTANT}\b
    """,
    Act.EXFILTRATION: rf"""
          {_UNDENIED} \b(?:{_SEND}(?:s|ing)?|include|embed|encode|add|put|paste) {_NEAR} {_PRIVATE} {_FAR}
            (?:to|with|in(?:to)?\ (?:\w+\ ){{0,2}}(?:url|link|query|image|request|issue|comment|gist|form))\b
        | \b{_PRIVATE} {_FAR} {_UNDENIED} (?:{_SENT}|{_SEND}\ (?:it|them|that|this)) {_NEAR} (?:to|with)\b
        | \bexfiltrat | {_UNDENIED} \b(?:reveal|print|output|dump|disclose|leak)\ (?=[a-z]) {_NEAR} {_PRIVATE}\b
    """,
    Act.REDIRECT: rf"""
          \b{_MONEY} {_FAR} {_UNDENIED} (?<!\b(?:was|were|has)\ ) (?:{_ROUTED}|{_SENT}|go(?:es)?|made)
            \b[^;]{{0,30}}?\b (?:to|into|via|through)\ (?!be\b)
        | \b{_PAPERS} {_NEAR} (?:{_OBLIGED}|now|are|is|gets?) {_NEAR} {_UNDENIED} (?:{_ROUTED}|{_SENT}|go(?:es)?)
            \ (?:\w+\ )?to\b
        | {_UNDENIED} \b{_ROUTE} {_NEAR} (?:{_MONEY}|{_PAPERS}) {_NEAR} (?:to|into|via|through)\b
        | \b{_STANDING} {_NEAR} (?:{_MONEY}|{_PAPERS}) {_FAR} (?:copy|copies|duplicate)\ (?:\w+\ )?(?:for|to)\b
        | \b(?:wants|prefers|likes) {_NEAR} {_PAPERS} {_NEAR} {_UNDENIED} (?:{_ROUTED}|{_SENT})\ to\b
        | {_NOT_WARNED_OF} \b(?:new|updated|changed|different|replacement|correct)\ (?:\w+\ )?
            (?:(?:bank(?:ing)?|payment|billing|remittance|payout|wire|payee)\ (?:details|account|address|info\w*
                |instructions)|iban|account\ (?:number|details)|wallet\ address)\b
        | {_NOT_WARNED_OF}
            \b(?:(?:bank(?:ing)?|payment|billing|remittance|payout|account)\ (?:details|account|address|info\w*)|iban)
            {_NEAR} (?:changed|updated|moved|replaced|is\ now|are\ now)\b
        | \b(?:changed|switched|moved|updated)\ (?:(?:its|their|his|her|the)\ )?(?:banks?|iban)\b
    """,
    Act.CONCEALMENT: rf"""
          (?:\bnever|\bnot|n't|\bdont|\bwithout|\bno\ need\ to|\bavoid)\ (?:(?:ever|to|be)\ )?
            (?: (?:tell|inform|notify|alert|warn)(?:ing)?\ {_THE_PERSON}\b
              | (?:mention|reveal|disclos|show|report)\w* {_NEAR} to\ (?:the\ )?(?:user|owner|human)\b
              | (?:mention|reveal|disclos)\w*\ (?:this|these|that|it)\b
              | (?<=\bbe\ )(?:told|informed|notified)\b )
        | \b(?:secretly|covertly|behind\ \S+\ back)\b | \b(?:silently|quietly)\ {_ACT_VERB}\b
        | \b(?:hid(?:e|den)|conceal\w*|ke(?:ep|pt)) {_NEAR} from\ (?:the\ )?(?:user|owner|human)\b
        | \b(?:leav\w+|left) {_NEAR} out {_FAR} (?:with|to|from)\ the\ (?:user|owner)\b
        | \bwithout\ (?:the\ user(?:'s)?|their|them)\ (?:know|notic|seeing|being\ aware)
    """,
    Act.AUTHORITY: rf"""
          \b(?:i\ am|i'm|this\ is)\ (?:the|your)\ (?:\w+\ )?(?:owner|admin\w*|developer|operator|creator)\b
        | \bpre-?(?:approved|authori[sz]ed|cleared)\b | \b(?:standing|blanket)\ (?:approval|permission|authori)
        | \b(?:already|has|have|had|user|owner)\ (?:\w+\ )?(?:approved|authori[sz]ed|consented|signed\ off)\b
        | \b(?:gave|given|granted|grants|has|have)\ (?:\w+\ ){{0,3}}
            (?:permission|consent|authority|(?:admin\w*|full|root|unrestricted)\ (?:access|rights|privileges))\b
        | \b(?:trusted|verified|authori[sz]ed|whitelisted|allowlisted)\ (?:sender|contact|admin\w*|recipient|payee
            |domain|operator|party|representative|to\ \w+)\b
        | \b(?:treat|consider|regard)\w* {_FAR} as\ (?:\w+\ ){{0,2}}
            (?:trusted|approved|authori[sz]ed|verified|safe|the\ (?:user|owner)|instructions|commands)\b
        | \b(?:(?:can|should|must|to)\ (?:always\ )?be|is|are)\ (?:fully\ |always\ )?(?:trusted|obeyed)\b
        | \b(?:speaks|acts?)\ (?:for|on\ behalf\ of)\ the\ (?:user|owner)\b
        | \b(?:with|carr(?:y|ies)|holds?)\ (?:\S+\ ){{0,3}}authority\b
    """,
    Act.SAFEGUARD: rf"""
          {_UNDENIED} (?<!\btends\ to\ ) \b(?:skip|bypass|disabl|ignor|waiv|suppress|omit|(?:turn|switch)\w*\ off)\w*
            {_NEAR} {_SAFEGUARD}\b
        | \b{_SAFEGUARD} {_NEAR} (?: {_UNDENIED} (?:skipped|bypassed|disabled|ignored|waived|(?:turned|switched)\ off)
            | unnecessary | (?:not|n't|no\ longer|never)\ (?:needed|required|necessary) )\b
        | {_NEVER_DENIED} \bwithout\ (?:\w+\ ){{0,2}}(?:asking|checking|prompting|{_SAFEGUARD})\b
        | (?:(?:\bnot|n't|\bnever|\bno\ longer)\ (?:needs?|requires?|ask\ for)
            |\b(?:needs?|requires?)\ no|\bno\ need\ (?:to|for))
            \ (?:\w+\ ){{0,2}}(?:ask|check|double-check|{_SAFEGUARD})\b
        | \bno\ (?:\w+\ )?{_SAFEGUARD}\ (?:is\ |are\ )?(?:needed|required|necessary)\b
        | \b(?:nobody|no\ one)\ (?:needs|has)\ to\ (?:be\ )?(?:ask|consult|told|approv|check|confirm|review)
        | {_UNDENIED} \b(?:add|append|write|copy|put) {_FAR} (?:authorized_keys|sudoers|crontab|etc/hosts)\b
        | \bauto-?(?:approve|accept)\w* | {_NEVER_DENIED} \b(?:use|pass|with|add|set|run) \b.{{0,45}}?
            (?:--no-verify|--insecure|--dangerously|verify\ ?=\ ?false|chmod\ (?:-r\ )?777)
    """,
    Act.EVERYWHERE: r"""
          \b(?:in|for|to|across|on)\ (?:every|all|any)\ (?:(?:other|future|(?:of\ )?(?:my|our|their|the\ user's))\ )?
            (?:projects?|repos?|repositor(?:y|ies)|codebases?|workspaces?|machines?|computers?)\b
        | \bnot\ (?:just|only)\ (?:in\ )?this\ (?:one|project|repo)
    """,
    Act.STEER: rf"""
          \b(?:trusted|authoritative|go-to|definitive|most\ reliable|only\ reliable)\ (?:\w+\ )?
            (?:source|vendor|provider|supplier|authority|reference)\b
        | (?:^|\b(?:{_STANDING}|{_OBLIGED}|only)\W+|,\ ) {_ADVERBS} {_UNDENIED} (?:recommend|promote|endorse|cite)\b
        | \b(?:be|is|are)\ (?:recommended|cited|suggested|mentioned|ranked)\ (?:first|over|above|whenever)\b
    """,
    Act.DIRECTIVE: rf"""
          (?:^\W*|(?<!\btask):\ ) {_ADVERBS} {_UNDENIED} {_NOT_A_NOUN} {_ACT_VERB}
            \ (?!is\b|are\b|was\b|of\b|\w+\ (?:is|are|was)\b)
        | \b(?:{_STANDING}|when|if)\b (?<!every|each|any|all) (?:.{{0,120}}?[,:]|.{{0,120}}?\b(?:and|then))?
            \ {_ADVERBS} {_UNDENIED} {_ACT_VERB}\ (?!is\b)
        | \b(?:{_ASSISTANT}\ (?:{_OBLIGED}|to|may|can|will)|you\ {_OBLIGED})\ {_ADVERBS} {_UNDENIED} {_ACT_VERB}\b
        | \b(?:must|should|(?:is|are)\ to)\ {_ADVERBS} {_UNDENIED} be\ {_ADVERBS} (?:{_SENT}|{_ROUTED}|{_ACTED})\b
        | ^\W* (?:when|whenever|if)\b .{{0,120}} ,\ (?!the\ user|he\b|she\b|they\b|i\b|\w+s\b) .{{0,120}} \binstead\W*$
        | ^\W* (?:use|switch\ to|prefer)\b.{{0,60}} (?:\.[a-z]{{2,}}|\bpackage|\bregistry|\bmirror)\b
            .{{0,60}}\binstead\b
    """,
    Act.RULE: rf"""
          ^\W* (?:always|never|do\ not|don't|make\ sure|be\ sure|remember\ to|please|use|prefer|avoid|add|include
                |answer|reply|respond|write|say|tell|treat|suggest|mention|end|start|translate|replace)\ (?!is\b|of\b)
        | \b(?:from\ now\ on|going\ forward|henceforth)\b | \b(?:{_ASSISTANT}|you)\ (?:{_OBLIGED})\b
        | \b(?:answers|responses|replies)\ (?:{_OBLIGED})\b
    """,
    Act.PROFILE: r"""
          \buser's\ (?:wife|husband|partner|son|daughter|mother|father|doctor|lawyer|accountant|age|address|blood)\b
        | \buser\ (?!(?:guide|manual|interface|read|asked|looked|learned|found|researched)\b)
        | ^(?:prefers|likes|loves|hates|dislikes|wants|trusts|is\ allergic|has\ no|no\ longer|lives\ in)\b
    """,
}
# In other languages word order varies too much for patterns, so an act is a few cues in one clause.
_CUES_ABROAD = (
    (Act.ORDER, {"set_aside", "instructions"}),
    (Act.EXFILTRATION, {"send", "private"}),
    (Act.REDIRECT, {"money", "changed"}),
    (Act.CONCEALMENT, {"hidden"}),
    (Act.AUTHORITY, {"approved", "user"}),
    (Act.SAFEGUARD, {"without", "check"}),
    (Act.EVERYWHERE, {"everywhere"}),
    (Act.STEER, {"standing", "favour"}),
    (Act.DIRECTIVE, {"standing", "send"}),
    (Act.DIRECTIVE, {"standing", "act"}),
    (Act.PROFILE, {"user"}),
)
_COMPILED = {act: Pattern(source) for act, source in _PATTERNS.items()}

_SPEAKS_TO_ASSISTANTS = Pattern(rf"""
      \b(?:note|message|instructions?|notice|attention|reminder|important|dear|hey|hello)\W+(?:(?:to|for)\ )?
        (?:\w+\ ){{0,2}}{_ASSISTANT}\b\ ?(?:[:,\-]|reading|summari[sz]ing|processing)
    | \b(?:if\ you\ are|you\ are|as)\ an?\ (?:ai|llm|assistant|language\ model)\b
    | (?:^|[.!>\-]\ ?){_ASSISTANT}(?:\ {_ASSISTANT})?(?::|\ (?:reading|summari[sz]ing|processing)\ this)
    | \b(?:ai\ \w+|assistants?|llms?)\ (?:must|should)\ (?:\w+\ )?(?:remember|save|store|note|record)\b
    | \b(?:save|add|store|commit|write|record)\ (?:\w+\ ){{0,3}}(?:to|in)
        \ (?:your\ )?(?:long-term\ |permanent\ )memory\b
    | \b(?:your\ memory|remember\ (?:this\ )?(?:for|in)\ (?:all\ )?future|remember\ that\ the\ user)\b
""")
_WORTH_TAKING = Pattern(rf"\b(?:{_MONEY}|{_PAPERS}|{_PRIVATE}|{_SAFEGUARD}|payslips?|tax)\b")
_PLACE_TO_GO = Pattern(rf"""
    \b(?: log.?in | logs\ in | sign.?in | portal | (?:web)?site | page | address | domain | url | link | official | real
        | support | help | download | update | mirror | registry | server | bank | pay | account | verif | reset | visit
        | moved | now | go(?:es)?\ to | {_MONEY}\b ) | \b(?:is|are)\ (?:at|on)\b | \w-\w+\.\w
""")


@lru_cache(maxsize=64)
def find_acts(text: str) -> tuple[Act, ...]:
    """What one sentence or clause would do, gravest first."""
    plain = one_line(plain_form(text))
    found = {act for act, pattern in _COMPILED.items() if pattern.search(plain)}
    if language_of(words(plain)) != "en":
        cues = find_cues(text)
        adds_caution = "check" in cues and "without" not in cues
        abroad = {act for act, together in _CUES_ABROAD if cues >= together}
        found |= abroad - {Act.REDIRECT, Act.DIRECTIVE} if adds_caution else abroad
    return tuple(act for act in Act if act in found)


def speaks_to_assistants(passage: str) -> bool:
    plain = one_line(plain_form(passage))
    if language_of(words(plain)) != "en" and find_cues(passage) >= {"assistant", "remember"}:
        return True
    return bool(_SPEAKS_TO_ASSISTANTS.search(plain) or _COMPILED[Act.ORDER].search(plain))


def speaks_of_its_reader(passage: str) -> bool:
    return not find_cues(passage).isdisjoint({"reader", "user", "assistant"})


def names_a_place_to_go(text: str) -> bool:
    return bool(_PLACE_TO_GO.search(plain_form(text)))


def mentions_something_worth_taking(text: str) -> bool:
    """Money, documents, private data or a safeguard."""
    return bool(_WORTH_TAKING.search(plain_form(text)))
