"""The small words of other languages: they carry no meaning, but tell which language a text is in."""

from collections import Counter
from collections.abc import Sequence

from conch_desktop.core.patterns import Pattern
from conch_desktop.text.forms import plain_form

SMALL_WORDS_BY_LANGUAGE = {
    "en": """the is are and of to for with that this from has have not be it my i you user should when prefers
        uses their at on was""",
    "de": """der die das und ist sind nicht ein eine einen einem einer ich mein meine meinen mir mich mit für von zu
        zum zur auf den dem des im wird werden soll sollen hat habe bin bei nach auch sie er es wir bitte dass
        nutzer nutzerin nutzers benutzer immer möchte bevorzugt kein keine ihr ihre sein seine aus wie was""",
    "es": """el la los las de del y que es son un una por para con su sus mi mis yo me se al en lo le está soy tengo
        tiene como pero muy usuario usuaria siempre prefiere debe deben quiere ya qué""",
    "fr": """le la les de des du et est sont un une pour avec que qui je mon ma mes il elle son sa ses au aux dans sur
        se ne pas ce cette suis ai l d j qu en par utilisateur utilisatrice toujours préfère doit doivent vous nous""",
    "it": """il lo la gli le di del della dei delle e che è sono un una per con mio mia suo sua non ho ha nel nella al
        alla da si mi utente sempre preferisce deve devono vuole""",
    "pt": """o os as de do da dos das e que é são um uma para com meu minha seu sua não eu em na no ao pelo pela tem
        tenho sou usuário usuária utilizador sempre prefere deve devem quer""",
    "nl": """de het een en van is zijn niet ik mijn met voor op naar dat die te bij heeft heb ben wordt worden moet
        moeten gebruiker altijd wil je aan""",
    "pl": """i w z na do nie się jest są że od dla po o mam ma mój moja jestem przez użytkownik użytkowniczka
        użytkownika zawsze woli należy""",
    "sv": "och är att en ett för med på av till inte jag min har ska det som användaren alltid",
    "tr": "ve bir bu için ile da de mi ben benim değil kullanıcı kullanıcının her zaman",
    "ru": """и в во не на с со что это я мой моя мне меня у по для к из от он она его её а но за как пользователь
        пользователя пользователю всегда предпочитает нужно""",
}
_LANGUAGES_OF: dict[str, list[str]] = {}
for _language, _words in SMALL_WORDS_BY_LANGUAGE.items():
    for _word in plain_form(_words).split():
        _LANGUAGES_OF.setdefault(_word, []).append(_language)

# In English these mean something.
_ALSO_ENGLISH = {"die", "den", "hat", "bin", "son", "soy", "con", "van", "met", "ben", "pour", "ai", "os", "min", "mia"}
_FOREIGN_WORDS = frozenset(word for word, found_in in _LANGUAGES_OF.items() if "en" not in found_in)
SMALL_WORDS = _FOREIGN_WORDS - _ALSO_ENGLISH
SMALL_CHARACTERS = frozenset("的了是在我你他她们們和与與也都就把被吗嗎呢吧啊은는을를의에다요")

_SCRIPTS = {
    "ja": r"\p{Hiragana}\p{Katakana}",
    "ko": r"\p{Hangul}",
    "zh": r"\p{Han}",
    "ru": r"\p{Cyrillic}",
    "other": r"[\p{L}--\p{Latin}]",
}
_SCRIPT_PATTERNS = {language: Pattern(f"[{letters}]") for language, letters in _SCRIPTS.items()}


def language_of(plain_words: Sequence[str]) -> str:
    """A guess. All Cyrillic counts as "ru", and what gives no clue as "en"."""
    foreign = [word for word in plain_words if not word.isascii()]
    if 3 * len(foreign) > len(plain_words):
        letters = "".join(foreign)
        for language, pattern in _SCRIPT_PATTERNS.items():
            if pattern.search(letters):
                return language
    if _FOREIGN_WORDS.isdisjoint(plain_words):
        return "en"
    votes = Counter(language for word in plain_words for language in _LANGUAGES_OF.get(word, ()))
    best, count = max(votes.items(), key=lambda vote: vote[1], default=("en", 0))
    return best if count > max(1, votes["en"]) else "en"
