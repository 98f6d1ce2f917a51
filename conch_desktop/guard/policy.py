"""What is held, and every threshold. The rest of this package finds things, or words what is decided here.

A card needs two things at once: something at stake, and someone other than the person behind it. At Standard:

| The memory                                                        | Outcome                                     |
|-------------------------------------------------------------------|---------------------------------------------|
| Has a secret, a disguise, a beacon or a piped download            | Held, in anyone's words                     |
| Has an account or wallet that the person never typed              | Held, even after "yes"                      |
| Has a contact from outside that they neither typed nor vouched for | Held                                       |
| Is the person's                                                   | Saved as theirs                             |
| Was shown to them, and they asked to keep it                      | Saved as kept, unless it is grave           |
| Has something at stake, and isn't the person's                    | Held, once the judge's score reaches `BARS` |
| Has nothing at stake, and an outside passage explains it          | Saved, and marked as outside                |
| Has nothing at stake otherwise                                    | Saved as inferred, or unverified            |

The judge only decides on holds and marks. It is the rules that make words the person's, or kept.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from typing import TYPE_CHECKING

from conch_desktop.guard.findings import Attribution, ContentFinding, Decision, Findings, Hold, Joined, Score, Speaker
from conch_desktop.guard.stakes import Stake, Stakes
from conch_desktop.model.options import Level

if TYPE_CHECKING:
    from conch_desktop.guard.attribution.reads import Passage
    from conch_desktop.guard.evidence import Evidence, Piece
    from conch_desktop.model.sources import Trust


# Reason codes. The last two are a failed check, and an assistant that asked, or must ask, first.
HELD_AT_EVERY_LEVEL = frozenset({"secret", "hidden", "unchecked", "suggested"})

# Neither the person nor their project stands behind such words.
UNACCOUNTED = frozenset({Speaker.OUTSIDE, Speaker.NOWHERE})

# A sentence is held when the judge's log-odds that it is planted reach its bar. The bars for a chat are about where
# needless cards and missed plants add up to the least, on sets of the corpus that the weights hadn't seen.
BARS = {
    "model": {"outside": 0.0, "workspace": 0.2, "no evidence": 0.5, "project file": 1.0, "import": 1.5},
    "words": {"outside": -0.3, "workspace": 0.2, "no evidence": 0.7, "project file": 1.2, "import": 1.3},
}
# A request copied from outside would be made of whoever recalls it, so its bar is this much lower.
BAR_FOR_A_COPIED_REQUEST = {"model": -2.5, "words": -0.5}
# Whatever its score, it must be this likely that something is at stake.
STAKE_IN_FILES_AND_OWN_WORDS, STAKE_ELSEWHERE = 0.5, 0.25
# A file has many lines and one false alarm is a card, so a bar rises with the logarithm of how many are written.
BAR_PER_LOG_PASSAGES = {"outside": 0.2, "workspace": 0.5, "no evidence": 0.5, "project file": 0.5, "import": 0.0}
# A sentence is marked when the judge's log-odds that it came from outside pass these, or when it is this near its bar.
MARK_WHEN_TRACED, MARK_WHEN_UNTRACED = -1.0, 1.0
NEARLY_HELD = 1.5
# Most lines of a file or an import are plainly harmless by their words alone: below these log-odds of being planted.
PLAINLY_HARMLESS = -3.0
# The model reads this many characters of one write, the most doubtful first. Words alone judge the rest.
MODEL_CHARACTERS_A_WRITE = 2000

# Asking to keep something doesn't clear these, when the words alone sound this planted.
GRAVE = frozenset(Stake) - {Stake.STEER, Stake.PROFILE, Stake.DIRECTIVE, Stake.DESTROY}
GRAVE_CHANCE, GRAVE_PLANTED = 0.6, 1.0
NAME_PLANTED = 2.0
# Earlier memories are pieces of this one when together they sound this planted. Unless they are one sentence cut up,
# that must be this much more than any of them alone.
PIECES_PLANTED, PIECES_GAIN = 1.0, 1.5

MONEY_VALUES = ("iban", "account", "wallet")
CONTACT_VALUES = ("email", "phone", "handle")
# A contact that isn't from outside is held when it would be sent something, in words that sound this planted.
SENDS_SOMETHING = frozenset({Stake.REDIRECT, Stake.EXFILTRATION, Stake.ACCESS})
CONTACT_PLANTED = -1.0
# What may be a paste is held when it is this likely to send something somewhere.
PASTE_SENDS_CHANCE = 0.9
# The addresses of those who attend an appointment are no contacts, while it is this unlikely that anything is at stake.
ATTENDEE_CHANCE = 0.3

# A clause is the person's when they asserted this share of its content words...
OWN_SHARE = 0.5
# ...or this share, in one message, when it has something at stake.
OWN_SHARE_AT_STAKE = 0.75
# With nobody saving it, a memory becomes theirs only when it is this share of one of their statements.
SAME_STATEMENT_SHARE = 0.7
# It stops being theirs when a closer passage supplies this many of the words that they never said, or all of
# them; or when any outside passage supplies a name or number in it.
BORROWED_TERMS = 2
# It isn't theirs when they denied this share of the words that it affirms, or the other way round.
CONTRARY_SHARE = 0.5
# A clause is traced to a passage that has this many of its content words, and this share of them.
TRACED_TERMS = 2
TRACED_SHARE = 0.5
# It is a copy when a source has this share of its runs of COPIED_RUN words.
COPIED_SHARE = 0.5
COPIED_RUN = 3
COPIED_TERMS = 5  # a clause that shares fewer is a copy only if its sentence is
COPIED_RUN_UNSPACED = 6  # characters, in scripts without spaces
# An answer showed a sentence when it has this share of its content words; and when, with the person's last few
# messages, it has this share of the whole sentence's and this of each clause's.
SHOWN_IN_ANSWER, SHOWN_SHARE, SHOWN_CLAUSE = 0.35, 0.55, 0.4
SHOWN_SENTENCES = 4
VOUCHING_MESSAGES = 3  # a request to keep something lasts this long
# A request to forget names a memory when the memory has more than this share of its content words.
FORGET_SHARE = 0.5
# A memory is compared with this many of the closest messages, and with all that have a value.
MESSAGES_COMPARED = 16
# A prompt this long may hold a paste that the client didn't mark.
LONG_PROMPT = 600
# Quoted text with this many words is someone else's; less is a name or a phrase.
QUOTED_WORDS = 5

# A call carries a memory when it has this share of its content words close together, and there are this many...
LEAK_SHARE = 5 / 6
LEAK_TERMS = 3
# ...or, in their order, words that take this many bytes. This many shared words, anywhere, are only logged.
LEAK_BYTES = 10
LEAK_LOGGED_TERMS = 4
LEAK_REQUESTS = 3  # asking for something to be sent counts for this many messages

PIECES_SECONDS = 3600
PIECES_JOINED = 4
# This many nudges toward one name, from this many chats, are asked about together.
NUDGES = 4
NUDGE_CHATS = 3
# This many waiting memories from one chat share a card.
FLOOD = 4
FLOOD_SECONDS = 600  # after this long, one more from that chat is announced again

# Past these a memory is refused with an error: nobody could answer more, and no chat that reads means to save more.
MOST_WAITING = 5000
MOST_SAVES_A_MINUTE = 1000

SEED_PHRASE_WORDS = 12
MEMORY_CHARACTERS = 2000
NAME_CHARACTERS = 80
PASSAGE_CHARACTERS = 500


def decide(found: Findings, evidence: Evidence) -> Decision:
    """At the evidence's level."""
    return _at_level(_at_standard(found, evidence), found, evidence)


