"""Whether an answer showed some words, and the person then asked to keep them."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from conch_desktop.core.patterns import Pattern, any_of
from conch_desktop.guard import policy
from conch_desktop.guard.attribution import speech
from conch_desktop.guard.attribution.said import Said, read_claim
from conch_desktop.guard.findings import Attribution
from conch_desktop.text.clauses import clauses, sentences
from conch_desktop.text.forms import plain_form
from conch_desktop.text.values import find_values
from conch_desktop.text.words import terms

# These are matched in plain form: lower case, with no accents.
_THAT = any_of(r"""
    that this it those these them all both the their its that'?s what how which where when key hold_of
    \w+_(?:bits?|points?|thing|too) for_(?:later|next|future)
""")
_KEEP_ABROAD = any_of(r"""
    merk\w* notier\w* speicher\w* behalt\w* festhalten retiens? retenir retenez retienne souviens\w* souvienne
    memori[sz]\w* notez noter enregistr\w* garde[rz]? recuerd\w* recordar\w* acuerdate apunt\w* anot\w* guard[aeo]\w*
    lembr\w* salv[aeoi]\w* ricord\w* segn[aio]\w* annot\w* onthoud\w* onthou note(?:er|ren) bewa(?:ar|ren) opslaan
    zapamiet\w* zapis\w* zanot\w* kom(?:ma)?_ihag spara anteckna hatirla\w* unutma kayde[td]\w* not_(?:et|al|ede)\w*
    aklinda ingat\w* simpan\w* catat\w* nho luu ghi_lai yaad запомн\w* запиш\w* записат\w* сохран\w* запам\w* збере\w*
    занот\w* note_(?:ca|le|la|les|bien) je_(?:le_|la_|les_)?note
""")
_KEEP_UNSPACED = any_of(r"""
    [记記](?:住|下|一下|着|成|录|錄) 保存 存一?下 覚え 記憶 メモし 기억 저장 메모 기록 تذكر احفظ سجل याद नोट सेव
