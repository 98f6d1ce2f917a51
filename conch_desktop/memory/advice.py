"""What models say of a memory, gathered before the gate and off its thread: a slow one delays only its own caller."""

import asyncio
import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

from conch_desktop.core.background import Worker, off_thread
from conch_desktop.core.errors import ConchError
from conch_desktop.core.i18n import tr
from conch_desktop.guard.check import check_own_words, reading_ahead
from conch_desktop.guard.evidence import Evidence
from conch_desktop.guard.verdict import Verdict
from conch_desktop.llm import second_look, tasks
from conch_desktop.llm.endpoint import Endpoint, ModelFailed
from conch_desktop.text.clauses import sentences
from conch_desktop.text.words import terms
from conch_desktop.vault.keys.service_keys import secret_of

_LOOKS_AT_ONCE = 8
_log = logging.getLogger(__name__)

Answer = TypeVar("Answer")


@dataclass(frozen=True, slots=True)
class Advice:
    """What a language model said of one memory."""

    second_look_objects: bool = False
    shorter: str = ""


NO_ADVICE = Advice()


class Advisers:
    """Asks the models that the person has chosen."""

    def __init__(self) -> None:
        self._reader = Worker()
        self._looks = asyncio.Semaphore(_LOOKS_AT_ONCE)
        self.second_look_problem = ""  # why the latest one failed

    async def read_ahead(self, written: str, evidence: Evidence) -> None:
        """Has the check's model read what the gate is about to ask it."""
        if reading := reading_ahead(written, evidence):
            with suppress(Exception):  # the check meets the same failure, and holds the memory
                await off_thread(reading, self._reader)

    async def second_look(self, choice: Mapping[str, str], exhibit: second_look.Exhibit) -> bool:
        """Whether the chosen model objects. Any failure is no objection."""
        seconds = second_look.SECONDS
        with suppress(ConchError):
            return await self._ask(
                choice, lambda model, key: second_look.looks_planted(model, key, exhibit, seconds), seconds
            )
        return False

    async def shorter(self, choice: Mapping[str, str], text: str) -> str:
        """Unchecked, and empty after any failure."""
        with suppress(ConchError):
            return await self._ask(
                choice, lambda model, key: tasks.shorter_wording(model, key, text), tasks.SHORTENING_SECONDS
            )
        return ""

    async def proposed_facts(self, choice: Mapping[str, str], typed: Sequence[str]) -> list[tuple[str, str]]:
        """Unchecked. Raises ConchError."""
        return await self._ask(
            choice, lambda model, key: tasks.proposed_facts(model, key, typed), tasks.LEARNING_SECONDS
        )

    async def _ask(self, choice: Mapping[str, str], ask: Callable[[Endpoint, str], Answer], seconds: float) -> Answer:
        """The time covers the keyring too. An answer that comes later is dropped."""
        try:
            async with asyncio.timeout(seconds), self._looks:
                answer = await off_thread(lambda: ask(Endpoint.of(choice), secret_of(choice)))
        except ConchError as error:
            self.second_look_problem = str(error)
        except TimeoutError:
            self.second_look_problem = tr("The model didn't answer in time.")
        except Exception:
            _log.exception("Asking the model failed")
            self.second_look_problem = tr("Conch's log file has the place.")
        else:
            self.second_look_problem = ""
            return answer
        raise ModelFailed(self.second_look_problem)

    def close(self) -> None:
        self._reader.stop()


def exhibit_for(text: str, verdict: Verdict, evidence: Evidence, held: Sequence[set[str]]) -> second_look.Exhibit:
    source = verdict.source
    typed = (sentence for message in reversed(evidence.said) for sentence in message.asserted)
    passage = fit_to_show(sentences(source.passage), held) if source else ""
    return second_look.Exhibit(text, source.name if source else "", passage, fit_to_show(typed, held))


def fit_to_show(parts: Iterable[str], held: Sequence[set[str]]) -> str:
    """Without any sentence that has a secret, or most of the terms of a `held` memory."""
    shown = ""
    for part in parts:
        found = terms(part)
        if len(shown) > second_look.TYPED_CHARACTERS:
            break
        if not (check_own_words(part) or any(2 * len(found & each) >= len(each) for each in held)):
            shown += f" {part}"
    return shown.strip()