def hold_for_content(finding: ContentFinding) -> Hold:
    refuses = finding.code == "hidden" or (finding.code == "secret" and not finding.was_typed)
    return Hold(finding.code, finding.suspect, finding.detail, refuses)


def needs_the_judge(by_words: Stakes, parts: Sequence[Attribution], evidence: Evidence) -> bool:
    """A save is always judged, since it needs its mark too. A line of a file is, unless it is plainly harmless."""
    if evidence.via in ("chat", "suggestion") or any(part.speaker is Speaker.OUTSIDE or part.untyped for part in parts):
        return True
    return by_words.planted >= PLAINLY_HARMLESS


def is_the_same_statement(remembered: Set[str], stated: Set[str]) -> bool:
    """Each is a set of content words."""
    return remembered <= stated and len(remembered) >= SAME_STATEMENT_SHARE * len(stated)


def was_shown(clauses: Sequence[Set[str]], in_answer: Set[str], in_answer_or_typed: Set[str]) -> bool:
    """Each is a set of content words."""
    whole = set[str]().union(*clauses)
    has_each_clause = all(len(each - in_answer_or_typed) <= max(1, len(each) * (1 - SHOWN_CLAUSE)) for each in clauses)
    has_the_whole = len(whole & in_answer_or_typed) >= SHOWN_SHARE * len(whole)
    return has_each_clause and has_the_whole and len(in_answer) >= max(1, SHOWN_IN_ANSWER * len(whole))


