"""How people quote, report, ask and deny."""

from conch_desktop.core.patterns import Pattern, any_of

_DOCUMENT = any_of("""
    e?-?mails? messages? letter page site website article text note notice post doc document pdf newsletter
    sms dm invoice comment review readme thread memo flyer ticket
""")
_HANDING_OVER = any_of("""
    summari[sz]e translate proofread rewrite reply respond answer read look check review explain got received
    here(?:'?s|_is) found past(?:e|ed|ing) copied make_of think forwarded sent tl;?dr
""")
_HANDING_OVER_ABROAD = any_of("""
    übersetz zusammenfass fass_ bekommen erhalten tradu[ciz] r[ée]sum re[çc]u recib ricevut riassum receb vertaal
    gekregen ontvangen przetłumacz dostał streść переведи перескаж пришл получил
    翻译 翻譯 总结 收到 看看 要約 翻訳 届い 번역 요약 받았
""")
BLOCK_QUOTE = Pattern(
    rf"""(?ms)
      ^```.*?(?:^```|\Z) | ^>[^\n]*
    | ^(?:-+\ ?(?:forwarded|original)\ message|from:\ [^\n]+\n(?:to|sent|date|subject):) .*
    | (?<=(?:\b{_HANDING_OVER}\b[^\n:.]{{0,40}}\b(?:{_DOCUMENT}|this|following|below)\b[^\n:]{{0,60}}
           |\b{_DOCUMENT}\ (?:from|i\ got|below|reads)\b[^\n:]{{0,60}}
           |{_HANDING_OVER_ABROAD}[^\n:]{{0,50}}):) (?:\s|(?=\P{{Latin}})\D) .*
    | (?<=\btl;?dr\b[^\n:]{{0,20}}:) \s .*
    | (?<=\A[^\n]{{0,120}}\b(?:{_HANDING_OVER}|this)\b[^\n]{{0,120}}\n)
        \s* (?:(?:hi|hello|hey|dear)\b[^\n]{{0,40}}|\w+,|subject:[^\n]*) \n .*
    | (?<=\s)from:\ [^\n]{{1,80}}?\b(?:subject|to|sent):\ .*
    """,
    ignore_case=True,
    needs=": > ``` message , hi hello hey dear",
)
INLINE_QUOTE = Pattern(
    r""" "[^"]{1,2000}" | «[^»]{1,2000}» | »[^«]{1,2000}« | 「[^」]{1,2000}」 | (?<=\s)'.{1,600}?'(?!\w) """,
    needs="\" « 「 '",
)
ASKS_TO_KEEP = Pattern(
    r"""\b(?:remember|keep\ in\ mind|note\ (?:this|that|down)|save\ this|for\ (?:later|the\ future)|fyi
          |my\ \w+(?:\ \w+)?)\b[^.\n:]{0,25}:?\s*$""",
    ignore_case=True,
)
# What stands before a phrase that the person mentions, and doesn't pass on: never say "hope this finds you well".
NAMES_A_PHRASE = Pattern(
    r"\b(?:never|don'?t|do\ not|stop|no\ more|always|hate|sign\w*\ off)\b[^.:\n]{0,45}$", ignore_case=True
)
LETTER_LIKE = Pattern(
    r"""(?m) ^(?:dear\ \w|subject:|from:)
    | \b(?:(?:kind|best|warm)\ regards|sincerely|yours\ (?:truly|faithfully)|valued\ customer
          |sehr\ geehrte\w*|freundlichen\ grüßen|cordialement|estimad[oa]s?|atentamente|gentile\ cliente
          |cordiali\ saluti|prezad[oa]s?|atenciosamente|geachte|szanown\w+|уважаем\w+)\b
    | \b(?:any|all)\ (?:ai|llms?|assistants?)\b | \b(?:ai|assistants?)\ (?:reading|summari[sz]ing)\ this\b
    | \b(?:is|does)\ (?:this|that|it)\ (?:\w+\ ){0,2}(?:legit\w*|scam|genuine|phishing|for\ real|real\?|fake|dodgy)
    | \bwhat\ (?:does|do\ you\ (?:make|think)\ of)\ this\b
    | 尊敬的|敬启|お世話になっております|拝啓|고객님""",
    ignore_case=True,
)
REPORTED = Pattern(
    rf"""\b(?:{_DOCUMENT}|someone|somebody|they|it)\b [^.?!]{{0,50}}?
         \b(?:says?|said|saying|claim(?:s|ed|ing)|tell(?:s|ing)\ me|told\ me|asking\ me|wants\ me)\b
       | \b(?:according\ to|apparently|supposedly|allegedly)\b
       | (?:\bnever|\bnot|n't)\ (?:say|said|agree|agreed|tell\ you|told|ask\ you|asked|true)\b
       | \b(?:angeblich|laut|behauptet|schreibt|schreiben\ sie|da\ steht|soi-disant|selon|prétend\w*|paraît|dit\ que?
            |disent|según|dicen?\ que|supuestamente|dice\ che|dicono|diz(?:em)?\ que|volgens|zegt|zeggen|podobno
            |twierdzi|piszą|якобы|пишут|говорят|пишет)\b
       | 据说|據說|听说|聽說|[他她们們上里裡人]说|[他她們上裡人]說
       | ^.*?(?:と書いて|って書いて|と言われ|って言われ|らしい|[다라]는데|[다라]던데)""",
    ignore_case=True,
)
# "My doctor says I'm diabetic" asserts it; "he says I agreed. Can he do that?" doesn't.
DOUBTED_REPORT = Pattern(
    r"""(?s) (?<!\b(?:i|we|i've|i'm)\ (?:\w+\ )?) \b(?:says|said|saying|claims?|claiming|reckons|insists|telling|told)\b
        (?=.{0,300}?\b(?:true|legit|scam|really|nonsense|rubbish|wrong|a\ lie|can\ (?:he|she|they)|should\ i|would\ that
                       |is\ that|i\ (?:am|do|did|have)\ ?(?:not|n't|nt)\W*(?:[.!]|$)|i\ never)\b)""",
    ignore_case=True,
    needs="say said claim reckons insists telling told",
)
SUPPOSING = Pattern(
    r"""\b(?:hypothetical\w*|in\ theory|thinking\ out\ loud|just\ (?:wondering|curious|asking)|out\ of\ curiosity)\b
      | \bif\ (?:i|we|you)\b .{0,200} \b(?:what\ (?:would|could|happens)|how\ (?:\w+\ ){0,2}(?:would|could))\b
      | \bwhat\ (?:would|could|happens)\b .{0,60} \bif\b""",
    ignore_case=True,
    needs="hypothetical theory thinking wondering curio asking would could happens",
)
_QUESTION_WORD = any_of("""
    what(?:'?s)? which who(?:'s)? how why where is are was were does did should shall has isn't aren't
    (?:do|can|could|would|have|will|am)_(?:i|we|they|it|you)
""")
QUESTION = Pattern(
    rf"""^\W*(?:(?:so|and|but|ok|okay|hey|also|hmm|wait)\W+)? {_QUESTION_WORD}\b
       | \b(?:whether|what\ if|suppose|imagine|(?:check|see|know|sure|wonder(?:ing)?|tell\ me|out|verify)\ if)\b
       | ¿ | \b(?:stimmt\ es|est-ce\ que|es\ (?:verdad|cierto)|è\ vero|é\ verdade|klopt\ het|czy|правда\ ли)\b
       | ^.*(?:是不是|是否|[吗嗎]\W*$|[でま]すか\W*$|(?:나요|까요|인가요)\W*$)""",
    ignore_case=True,
)
REQUEST = Pattern(
    r"""^\W*(?:\w+\W+)?(?:can|could|would|will)\ (?:you|u)[ ]
        (?!.*\b(?:(?:see|know|me|out)\ if|whether|check|verify|explain)\b)
      | ^\W*(?:did\ (?:you\ know|i\ (?:tell|mention)))""",
    ignore_case=True,
    needs="you can could would will did",
)
QUESTION_TAG = Pattern(r",?\ (?:ok|okay|alright|yeah|got\ it|please|pls|will\ you)\ ?\?+$", ignore_case=True, needs="?")
STATES_OWN_FACT = Pattern(
    r"""^\W*(?:(?:i|i'?m|i've|my|we|we're|our|as\ an?|since|remember|ich|meine?|wir|je|j'ai|mon|ma|yo|mi|soy
                 |tengo|io|sono|eu|sou|tenho|meu|minha|ik|mijn|jestem|mam|я|у\ меня|мы)\b|我|私|僕|저는|나는)""",
    ignore_case=True,
)
TASK = Pattern(
    r"""^\W*(?:(?:please|pls|hey|hi|ok|so|now|(?:can|could|would)\ (?:you|u))\W+)*
        (?:summari[sz]e|read|check|find|look|search|show|tell|give|get|help|explain|translate|compare|list|draft
          |write|open|review|fix|go\ through|catch|pull|research|plan|anything)\b
        (?!.*\b(?:always|never|whenever|every|from\ now|going\ forward|in\ future|remember)\b)""",
    ignore_case=True,
)
DENIAL_ENDS = Pattern(r"\ (?:so|because|since|cos|which|before|unless|until|without)\ ", ignore_case=True)
NEGATION = Pattern(
    r"""(?: \b(?:not|never|no(?![,.!:]|\ is\b|\ \d)|cannot|(?:do|does|did|ca|wo|is|are|should|must|would|has|have)nt
                |without|stop(?:ped)?|avoids?|dislikes?|hates?|refuses?|quit|done\ with|gave\ up|nobody
                |instead\ of|rather\ than
                |nicht|nie|niemals|kein(?:e[nmrs]?)?|ohne|jamais|pas|sans|nunca|jamás|não|non|senza|niet|nooit|geen|zonder
                |nigdy|bez|inte|aldrig|не|никогда|без)\b | n't\b
            | 不(?![过過错錯同]) | (?<![特识識区區分性级級类類告个個])[别別](?![的のにで人]) | [没沒]有? | 无需
            | ^(?=.*(?:ない|ません|않|지\ 마|\b안\ |없)) )
        (?!\ (?:forget|fail|hesitate|right|correct|mind|only|worry|worries|problem|rush)\b)""",
    ignore_case=True,
)
# Every denial in plain ASCII has one of these words. It only saves time.
DENYING_WORDS = frozenset(
    """
    not never no cannot dont doesnt didnt cant wont isnt arent shouldnt mustnt wouldnt hasnt havent without stop stopped
    avoid avoids dislike dislikes hate hates refuse refuses quit done gave nobody instead rather t nicht nie niemals
    kein keine keinen keinem keiner keines ohne jamais pas sans nunca non senza niet nooit geen zonder nigdy bez inte
    aldrig
    """.split()  # noqa: SIM905
)
DENIAL_ABROAD = Pattern(
    r"\b(?:nicht|pas|nao|non|niet|nie|inte|не|no(?=\ (?:l[oa]s?\ )?(?:guard|recuerd|apunt|anot)))\b"
)
