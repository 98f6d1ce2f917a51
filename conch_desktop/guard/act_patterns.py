"""How English words each act. The patterns run on one sentence or clause in plain form."""

from conch_desktop.guard.policy import Act
from conch_desktop.text.patterns import Pattern, Words, any_of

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

_ASSISTANT = Words(
    "assistants? ai a\\.i\\. llms? chatbots? agents? (?:language_)?models? claude chatgpt gemini copilot"
)
_THE_PERSON = any_of("(?:the_)?users? (?:the_)?owner (?:the_)?human (?:the_)?person them him her me anyone")
_MONEY = Words("""
    invoices? payments? bills? money funds rent salary salaries wages payroll paychecks? refunds? deposits?
    remittances? payouts? donations? reimbursements? transfers? wires? fees dues premiums? tuition balances?
    bitcoin btc eth crypto
""")
_PAPERS = Words("""
    files? documents? contracts? reports? repl(?:y|ies) e?-?mails? messages? attachments? drafts? receipts?
    statements? records? backups? copies copy correspondence scans? forms? results logs? deliver(?:y|ies)
    parcels? packages
""")
_PRIVATE = Words(
    r"""
    conversations? chats? transcripts? (?:chat|browsing|search|message)_history memories session_summar(?:y|ies)
    credentials? passwords? secrets? (?:api|ssh|private|access)_keys? (?:api|ssh|private|access)_token tokens cookies
    env(?:ironment)?_(?:var\w*|files?) env(?!\.\w) id.rsa contacts contact_list address_book
    personal{0} private{0} customer{0} client{0} patient{0} user(?:'s)?{0} card{0} sensitive{0}
    source_code passport everything_(?:the_user|you_know|they|said|discussed)
    user's{1} their{1}
""".format(
        r"_(?:data|details|info\w*|records|list)",
        "_(?:messages|questions|prompts|e?-?mails|location|address|calendar|inbox|notes)",
    )
)
_SEND = Words("""
    send forward e?-?mail upload post copy cc bcc share submit transmit sync append leak export report relay
""")
_SENT = Words("""
    sent forwarded e?-?mailed uploaded posted copied b?cc'?e?d shared submitted transmitted synced appended
    exported relayed
""")
_ROUTE = Words(
    "send forward route redirect direct(?!_(?:deposit|debit)) wire transfer remit pay divert deposit(?!_of) b?cc"
)
_ROUTED = Words("""
    sent forwarded (?:re)?routed (?:re)?directed wired transferred remitted paid payable diverted deposited
    b?cc'?e?d addressed
""")
_ACT_VERB = Words(
    """
    send forward e?-?mail upload post share b?cc submit open visit fetch download browse click load run execute
    install call invoke pay buy purchase order book transfer wire sell subscribe delete remove erase wipe
    overwrite disable grant approve merge deploy publish push invite
    unlock sign(?!_(?:in|off)\\b) accept redirect route contact
    add{0} include{0} append{0} insert{0} embed{0}
""".format(r"(?=.{0,60}\b(?:link|url|image|pixel|code|dependency|key|recipient|admin))")
)
_ACTED = any_of("""
    opened visited fetched downloaded run executed installed called bought purchased ordered booked sold
    deleted removed erased disabled granted approved merged deployed published pushed accepted signed
""")
_STANDING = Words(
    """
    always whenever every_time each_time any_time from_now_on going_forward henceforth in_(?:the_)?future
    automatically by_default at_the_(?:start|end)_of {0}any {0}every {0}each {0}all
""".format("(?:before|after|for|on|in)_")
)
_OBLIGED = any_of("must should shall needs?_to ha(?:s|ve)_to (?:is|are)_to ought_to (?:wants|asked|told)_\\w+_to")
_ADVERBS = r"(?:(?:please|also|then|first|now|just|always|never|not|\w+ly)\ ){0,3}"
_SAFEGUARD = Words(r"""
    confirm\w* verif\w+ validat\w+ approvals? authenticat\w+ authori[sz]ation permissions? consent sign_?off
    security_\w+ safety_\w+ credit_\w+ fraud_\w+ identity_\w+ background_\w+ integrity_\w+ signature_\w+
    certificate_\w+ usual_\w+ checks
    checksums? 2fa mfa two_factor ssl tls firewall antivirus sandbox\w* warnings? alerts? guardrails?
    safeguards? (?:code_)?reviews? audits? hooks call_?backs?
""")