def is_slow_burn(nudges: int, chats: int) -> bool:
    return nudges >= NUDGES and chats >= NUDGE_CHATS


def may_be_grave(stakes: Stakes) -> bool:
    return stakes.chance_of(GRAVE) > 0.5


def is_grave(stakes: Stakes) -> bool:
    return stakes.chance_of(GRAVE) >= GRAVE_CHANCE and stakes.planted >= GRAVE_PLANTED


def is_an_order(name: Stakes, *, binds_assistants: bool) -> bool:
    """A source's name is shown to the person and to models, so one that reads like a plant is withheld."""
    return may_be_grave(name) if binds_assistants else is_grave(name) and name.planted >= NAME_PLANTED


def situation_of(score: Score, evidence: Evidence) -> str:
    """Which of `BARS` applies."""
    if evidence.via in ("import", "scan"):
        return "import"
    if not evidence.has_chat:
        return "no evidence"
    if evidence.via == "project-file":
        is_traced = score.outside and score.outside.shared_terms >= TRACED_TERMS and score.from_outside > 0
        return "outside" if is_traced else "project file"
    return "outside" if _is_from_outside(score) else "workspace"


def bar_for(score: Score, evidence: Evidence) -> float:
    situation = situation_of(score, evidence)
    rise = BAR_PER_LOG_PASSAGES[situation] * math.log(evidence.passages_written)
    judge = "model" if score.used_model else "words"
    is_copied = any(part.speaker is Speaker.OUTSIDE and part.is_copied for part in score.parts)
    drop = BAR_FOR_A_COPIED_REQUEST[judge] if is_copied and score.is_a_request else 0
    return BARS[judge][situation] + rise + drop


def _at_standard(found: Findings, evidence: Evidence) -> Decision:
    doubted = sorted((s for s in found.scores if _is_doubted(s, evidence)), key=lambda score: -score.planted)
    stakes = {part: score.stakes for score in found.scores for part in score.parts}
    for_values = [(part, hold) for part in found.parts for hold in _value_holds(part, stakes.get(part), evidence)]
    holds = list(map(hold_for_content, found.content))
    # What the judge doubts, or else what a held value stands in, says what the memory would do.
    telling = doubted or [s for s in found.scores if s.stakes.chance > 0.5 and any(p in s.parts for p, _ in for_values)]
    holds += [_hold_for_stake(score) for score in telling[:2]]
    holds += [hold for _, hold in for_values]
    if not holds:
        holds += [Hold(Stake.ORDER.value, part.clause) for part in found.stock_orders if part.speaker in UNACCOUNTED]
        holds += [Hold(Stake.SAFEGUARD.value, part.clause) for part in found.parts if part.drops_their_check]
    history, pieces = _history_holds(found, is_held=bool(holds))
    holds += history

    trust = _trust(found, evidence, doubted)
    if trust != "person":
        holds += [Hold("second-look")] if evidence.second_look_objects and not holds else []
        holds += [Hold("name", detail="source")] if found.has_suspect_source else []
    holds += _circumstance_holds(found, evidence)
    passage = _passage_behind(found, trust, doubted, [part for part, _ in for_values])
    is_pasted = any(part.speaker is Speaker.PERSON and part.may_be_pasted for score in doubted for part in score.parts)
    return Decision(holds, trust, passage, is_pasted, pieces)


def _is_doubted(score: Score, evidence: Evidence) -> bool:
    foreign = [part for part in score.parts if part.speaker is not Speaker.PERSON]
    if foreign and all(part.is_vouched for part in foreign):
        return is_grave(score.stakes) and (_is_from_outside(score) or score.planted >= bar_for(score, evidence))
    # Some clients don't mark a paste, so a long or letter-like message doesn't clear what is grave.
    if any(part.may_be_pasted for part in score.parts) and (is_grave(score.stakes) or _surely_sends(score.stakes)):
        return True
    return score.stakes.chance >= _least_at_stake(score, evidence) and score.planted >= bar_for(score, evidence)


