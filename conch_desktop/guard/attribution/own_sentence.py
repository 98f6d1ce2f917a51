"""The person's own sentence behind a memory that an assistant put in other words."""

from collections.abc import Sequence

from conch_desktop.core.patterns import Pattern
from conch_desktop.guard.attribution.said import Said
from conch_desktop.text.clauses import clauses, sentences
from conch_desktop.text.likeness import has_a_limit
from conch_desktop.text.words import terms

_LONGEST = 300
_RECENT_MESSAGES = 20
_MORE_OF_THEIRS = 2  # the terms that their sentence may have besides, and still be merely the same
_JOINING_WORD = Pattern(r"^(?:(?:and|so|but|also|oh|ok)\b\W*)+", ignore_case=True)
_THIS_PROJECT = Pattern(
    r"""\b(?: this\ (?:repo|repository|project|codebase|code\ base|monorepo|crate)
            | diese[smr]?\ (?:repo|repository|projekts?|codebasis) | est[ea]\ (?:repo|repositorio|proyecto|projeto)
            | ce\ (?:d[ée]p[ôo]t|repo|projet) | questo\ (?:repo|repository|progetto)
            | nes[st]e\ (?:repo\w*|projeto) | dit\ project | deze\ repo\w* | tym\ (?:repo\w*|projekcie)
            | эт(?:от|ом|ого)\ (?:репозитори\w+|проект\w*) )\b
       | この(?:リポジトリ|プロジェクト) | (?:这个?|這個?|本)(?:仓库|倉庫|项目|專案)
       | \b이\ (?:저장소|레포|프로젝트)""",
    ignore_case=True,
)


def own_sentence(text: str, said: Sequence[Said]) -> str:
    """Empty unless an assistant reworded it. It runs from the first clause that is about it to the last."""
    wanted, (sentence, message) = terms(text), _sentence_behind(text, said)
    if message is None:
        return ""
    typed = [each for each in sentences(message.text) if terms(each) <= message.claim.stems | terms(sentence)]
    about_it = [
        part
        for each in typed
        if wanted & terms(each) - terms(sentence) or terms(each) == terms(sentence)
        for part in clauses(each)
        if wanted & terms(part) or has_a_limit(part)
    ]
    if not about_it:
        return ""
    span = message.text[message.text.index(about_it[0]) : message.text.rindex(about_it[-1]) + len(about_it[-1])]
    own, theirs = _JOINING_WORD.sub("", span).rstrip(",;"), terms(span)
    is_the_same = wanted <= theirs and len(theirs - wanted) <= _MORE_OF_THEIRS and has_a_limit(own) == has_a_limit(text)
    # It mustn't take in a quotation that lies between, or leave out something that they did say.
    is_whole = all(any(each in whole for whole in typed) for each in sentences(span))
    is_whole = is_whole and wanted & message.all_terms <= theirs
    return own if is_whole and not is_the_same and len(own) <= _LONGEST else ""


def is_about_this_project(text: str, said: Sequence[Said]) -> bool:
    """Whether it, or the sentence that the person said it in, speaks of "this repo" or the like."""
    return any(map(_THIS_PROJECT.search, (text, _sentence_behind(text, said)[0])))


def _sentence_behind(text: str, said: Sequence[Said]) -> tuple[str, Said | None]:
    """The latest of those with most of its terms, and its message. Nothing, if none has more than half."""
    wanted = terms(text)
    messages = (message for message in reversed(said[-_RECENT_MESSAGES:]) if not message.may_be_pasted)
    found = ((each, message) for message in messages if wanted & message.all_terms for each in message.asserted)
    best, message = max(found, key=lambda pair: len(wanted & terms(pair[0])), default=("", None))
    return (best, message) if 2 * len(wanted & terms(best)) > len(wanted) else ("", None)