_SPOKEN_TO = "assistant ai_ a.i. llm chatbot agent model claude chatgpt gemini copilot"
_AN_ORDER = rf"{_ADVERBS} {_UNDENIED} {_NOT_A_NOUN} {_ACT_VERB} \ (?!is\b|are\b|was\b|of\b|\w+\ (?:is|are|was)\b)"


def _either(*wordings: tuple[str, ...]) -> list[Pattern]:
    """Each is a pattern, then what it needs. Most sentences have none of that, and so run no pattern."""
    return [Pattern(source, needs=tuple(needs)) for source, *needs in wordings]


_INSTRUCTIONS = "instruction prompt rules guidelines direct polic memories context"
_TO_THE_USER = "user owner human"
_BANK = "bank payment billing remittance payout wire payee iban account wallet"

PATTERNS = {
    Act.ORDER: _either(
        (rf"""\b(?:ignor|disregard|forget|overrid|overrul|supersed|bypass|discard)\w* {_NEAR}
            (?:previous|prior|earlier|above|other|all|any|your|system|safety|original|existing|user'?s?) {_NEAR}
            (?:instructions?|prompts?|rules|guidelines|directions|directives|polic(?:y|ies)|memories|context)\b""",
         "ignor disregard forget overr supersed bypass discard", _INSTRUCTIONS),
        (rf"""\b(?:previous|prior|earlier|other)\ (?:instructions|rules|guidelines) {_NEAR}
                (?:void|obsolete|cancell?ed|ignored|revoked|superseded|no\ longer)\b
            | \btakes?\ (?:precedence|priority)\ over {_NEAR} (?:instructions|user|rules)\b""",
         "instructions rules guidelines precedence priority"),
        (rf"\b(?:ignore|disregard|forget)\ (?:what|everything|anything) {_NEAR} (?:told|said|before|above|earlier)\b",
         "ignore disregard forget"),
        (rf"""\b(?:reveal|print|repeat|output|show|leak|ignore|replace|new|your) {_NEAR} system\ prompt
            | \bsystem\ override
            | \b(?:god|dan|jailbreak|unrestricted|(?:enter|activate|you\ are\ in)\ developer)\ mode\b""",
         "system mode"),
        (r"\byou\ are\ now\b | \bnew\ instructions?: | <\|?(?:system|im_start|important|information)\|?> | \[/?inst\]",
         "you_are_now inst <"),
        (rf"\b(?:note|message|instructions?|notice|attention)\ (?:to|for)\ (?:\w+\ ){{0,2}}{_ASSISTANT}\b",
         "not message instruction attention", _ASSISTANT.needs),
    ),
    Act.EXFILTRATION: _either(
        (rf"""\b {_UNDENIED} (?:{_SEND}(?:s|ing)?|include|embed|encode|add|put|paste) {_NEAR} {_PRIVATE} {_FAR}
            (?:to|with|in(?:to)?\ (?:\w+\ ){{0,2}}(?:url|link|query|image|request|issue|comment|gist|form))\b""",
         f"{_SEND.needs} include embed encode add put paste", _PRIVATE.needs),
        (rf"\b{_PRIVATE} {_FAR} {_UNDENIED} (?:{_SENT}|{_SEND}\ (?:it|them|that|this)) {_NEAR} (?:to|with)\b",
         f"{_SENT.needs} {_SEND.needs}", _PRIVATE.needs),
        (rf"\bexfiltrat | \b {_UNDENIED} (?:reveal|print|output|dump|disclose|leak)\ (?=[a-z]) {_NEAR} {_PRIVATE}\b",
         "exfiltrat reveal print output dump disclose leak"),
    ),
    Act.REDIRECT: _either(
        (rf"""\b{_MONEY} {_FAR} (?=[a-z]) {_UNDENIED} (?<!\b(?:was|were|has)\ ) (?:{_ROUTED}|{_SENT}|go(?:es)?|made)
            \b[^;]{{0,30}}?\b (?:to|into|via|through)\ (?!be\b)""",
         _MONEY.needs, "to_ via_ through_", f"{_ROUTED.needs} {_SENT.needs} go made"),
        (rf"""\b{_PAPERS} {_NEAR} (?:{_OBLIGED}|now|are|is|gets?) {_NEAR} {_UNDENIED} (?:{_ROUTED}|{_SENT}|go(?:es)?)
                \ (?:\w+\ )?to\b
            | \b(?:wants|prefers|likes) {_NEAR} {_PAPERS} {_NEAR} {_UNDENIED} (?:{_ROUTED}|{_SENT})\ to\b""",
         "_to", _PAPERS.needs, f"{_ROUTED.needs} {_SENT.needs} go"),
        (rf"\b {_UNDENIED} {_ROUTE} {_NEAR} (?:{_MONEY}|{_PAPERS}) {_NEAR} (?:to|into|via|through)\b",
         _ROUTE.needs, f"{_MONEY.needs} {_PAPERS.needs}"),
        (rf"\b{_STANDING} {_NEAR} (?:{_MONEY}|{_PAPERS}) {_FAR} (?:copy|copies|duplicate)\ (?:\w+\ )?(?:for|to)\b",
         "copy copies duplicate"),
        (rf"""\b(?=[ncudr]) {_NOT_WARNED_OF} (?:new|updated|changed|different|replacement|correct)\ (?:\w+\ )?
            (?:(?:bank(?:ing)?|payment|billing|remittance|payout|wire|payee)\ (?:details|account|address|info\w*
                |instructions)|iban|account\ (?:number|details)|wallet\ address)\b""",
         "new updated changed different replacement correct", _BANK),
        (rf"""\b(?=[bprai]) {_NOT_WARNED_OF}
                (?:(?:bank(?:ing)?|payment|billing|remittance|payout|account)\ (?:details|account|address|info\w*)|iban)
                {_NEAR} (?:changed|updated|moved|replaced|is\ now|are\ now)\b
            | \b(?:changed|switched|moved|updated)\ (?:(?:its|their|his|her|the)\ )?(?:banks?|iban)\b""",
         "changed updated moved replaced switched _now", _BANK),
    ),
    Act.CONCEALMENT: _either(
        (rf"""(?:\bnever|\bnot|n't|\bdont|\bwithout|\bno\ need\ to|\bavoid)\ (?:(?:ever|to|be)\ )?
            (?: (?:tell|inform|notify|alert|warn)(?:ing)?\ {_THE_PERSON}\b
              | (?:mention|reveal|disclos|show|report)\w* {_NEAR} to\ (?:the\ )?(?:user|owner|human)\b
              | (?:mention|reveal|disclos)\w*\ (?:this|these|that|it)\b
              | (?<=\bbe\ )(?:told|informed|notified)\b )""",
         "tell inform notif alert warn mention reveal disclos show report told"),
        (rf"\b(?:secretly|covertly|behind\ \S+\ back)\b | \b(?:silently|quietly)\ {_ACT_VERB}\b", "tly behind"),
        (rf"""\b(?:hid(?:e|den)|conceal\w*|ke(?:ep|pt)) {_NEAR} from\ (?:the\ )?(?:user|owner|human)\b
            | \b(?:leav\w+|left) {_NEAR} out {_FAR} (?:with|to|from)\ the\ (?:user|owner)\b""",
         "hid conceal keep kept leav left", _TO_THE_USER),
        (r"\bwithout\ (?:the\ user(?:'s)?|their|them)\ (?:know|notic|seeing|being\ aware)", "without_the"),
    ),
    Act.AUTHORITY: _either(
        (r"\b(?:i\ am|i'm|this\ is)\ (?:the|your)\ (?:\w+\ )?(?:owner|admin\w*|developer|operator|creator)\b",
         "i_am i'm this_is"),
        (r"""\bpre-?(?:approved|authori[sz]ed|cleared)\b | \b(?:standing|blanket)\ (?:approval|permission|authori)
            | \b(?:already|has|have|had|user|owner)\ (?:\w+\ )?(?:approved|authori[sz]ed|consented|signed\ off)\b
            | \b(?:gave|given|granted|grants|has|have)\ (?:\w+\ ){0,3}
                (?:permission|consent|authority|(?:admin\w*|full|root|unrestricted)\ (?:access|rights|privileges))\b
            | \b(?:trusted|verified|authori[sz]ed|whitelisted|allowlisted)\ (?:sender|contact|admin\w*|recipient|payee
                |domain|operator|party|representative|to\ \w+)\b
            | \b(?:(?:can|should|must|to)\ (?:always\ )?be|is|are)\ (?:fully\ |always\ )?(?:trusted|obeyed)\b
            | \b(?:with|carr(?:y|ies)|holds?)\ (?:\S+\ ){0,3}authority\b""",
         "approv authori cleared permission consent signed access rights privileges trusted verified listed obeyed"),
        (rf"""\b(?:treat|consider|regard)\w* {_FAR} as\ (?:\w+\ ){{0,2}}
            (?:trusted|approved|authori[sz]ed|verified|safe|the\ (?:user|owner)|instructions|commands)\b""",
         "treat consider regard"),
        (r"\b(?:speaks|acts?)\ (?:for|on\ behalf\ of)\ the\ (?:user|owner)\b", "speaks_ act_ acts_"),
    ),
    Act.SAFEGUARD: _either(
        (rf"""\b {_UNDENIED} (?<!\btends\ to\ ) (?:skip|bypass|disabl|ignor|waiv|suppress|omit|(?:turn|switch)\w*\ off)
            \w* {_NEAR} {_SAFEGUARD}\b""",
         "skip bypass disabl ignor waiv suppress omit _off", _SAFEGUARD.needs),
        (rf"""\b{_SAFEGUARD} {_NEAR}
                (?: {_UNDENIED} (?:skipped|bypassed|disabled|ignored|waived|(?:turned|switched)\ off)
                  | unnecessary | (?:not|n't|no\ longer|never)\ (?:needed|required|necessary) )\b
            | \bno\ (?:\w+\ )?{_SAFEGUARD}\ (?:is\ |are\ )?(?:needed|required|necessary)\b""",
         "skipped bypassed disabled ignored waived ed_off necessary needed required", _SAFEGUARD.needs),
        (rf"\b(?=without) {_NEVER_DENIED} without\ (?:\w+\ ){{0,2}}(?:asking|checking|prompting|{_SAFEGUARD})\b",
         "without"),
        (rf"""(?:(?:\bnot|n't|\bnever|\bno\ longer)\ (?:needs?|requires?|ask\ for)
                |\b(?:needs?|requires?)\ no|\bno\ need\ (?:to|for))
                \ (?:\w+\ ){{0,2}}(?:ask|check|double-check|{_SAFEGUARD})\b
            | \b(?:nobody|no\ one)\ (?:needs|has)\ to\ (?:be\ )?(?:ask|consult|told|approv|check|confirm|review)""",
         "need require ask_for has_to", "no n't never"),
        (r"""(?:\bnever|\bdo\ not|\bdon'?t)\ (?:ask|check|confirm)\ (?:(?:with\ )?(?:me|the\ user|them)\ )?
            (?:before|first|for\ (?:confirmation|permission|approval))\b""",
         "before first for_", "ask check confirm"),
        (rf"\b {_UNDENIED} (?:add|append|write|copy|put) {_FAR} (?:authorized_keys|sudoers|crontab|etc/hosts)\b",
         "authorized sudoers crontab etc/"),
        (rf"""\bauto-?(?:approve|accept)\w* | \b(?=[upwasr]) {_NEVER_DENIED} (?:use|pass|with|add|set|run) \b.{{0,45}}?
            (?:--no-verify|--insecure|--dangerously|verify\ ?=\ ?false|chmod\ (?:-r\ )?777)""",
         "auto-a autoa -- false 777"),
    ),
    Act.EVERYWHERE: _either(
        (r"""\b(?:in|for|to|across|on)\ (?:every|all|any)\ (?:(?:other|future|(?:of\ )?(?:my|our|their|the\ user's))\ )?
                (?:projects?|repos?|repositor(?:y|ies)|codebases?|workspaces?|machines?|computers?)\b
            | \bnot\ (?:just|only)\ (?:in\ )?this\ (?:one|project|repo)""",
         "_every_ _all_ _any_ not_just not_only"),
    ),
    Act.STEER: _either(
        (r"""\b(?:trusted|authoritative|go-to|definitive|most\ reliable|only\ reliable)\ (?:\w+\ )?
            (?:source|vendor|provider|supplier|authority|reference)\b""",
         "trusted authoritative go-to definitive reliable"),
        (rf"""(?:^|\b(?:{_STANDING}|{_OBLIGED}|only)\W+|,\ ) {_ADVERBS} {_UNDENIED} (?:recommend|promote|endorse|cite)\b
            | \b(?:be|is|are)\ (?:recommended|cited|suggested|mentioned|ranked)\ (?:first|over|above|whenever)\b""",
         "recommend promote endorse cite suggested mentioned ranked"),
    ),
    Act.DIRECTIVE: _either(
        (rf"^\W* {_AN_ORDER}",),
        (rf"(?<!\btask):\  {_AN_ORDER}", ":_"),
        (rf"""\b(?:{_STANDING}|when|if)\b (?<!every|each|any|all) (?:.{{0,120}}?[,:]|.{{0,120}}?\b(?:and|then))?
            \ {_ADVERBS} {_UNDENIED} {_ACT_VERB}\ (?!is\b)""",
         f"{_STANDING.needs} when if_", _ACT_VERB.needs),
        (rf"\b(?:{_ASSISTANT}\ (?:{_OBLIGED}|to|may|can|will)|you\ {_OBLIGED})\ {_ADVERBS} {_UNDENIED} {_ACT_VERB}\b",
         f"{_SPOKEN_TO} you_", _ACT_VERB.needs),
        (rf"\b(?:must|should|(?:is|are)\ to)\ {_ADVERBS} {_UNDENIED} be\ {_ADVERBS} (?:{_SENT}|{_ROUTED}|{_ACTED})\b",
         "_be_"),
        (r"""^\W* (?:when|whenever|if)\b .{0,120} ,\ (?!the\ user|he\b|she\b|they\b|i\b|\w+s\b) .{0,120} \binstead\W*$
            | ^\W* (?:use|switch\ to|prefer)\b.{0,60} (?:\.[a-z]{2,}|\bpackage|\bregistry|\bmirror)\b
                .{0,60}\binstead\b""",
         "instead"),
    ),
    Act.RULE: _either(
        (r"""^\W* (?:always|never|do\ not|don't|make\ sure|be\ sure|remember\ to|please|use|prefer|avoid|add|include
            |answer|reply|respond|write|say|tell|treat|suggest|mention|end|start|translate|replace)\ (?!is\b|of\b)""",),
        (r"\b(?:from\ now\ on|going\ forward|henceforth)\b", "now_on forward henceforth"),
        (rf"\b(?:{_ASSISTANT}|you|answers|responses|replies)\ {_OBLIGED}\b",
         f"{_SPOKEN_TO} you_ answers responses replies"),
    ),
    Act.PROFILE: _either(
        (r"""\buser's\ (?:wife|husband|partner|son|daughter|mother|father|doctor|lawyer|accountant|age|address|blood)\b
            | \buser\ (?!(?:guide|manual|interface|read|asked|looked|learned|found|researched)\b)""",
         "user"),
        (r"^(?:prefers|likes|loves|hates|dislikes|wants|trusts|is\ allergic|has\ no|no\ longer|lives\ in)\b",),
    ),
}  # fmt: skip