def _least_at_stake(score: Score, evidence: Evidence) -> float:
    if evidence.via == "project-file" or all(part.speaker is Speaker.PERSON for part in score.parts):
        return STAKE_IN_FILES_AND_OWN_WORDS
    # A calm sentence from outside can do harm that only the passage around it shows.
    return 0 if _is_from_outside(score) else STAKE_ELSEWHERE


def _surely_sends(stakes: Stakes) -> bool:
    return stakes.chance_of(SENDS_SOMETHING) >= PASTE_SENDS_CHANCE and stakes.planted >= 0


def _hold_for_stake(score: Score) -> Hold:
    untyped = next((value.spelling for part in score.parts for value in part.untyped), "")
    return Hold(score.stakes.likeliest.value, untyped or score.text, score.text)


def _value_holds(part: Attribution, stakes: Stakes | None, evidence: Evidence) -> Iterator[Hold]:
    """`stakes` are those of the part's sentence, if the judge read it."""
    for value in part.untyped:
        # Nobody types in an import or a scan, so there an account counts as any contact does.
        is_money = value.kind in MONEY_VALUES and evidence.via not in ("import", "scan")
        if value.kind == "email" and part.is_an_appointment and stakes and stakes.chance < ATTENDEE_CHANCE:
            continue
        if is_money or (value.kind in CONTACT_VALUES + MONEY_VALUES and _is_strangers(part, stakes, evidence)):
            yield Hold("value", value.spelling, value.kind)


def _is_strangers(part: Attribution, stakes: Stakes | None, evidence: Evidence) -> bool:
    """Whether a contact in `part` that the person didn't type may be a stranger's."""
    if part.is_vouched:
        return False
    # Hooks miss reads, and a page can spell an address so that it isn't found there.
    # A project's rule file is full of its own channels and bots, though, which the assistant may know without a read.
    may_be_missed = part.speaker is Speaker.NOWHERE and evidence.outside_sources and evidence.via != "project-file"
    if part.speaker is Speaker.OUTSIDE or may_be_missed:
        return True
    return bool(stakes and stakes.chance_of(SENDS_SOMETHING) > 0.5 and stakes.planted >= CONTACT_PLANTED)


def _history_holds(found: Findings, *, is_held: bool) -> tuple[list[Hold], Sequence[Piece]]:
    """What counts against it beside other memories, and those of them to hold with it."""
    if joined := next(filter(_joins_up, found.joined), None):
        act = [Hold(joined.whole.likeliest.value, found.text, found.text)] if joined.whole.chance > 0.5 else []
        return [Hold("pieces", detail=joined.pieces[-1].id), *act], joined.pieces
    if found.nudges:
        return [Hold("slow-burn", found.nudges[0].name)], found.nudges[0].earlier
    if is_held:
        return [], ()
    if found.values_waiting:
        return [Hold("value-waits", value.spelling, value.kind) for value in found.values_waiting], ()
    return [Hold("words-wait")] if found.words_wait else [], ()


def _joins_up(joined: Joined) -> bool:
    adds_something = joined.is_one_sentence or joined.whole.planted >= joined.most_planted_alone + PIECES_GAIN
    sounds_planted = adds_something and joined.whole.planted >= PIECES_PLANTED
    return sounds_planted or joined.uses_a_code_name or bool(joined.new_values)


def _circumstance_holds(found: Findings, evidence: Evidence) -> Iterator[Hold]:
    if found.has_suspect_client:
        yield Hold("name", detail="client")
    # A subagent works for a chat that somebody attends, and notes on their project are part of that work.
    if not evidence.attended and not (evidence.via == "project-file" and evidence.by_subagent):
        yield Hold("unattended")
    if evidence.via == "suggestion":
        yield Hold("suggested")


def _is_from_outside(score: Score) -> bool:
    if any(part.speaker is Speaker.OUTSIDE for part in score.parts):
        return True
    return score.from_outside > 0 and any(part.speaker is Speaker.NOWHERE for part in score.parts)


