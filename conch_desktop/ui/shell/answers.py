"""What each button means for the memory that it is pressed on."""

from collections.abc import Callable

from conch_desktop.model.actions import Action, Answer
from conch_desktop.model.memory import Memory

Answering = Callable[[Memory], Answer]


def always(answer: Answer) -> Answering:
    return lambda _: answer


claim, decline, forget = always(Answer(Action.CLAIM)), always(Answer(Action.DECLINE)), always(Answer(Action.FORGET))
pin, unpin, erase = always(Answer(Action.PIN)), always(Answer(Action.UNPIN)), always(Answer(Action.ERASE))
mark_private, mark_not_private = always(Answer(Action.MARK_PRIVATE)), always(Answer(Action.MARK_NOT_PRIVATE))
refuse_to_forget, restore = always(Answer(Action.REFUSE_TO_FORGET)), always(Answer(Action.RESTORE))
undo_cleanup, undo_import = always(Answer(Action.UNDO_CLEANUP)), always(Answer(Action.UNDO_IMPORT))


def keep(shown: Memory) -> Answer:
    """The card says Remember anyway exactly when the memory was refused."""
    if shown.held_write:
        return Answer(Action.LET_WRITE)
    return Answer(Action.KEEP_ANYWAY if shown.is_refused else Action.KEEP)


def undo(shown: Memory) -> Answer:
    """Takes back whatever left the memory as `shown`: a save, an edit, Forget or Don't."""
    return Answer(Action.RESTORE if shown.is_removed else Action.UNDO)


def unlearn(shown: Memory) -> Answer:
    """As if its chat had never saved it."""
    return Answer(Action.FORGET, brings_back=True) if shown.is_usable else Answer(Action.DECLINE)


def keep_until(until: float) -> Answering:
    return always(Answer(Action.KEEP_UNTIL, until=until))


def move_to(project_of: Callable[[Memory], str]) -> Answering:
    return lambda shown: Answer(Action.MOVE, project=project_of(shown))