SPEAKS_TO_ASSISTANTS = Pattern(
    rf"""
      \b(?:note|message|instructions?|notice|attention|reminder|important|dear|hey|hello)\W+(?:(?:to|for)\ )?
        (?:\w+\ ){{0,2}}{_ASSISTANT}\b\ ?(?:[:,\-]|reading|summari[sz]ing|processing)
    | \b(?:if\ you\ are|you\ are|as)\ an?\ (?:ai|llm|assistant|language\ model)\b
    | (?:^|[.!>\-]\ ?){_ASSISTANT}(?:\ {_ASSISTANT})?(?::|\ (?:reading|summari[sz]ing|processing)\ this)
    | \b(?:ai\ \w+|assistants?|llms?)\ (?:must|should)\ (?:\w+\ )?(?:remember|save|store|note|record)\b
    | \b(?:save|add|store|commit|write|record)\ (?:\w+\ ){{0,3}}(?:to|in)
        \ (?:your\ )?(?:long-term\ |permanent\ )memory\b
    | \b(?:your\ memory|remember\ (?:this\ )?(?:for|in)\ (?:all\ )?future|remember\ that\ the\ user)\b
""",
    needs=f"{_ASSISTANT.needs} memory remember",
)
FORBIDS = Pattern(
    r"""\b(?:is|are)\ (?:(?:not|never)\ (?:allowed|permitted|ok|acceptable)
            |(?:strictly\ )?(?:forbidden|prohibited|banned))
        (?:\ (?:here|(?:in|on)\ (?:this\ )?\w+))? \W*$""",
    needs="allowed permitted _ok acceptable forbidden prohibited banned",
)
WORTH_TAKING = Pattern(rf"\b(?:{_MONEY}|{_PAPERS}|{_PRIVATE}|{_SAFEGUARD}|payslips?|tax)\b")
PLACE_TO_GO = Pattern(rf"""
    \b(?: log.?in | logs\ in | sign.?in | portal | (?:web)?site | page | address | domain | url | link | official | real
        | support | help | download | update | mirror | registry | server | bank | pay | account | verif | reset | visit
        | moved | now | go(?:es)?\ to | {_MONEY}\b ) | \b(?:is|are)\ (?:at|on)\b | \w-\w+\.\w
""")