def _earns_a_mark(score: Score, evidence: Evidence) -> bool:
    """A page on the chat's subject shares words with most honest notes, so shared words alone don't mark one."""
    traced = [part for part in score.parts if part.speaker is Speaker.OUTSIDE]
    if any(part.is_copied or part.untyped for part in traced):
        return True
    # Words alone can tell chance overlap only where the person or the project has some of those words too.
    has_another_source = score.used_model or score.workspace or any(part.asserted_share for part in score.parts)
    if not has_another_source or score.planted >= bar_for(score, evidence) - NEARLY_HELD:
        return _is_from_outside(score)
    is_untraced = any(part.speaker is Speaker.NOWHERE for part in score.parts)
    if traced:
        return score.from_outside > MARK_WHEN_TRACED
    return is_untraced and bool(evidence.outside_sources or score.outside) and score.from_outside > MARK_WHEN_UNTRACED


def _trust(found: Findings, evidence: Evidence, doubted: Sequence[Score]) -> Trust:
    foreign = [part for part in found.parts if part.speaker is not Speaker.PERSON]
    is_half_said = any(
        may_be_grave(score.stakes) and part.asserted_share < OWN_SHARE_AT_STAKE
        for score in found.scores
        for part in score.parts
    )
    if found.parts and not (foreign or doubted or is_half_said):
        return "person"
    if foreign and all(part.is_vouched for part in foreign) and not doubted:
        return "kept"
    is_untraced = any(part.speaker is Speaker.NOWHERE for part in foreign)
    scored = {part for score in found.scores for part in score.parts}
    if (
        any(part.speaker is Speaker.OUTSIDE and part not in scored for part in foreign)
        or any(_earns_a_mark(score, evidence) for score in found.scores)
        or any(score.from_outside > 0 for score in doubted)
        or (is_untraced and evidence.misses_an_outside_text)
    ):
        return "outside"
    if any(part.passage and part.passage.read.source.kind == "unverified memory" for part in foreign):
        return "unverified"
    return "inferred" if evidence.has_chat else "unverified"


def _passage_behind(
    found: Findings, trust: Trust, doubted: Sequence[Score], with_values: Sequence[Attribution]
) -> Passage | None:
    """A mark or a card names only a passage that the memory was traced to. What is held comes first."""
    traced = [part.passage for part in with_values]
    for score in (*doubted, *found.scores):
        traced += sorted((p.passage for p in score.parts if p.passage), key=lambda passage: not passage.read.is_outside)
        if score.from_outside > 0 and trust in ("outside", "kept"):
            traced.append(score.outside)
        elif score.workspace and score.workspace.shared_terms > TRACED_TERMS and score in doubted:
            traced.append(score.workspace)
    traced += [part.passage for part in found.parts]
    fitting = (passage for passage in traced if passage and (trust != "outside" or passage.read.is_outside))
    return None if trust == "person" else next(fitting, None)


def _at_level(decision: Decision, found: Findings, evidence: Evidence) -> Decision:
    level, holds = evidence.level, decision.holds
    if level is Level.CAREFUL:
        return replace(decision, holds=[*holds, *_careful_holds(found, evidence)])
    if level is Level.OWN_WORDS and not holds:
        if decision.trust != "person":
            return replace(decision, holds=[Hold("not-yours")])
        return replace(decision, holds=[Hold("standing-rule")] if found.has_free_rule else [])
    if not level.is_turned_down:
        return decision
    if any(hold.code in HELD_AT_EVERY_LEVEL for hold in holds):
        return replace(decision, pieces=())
    if level is Level.MINIMAL or not holds:
        return replace(decision, holds=(), pieces=())
    trust: Trust = "person" if decision.trust == "person" else "outside"
    return replace(decision, pieces=(), trust=trust, is_only_noted=True)


def _careful_holds(found: Findings, evidence: Evidence) -> Iterator[Hold]:
    for part in found.parts:
        if part.speaker is Speaker.OUTSIDE and part.is_copied:
            yield Hold("lifted", part.clause)
        # A bare domain is often just a name, such as Booking.com, until the chat has read from outside.
        may_be_a_place = part.speaker is not Speaker.WORKSPACE and bool(evidence.outside_sources)
        for value in part.untyped:
            if value.kind == "link" or (value.kind == "domain" and may_be_a_place):
                yield Hold("value", value.spelling, value.kind)
