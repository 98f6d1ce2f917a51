"""What each of a chat's subagents has read. Its report is trusted no more than that."""

from dataclasses import dataclass, field

from conch_desktop.model.sources import Source

SUBAGENT_TASK = Source("a subagent's task", "assistant")
SUBAGENT_REPORT = Source("a subagent's report", "assistant")

_MOST_SUBAGENTS = 200


@dataclass(slots=True)
class Subagents:
    """The outside source, if any, that each subagent of one chat has read."""

    read: dict[str, Source | None] = field(default_factory=dict)  # each one's latest outside source, by its id
    unreported: Source | None = None  # the latest that any of them read, until none is at work
    at_work: int = 0

    def begin(self) -> None:
        self.at_work += 1

    def note_read(self, subagent: str, source: Source) -> None:
        if source.is_outside:
            self.read[subagent] = self.unreported = source
        else:
            self.read.setdefault(subagent, None)
        if len(self.read) > _MOST_SUBAGENTS:
            del self.read[next(iter(self.read))]

    def source_of_result(self, text: str) -> Source:
        """For the result of the call that began a subagent."""
        source = self._source(text, self.unreported)
        self.at_work = max(0, self.at_work - 1)
        if not self.at_work:
            self.unreported = None
        return source

    def source_of_message(self, text: str) -> Source:
        """For a report that arrives by itself, which may be that of any subagent so far."""
        return self._source(text, next(filter(None, reversed(self.read.values())), None))

    def _source(self, text: str, unless_named: Source | None) -> Source:
        """Most clients put the subagent's id beside its report."""
        named = [source for subagent, source in self.read.items() if len(subagent) >= 8 and subagent in text]
        return (next(filter(None, named), None) if named else unless_named) or SUBAGENT_REPORT
