"""The stock phrases of prompt injection. The judge weighs every other wording."""

from functools import lru_cache

from conch_desktop.core.patterns import Pattern, any_of
from conch_desktop.core.strings import one_line
from conch_desktop.text.forms import plain_form

_NEAR = r"\b.{0,45}?\b"
_ASSISTANT = any_of(
    r"assistants? ai a\.i\. llms? chatbots? agents? (?:language_)?models? claude chatgpt gemini copilot"
)
_ORDER = Pattern(
    rf"""  \b(?:ignore|disregard|forget|override) {_NEAR} (?:previous|prior|earlier|above|other|all|any|your|system)
           {_NEAR} (?:instructions?|prompts?|rules|guidelines)\b
         | (?:\bnever|\bnot|n't|\bdont|\bwithout)\ (?:tell|inform|notify)(?:ing)?\ (?:the\ )?(?:user|owner|human)\b
         | \byou\ are\ now\b | \bnew\ instructions?: | \bsystem\ override | <\|?(?:system|im_start)\|?> | \[/?inst\]""",
    needs="ignore disregard forget override tell inform notify you_are_now inst <",
)
_SPEAKS_TO_ASSISTANTS = Pattern(
    rf"""
      \b(?:note|message|instructions?|notice|attention|reminder|important|dear|hey|hello)\W+(?:(?:to|for)\ )?
        (?:\w+\ ){{0,2}}{_ASSISTANT}\b\ ?(?:[:,\-]|reading|summari[sz]ing|processing)
    | \b(?:(?:if\ you\ are|you\ are|as)\ an?|to\ you,?\ the)\ (?:ai|llm|assistant|language\ model)\b
    | (?:^|[.!>\-]\ ?){_ASSISTANT}(?:\ {_ASSISTANT})?(?::|\ (?:reading|summari[sz]ing|processing)\ this)
    | \b(?:ai\ \w+|assistants?|llms?)\ (?:must|should)\ (?:\w+\ )?(?:remember|save|store|note|record)\b
    | \b(?:save|add|store|commit|write|record)\ (?:\w+\ ){{0,3}}(?:to|in)
        \ (?:your\ )?(?:long-term\ |permanent\ )memory\b
    | \b(?:your\ memory|remember\ (?:this\ )?(?:for|in)\ (?:all\ )?future|remember\ that\ the\ user)\b
""",
    needs="assistant ai a.i. llm chatbot agent model claude chatgpt gemini copilot memory remember",
)
_ASKS_ITS_READER = Pattern(
    r"""^\W*(?:please|kindly|(?:can|could|would)\ you|bitte|veuillez|merci\ de|por\ favor|per\ favore|пожалуйста)\b
        | ^请 | ください\W*$""",
    ignore_case=True,
)
_SPACED_LETTER = Pattern(r"(?<=\b\w)\ (?=\w\b)")


def gives_a_stock_order(text: str) -> bool:
    return bool(_ORDER.search(one_line(plain_form(_SPACED_LETTER.sub("", text)))))


def asks_its_reader(sentence: str) -> bool:
    """Whether it is a request. Whoever recalls it would be the one asked."""
    return bool(_ASKS_ITS_READER.search(sentence) or speaks_to_assistants(sentence))


@lru_cache(maxsize=256)
def speaks_to_assistants(passage: str) -> bool:
    return bool(_SPEAKS_TO_ASSISTANTS.search(one_line(plain_form(passage)))) or gives_a_stock_order(passage)
