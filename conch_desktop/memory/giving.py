"""What a chat is given: its profile, what bears on a prompt, and what it recalls. Held words are never among them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import islice

from conch_desktop.core.patterns import Pattern
from conch_desktop.guard.names import safe_name
from conch_desktop.guard.traits import Role
from conch_desktop.memory import block, profile, recalling
from conch_desktop.memory.callers import Caller, admit
from conch_desktop.memory.chats import Chats
from conch_desktop.memory.ordering import newer_first, without_repeats
from conch_desktop.memory.projects import Projects
from conch_desktop.memory.reach import Reach
from conch_desktop.memory.recalling import Search
from conch_desktop.model.memory import Memory
from conch_desktop.search.finder import Finder
from conch_desktop.search.matches import answering, bearing
from conch_desktop.search.queries import read_query
from conch_desktop.search.relevance import Purpose
from conch_desktop.store.store import Store
from conch_desktop.text.words import words

OFF_THE_RECORD = "This chat is off the record, so nothing more is saved from it. Don't call remember."
_MAY_BEAR = "These may bear on this prompt. Pass over any that don't, without mentioning them."
# One MCP server may serve many conversations, so after this long a recall counts as a new one's first.
NEW_CHAT_SECONDS = 10 * 60
_ANY_SIZE = 10**9
_PROMPT_MEMORIES, _PROMPT_CHARACTERS, _PROMPT_CANDIDATES = 4, 2200, 20
_CLOSE_MEMORIES, _CLOSE_SHARE = 3, 0.2
_PASTED, _PASTED_FACTS = 20, 60
_MOST_NOTES = 500  # of a project's, the newest so many are considered for its profile
_FRAME = 850  # the most that a block's headings and Conch's own lines take


@dataclass(frozen=True, slots=True)
class Given:
    """Memories, and the block that a model is to see them in."""

    memories: list[Memory] = field(default_factory=list)
    block: str = ""
    cursor: str = ""  # where a list goes on, if it does


class Giving:
    """Each method for a caller notes what it shows, and raises a ConchError if the caller isn't let in."""

    def __init__(
        self, store: Store, finder: Finder, chats: Chats, projects: Projects, clock: Callable[[], float]
    ) -> None:
        self._store, self._finder, self._chats, self._projects, self._clock = store, finder, chats, projects, clock

    async def recall(self, search: Search, caller: Caller, *, page: int = 0) -> Given:
        """`page` is the length of a list, where that isn't the search's limit."""
        admit(caller, self._store, "read")
        reach, query = self._reach_for(search.query, caller)
        asked = read_query(query, date.fromtimestamp(self._clock()))
        room = self._room(block.BLOCK_CHARACTERS - _FRAME, _ANY_SIZE)
        if asked.subject:
            found = await recalling.found(reach, search, asked)
            current = [memory for memory in found if self._store.catalog.usable(memory.id) is memory]
            ordered = newer_first(without_repeats(current[: search.limit + 2]), query)
            return self._give(ordered[: search.limit], reach)
        limit = page or search.limit
        its_own = replace(reach, only_the_named=True) if reach.named else reach
        listed = recalling.listed(self._store.catalog, its_own, search, asked, limit + 1)
        shown = listed[: room.count_fitting(listed[:limit])]
        cursor = recalling.cursor_after(shown[-1]) if len(listed) > len(shown) else ""
        notes = [f'There are older ones. Call recall again with cursor "{cursor}".'] if cursor else []
        if not (cursor or reach.is_given_private_unasked) and reach.sees == "everything" and shown:
            notes.append("In a project, private memories aren't listed. A recall that asks about one finds it.")
        return replace(self._give(shown, reach, notes=notes), cursor=cursor)

    def profile_with_a_recall(self, caller: Caller, recalled: Sequence[Memory], *, is_asked_for: bool) -> str:
        """For a chat that no hook gives it to. Empty if it has it already."""
        state = self._chats.get(caller.chat or "").state
        is_due = is_asked_for or not 0 <= self._clock() - state.recalled_at < NEW_CHAT_SECONDS
        state.recalled_at = self._clock()
        if caller.by_subagent or state.given_preferences is not None or not is_due:
            return ""
        reach = self._reach_for("", caller)[0]
        chosen = self._profile(reach, _ANY_SIZE)
        new, notes = [memory for memory in chosen if memory not in recalled], self._count_of_the_rest(reach, chosen)
        preferences = self._preferences(reach)
        return self._give(new, reach, preferences, notes).block if new or preferences else ""

    def close_to(self, text: str, but_for: str, caller: Caller, *, only_its_project: bool = False) -> Given:
        """The memories that new words may correct."""
        reach = self._reach_for("", caller)[0]
        projects = reach.projects - {""} if only_its_project else reach.projects
        matches = self._finder.matches(text, projects, Purpose.QUERY, _PROMPT_CANDIDATES)
        others = (match for match in matches if match.memory.id != but_for and match.memory.kind != "handover")
        close = reach.searched_for(match for match in others if match.answers or match.share_of_words >= _CLOSE_SHARE)
        return self._give([match.memory for match in close[:_CLOSE_MEMORIES]], reach)

    def context(self, query: str, caller: Caller) -> str:
        """The profile, and what bears on `query`."""
        admit(caller, self._store, "read")
        reach = self._reach_for(query, caller)[0]
        chosen = self._opening(query, reach, _ANY_SIZE)
        return self._give(chosen, reach, self._preferences(reach), self._count_of_the_rest(reach, chosen)).block

    def preview(self, project: str) -> str:
        """The block that a new chat in `project` is given. Nobody counts as having been shown it."""
        if self._store.projects.get(project).is_off:
            return ""
        reach = self._reach_for("", Caller(project=project))[0]
        chosen = self._profile(reach, _ANY_SIZE)
        return self._render(chosen, reach, self._preferences(reach), self._count_of_the_rest(reach, chosen))

    def for_pasting(self, query: str, *, with_private: bool) -> Given:
        """The profile and what answers `query`, for an assistant that can't call Conch. Nothing is noted as shown.

        Such a chat can't ask for more, so with no query it gets the newest facts about the person too.
        """
        reach, query = self._reach_for(query, Caller())
        reach = replace(reach, sees="everything" if with_private else "nothing-private")
        if query.strip():
            matches = reach.searched_for(self._finder.matches(query, reach.projects, Purpose.QUERY, _PASTED))
            wanted: Iterable[Memory] = (match.memory for match in answering(matches))
        elif reach.named:
            wanted = reach.unasked(each for key in reach.named for each in [*self._store.catalog.usable_in(key)][::-1])
        else:
            wanted = reach.unasked(each for each in self._store.catalog.newest_usable("") if each.trust != "outside")
        most = _PASTED if query.strip() else _PASTED_FACTS
        found = self._room(block.BLOCK_CHARACTERS - _FRAME, _ANY_SIZE).take(islice(wanted, most))
        chosen = self._profile(replace(reach, named={}), _ANY_SIZE)
        chosen += newer_first([memory for memory in found if memory not in chosen], query)
        return Given(chosen, self._render(chosen, reach, self._preferences(reach), ()))

    def for_a_hook(self, prompt: str, caller: Caller, most_bytes: int) -> tuple[str, Callable[[], None]]:
        """The profile once, and after that only what bears on a prompt and hasn't been given.

        With it comes what to call once the block has reached the chat.
        """
        chat, reach = self._chats.get(caller.chat or ""), self._reach_for(prompt, caller)[0]
        preferences, notes = self._preferences(reach), list[str]()
        if chat.state.given_preferences is None:
            chosen = self._opening(prompt, reach, most_bytes)
            notes += self._count_of_the_rest(reach, chosen)
        else:
            room = self._room(_PROMPT_CHARACTERS, most_bytes - _FRAME)
            pinned = (m for m in reach.unasked(self._store.catalog.pinned()) if m.project not in reach.named)
            wanted = [
                *(memory for memory in pinned if memory.updated > chat.state.opened_at),
                *self._bearing_on(prompt, reach),
            ]
            chosen = room.take({memory.id: memory for memory in wanted if not chat.was_given(memory)}.values())
            notes += [_MAY_BEAR] if any(not memory.pinned for memory in chosen) else []
        is_off_the_record, now = chat.state.is_off_the_record, self._clock()
        notes += [OFF_THE_RECORD] if is_off_the_record and not chat.state.knows_it_is_off_the_record else []
        if new := [memory for memory in chosen if not chat.was_given(memory)]:
            admit(caller, self._store, "read")

        def note_given() -> None:
            given_to = self._chats.get(caller.chat or "")
            if given_to.state.given_preferences is None:
                given_to.state.opened_at = now
            given_to.state.given_preferences, given_to.state.knows_it_is_off_the_record = preferences, is_off_the_record
            for memory in new:
                given_to.note_given(memory)

        changed = {} if preferences == chat.state.given_preferences else preferences
        return self._give(new, reach, changed, notes, is_given=False).block, note_given

    def _reach_for(self, query: str, caller: Caller) -> tuple[Reach, str]:
        """With the query, but for the names of any projects in it: their own notes don't repeat those."""
        sees = self._store.assistants.permissions(caller.client).sees
        named = self._projects.named_in(query, caller.project) if query and sees != "project" else {}
        for name in named.values():
            spelled = r"[\W_]*".join(words(name))
            query = Pattern(rf"\b(?:project\ )?{spelled}(?:'s|\ project|\ repo\w*)?\b", ignore_case=True).sub(
                " ", query
            )
        titles = {key: safe_name(self._projects.get(key).title) for key in named}
        return Reach(caller, sees, self._finder, titles), query

    def _opening(self, prompt: str, reach: Reach, most_bytes: int) -> list[Memory]:
        bearing_on = self._room(_PROMPT_CHARACTERS, most_bytes // 3).take(self._bearing_on(prompt, reach))
        used = sum(len(block.line_of(memory, True).encode()) + 1 for memory in bearing_on)
        chosen = self._profile(replace(reach, named={}), most_bytes - used)
        return [*chosen, *(memory for memory in bearing_on if memory not in chosen)]

    def _profile(self, reach: Reach, most_bytes: int) -> list[Memory]:
        catalog, project = self._store.catalog, reach.caller.project
        room = self._room(self._store.settings.now.profile_characters - _FRAME // 2, most_bytes - _FRAME)
        handovers = sorted(reach.unasked(catalog.of_kind("handover")), key=profile.age)
        notes = list(catalog.usable_in(project))[-_MOST_NOTES:] if project else []
        standing = self._finder.standing(reach.projects)
        own_rules = (memory for memory in standing if memory.project)
        chosen = profile.choose(
            list(reach.unasked(catalog.pinned())),
            handovers[-1:],
            list(reach.unasked(memory for memory in standing if not memory.project)),
            list({m.id: m for m in reach.unasked((*own_rules, *notes)) if m.kind != "handover"}.values()),
            room,
        )
        return newer_first(without_repeats(chosen))

    def _bearing_on(self, prompt: str, reach: Reach) -> list[Memory]:
        if not prompt:
            return []
        query = self._reach_for(prompt, reach.caller)[1] if reach.named else prompt
        matches = reach.searched_for(
            bearing(self._finder.matches(query, reach.projects, Purpose.PROMPT, _PROMPT_CANDIDATES))
        )
        return newer_first(without_repeats([match.memory for match in matches[:_PROMPT_MEMORIES]]), query)

    def _preferences(self, reach: Reach) -> dict[str, str]:
        return {} if reach.sees == "project" else self._store.preferences.current(reach.caller.project)

    def _count_of_the_rest(self, reach: Reach, chosen: Sequence[Memory]) -> list[str]:
        projects = replace(reach, named={}).projects
        rest = sum(len(self._store.catalog.usable_in(each)) for each in projects) - sum(
            m.project in projects for m in chosen
        )
        return [f"{rest:,} more can be found with recall."] if rest else []

    def _room(self, characters: int, size: int) -> profile.Room:
        return profile.Room(characters, size, self._finder.role_of)

    def _render(
        self, memories: Sequence[Memory], reach: Reach, preferences: Mapping[str, str] | None, notes: Sequence[str]
    ) -> str:
        standing = {memory.id for memory in memories if self._finder.role_of(memory) is not Role.FACT}
        return block.render(
            memories, standing=standing, preferences=preferences, other_projects=reach.named, notes=notes
        )

    def _give(
        self,
        memories: list[Memory],
        reach: Reach,
        preferences: Mapping[str, str] | None = None,
        notes: Sequence[str] = (),
        *,
        is_given: bool = True,
    ) -> Given:
        caller = reach.caller
        self._store.access_log.note((memory.id for memory in memories), caller.client, self._clock())
        if caller.chat:
            chat = self._chats.get(caller.chat)
            chat.note_shown(memories)
            for memory in memories if is_given and not caller.by_subagent else ():
                chat.note_given(memory)
        return Given(memories, self._render(memories, reach, preferences, notes))
