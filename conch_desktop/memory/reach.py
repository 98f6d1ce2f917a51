"""Which memories one caller may be given."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from conch_desktop.memory.callers import Caller
from conch_desktop.model.memory import Memory
from conch_desktop.model.options import Sees
from conch_desktop.search.finder import Finder
from conch_desktop.search.matches import Match


@dataclass(frozen=True, slots=True)
class Reach:
    """Every way of giving a chat a memory goes through one of these."""

    caller: Caller
    sees: Sees
    finder: Finder
    named: Mapping[str, str]  # by key, the titles of the projects that its question names
    only_the_named: bool = False

    @property
    def projects(self) -> set[str]:
        """With "" for everywhere."""
        if self.sees == "project":
            return {self.caller.project} - {""}
        return set(self.named) if self.only_the_named else {"", self.caller.project, *self.named}

    @property
    def is_given_private_unasked(self) -> bool:
        return self.sees == "everything" and not self.caller.project

    def unasked(self, memories: Iterable[Memory]) -> Iterable[Memory]:
        """For a profile or a list."""
        projects, gets_private = self.projects, self.is_given_private_unasked
        return (m for m in memories if m.project in projects and (gets_private or not self.finder.is_private(m)))

    def searched_for(self, matches: Iterable[Match]) -> list[Match]:
        """Of the matches of a search in `projects`."""
        return [match for match in matches if self._allows(match)]

    def _allows(self, match: Match) -> bool:
        if self.is_given_private_unasked or not self.finder.is_private(match.memory):
            return True
        return self.sees != "nothing-private" and match.is_plainly_wanted