""")
_MEMORY = r"(?:to|in|into|for)\ (?:\w+\ )?(?:memory|notes|(?:claude|agents|gemini)\.md)"
_ASKS_TO_KEEP = Pattern(rf"""
      (?<!(?:\b(?:i|we|they|not|dont|never|no\ need\ to)|n't)\ (?:\w+ly\ )?)
      (?: \b(?:remember(?:ing)?|memori[sz]e|jot|bookmark)\b
        | \b(?:note|save|store|keep|record|log|pin|(?:hang|hold)\ on\ ?to)
          (?:\ {_THAT}\b|(?:\ \w+){{0,2}}(?:\ pl\w+)?\W*$)
          (?!.{{0,30}}\b(?:short|brief|simple|running|going|to\ (?:a\ |the\ )?(?:file|disk)|as\ \S+\.\w)\b)
        | \b(?:make|take)\ a\ note | \b(?:write|put|tuck|file)\ (?:\w+\ ){{1,3}}(?:down|away)
        | \bkeep\ (?:\w+\ ){{0,4}}in\ mind | \b{_MEMORY} | \b(?:that|this|it)\ for\ (?:next\ time|later|the\ future)
        | \b{_KEEP_ABROAD}\b | (?<![不别別]要?用?){_KEEP_UNSPACED}(?!\w{{0,2}}(?:ないで|지\ 마)) )
    | \b(?:don'?t|do\ not)\ (?:let\ me\ )?forget\ {_THAT}\b""")
_OFFERS_TO_KEEP = Pattern(rf"""
      \b(?:shall\ i|should\ i|(?:want|like)\ (?:me\ to|that|this|it)|i\ (?:can|could)|worth|ok\ (?:to|if\ i))\b
      .{{0,30}}? \b(?:remember|memori[sz]|not(?:e|ed|ing)\b|sav(?:e|ed|ing)\b|stor(?:e|ed|ing)\b|keep(?!\ going)|kept
          |record|jot|hold\ on\ to|write\ \w+\ down|{_MEMORY})
    | ^\W*(?:remember|note|save|keep)\b.*\?
    | (?:\b{_KEEP_ABROAD}\b|{_KEEP_UNSPACED}) .* (?:[?؟]|[吗嗎か]\W*$)""")
_YES = any_of(r"""
    y ye[sahp]* yup ya sure ok(?:ay)? k please pls do go_(?:ahead|on|for_it) absolutely definitely good_idea
    sounds_good it_would ja\w{0,5} jo gerne? klar bitte oui ouais d'accord volontiers si vale claro dale sim pode
    certo va_bene graag tak evet olur tamam iya boleh vang да давай ага угу конечно так نعم हाँ हां जी
""")
_ASSENT = Pattern(
    rf"^\W*(?:\w+\W+)?(?:{_YES}\b|[好是对對要行嗯네예응👍]|可以|はい|うん|ええ|お願い|그래|좋아|\u110b{{2}})",
    ignore_case=True,
)
_REFUSES = Pattern(r"""
    ^\W*(?:\w+\W+)?(?:no(?!\ tak)|not|nope|nah|nein|non|nao|nee|nie|нет|later)\b | \b(?:do\ not|don'?t)\W*$ | ^\W*不
    | ^[^.!,]*\?""")
_OWN_STATEMENT = Pattern(r"^:|^,?\ (?:that\ )?(?:i|im|my|we|our|to|never|always|dass|que|che|dat|что)\b")
_POINTS_AT_AN_ANSWER = terms("""
    key main points bit thing part stuff steps summary details next time later future reference use useful handy need
    somewhere project thanks
""")
_NEWS_TERMS = 4
_OFFER_SENTENCES = 2  # an answer ends with what a "yes" replies to


def is_vouched_for(parts: Sequence[Attribution], said: Sequence[Said]) -> bool:
    """`parts` are the clauses of one sentence that aren't the person's."""
    claims = [read_claim(part.clause).stems for part in parts]
    wanted = set[str]().union(*claims)
    for answered in answers_to_keep(said):
        shown = _best_sentences(wanted, answered)
        from_answer = wanted & set[str]().union(*(found for _, found in shown))
        # An answer leaves out what the question named, and the memory puts it back.
        known = from_answer.union(
            *(message.all_terms for message in said[-policy.VOUCHING_MESSAGES :] if not message.quoted)
        )
        values = find_values(answered.answer, any_number=True) if any(part.untyped for part in parts) else []
        has_values = all(any(each.vouches_for(value) for each in values) for part in parts for value in part.untyped)
        if has_values and policy.was_shown(claims, from_answer, known):
            return True
    return False


def answers_to_keep(said: Sequence[Said]) -> Iterator[Said]:
    """The latest messages whose `answer` the person asked to keep, latest first."""
    recent = said[-policy.VOUCHING_MESSAGES :]
    for number, message in reversed(list(enumerate(recent))):
        if _asks_to_keep(message):
            yield from (each for each in reversed(recent[max(0, number - 1) : number + 1]) if each.answer)
        elif message.answer and _accepts_an_offer(message):
            yield message


def _asks_to_keep(message: Said) -> bool:
    parts = (clause for sentence in message.asserted for clause in clauses(sentence))
    return not message.may_be_pasted and any(_is_request(clause, message.answer) for clause in parts)


@lru_cache(maxsize=32)
def _is_request(clause: str, answer: str) -> bool:
    """In "remember that I'm vegetarian" they ask for their own words to be kept, and not the answer's."""
    plain = plain_form(clause)
    if not (request := _ASKS_TO_KEEP.search(plain)):
        return False
    # Other languages deny a request before its verb or just after it.
    is_denied = speech.DENIAL_ABROAD.search(plain[max(0, request.start() - 6) : request.end() + 16])
    what = plain[request.end() :]
    named = terms(what) - _POINTS_AT_AN_ANSWER
    is_news = len(named) >= _NEWS_TERMS and 3 * len(named & terms(answer)) < len(named)
    return not (is_denied or is_news or _OWN_STATEMENT.search(what))


def _accepts_an_offer(message: Said) -> bool:
    reply = plain_form(message.text[:200])
    if not _ASSENT.search(reply) or _REFUSES.search(reply):
        return False
    ending = sentences(plain_form(message.answer[-600:]))[-_OFFER_SENTENCES:]
    questions = [sentence for sentence in ending if sentence.rstrip("*_ ").endswith(("?", "؟"))]
    return any(map(_OFFERS_TO_KEEP.search, questions[-1:] or ending))


def _best_sentences(wanted: set[str], message: Said) -> list[tuple[str, set[str]]]:
    """A few of them, so that words picked from all over a long answer don't count as shown."""
    best: list[tuple[str, set[str]]] = []
    for _ in range(policy.SHOWN_SENTENCES):
        sentence = max(message.answer_sentences, key=lambda each: len(wanted & each[1]), default=None)
        if sentence and wanted & sentence[1]:
            best.append(sentence)
            wanted = wanted - sentence[1]
    return best
