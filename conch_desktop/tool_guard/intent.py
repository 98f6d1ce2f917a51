"""What a tool call would do, as far as can be told with no store and no key."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from conch_desktop.memory_files.places import Places, real_path
from conch_desktop.tool_guard.calls import Tool, command_of, folder_of
from conch_desktop.tool_guard.file_calls import Target, targets_of
from conch_desktop.tool_guard.shell.effects import Effects, effects_of


@dataclass(frozen=True, slots=True)
class Intent:
    """A call's command, if it has one, and the files that it would edit."""

    tool: Tool
    command: str
    effects: Effects
    targets: Sequence[Target]
    folder: str

    @classmethod
    def of(cls, tool: Tool, folder: str) -> "Intent":
        typed_in = tool.arguments.text("chars", "input") if tool.role == "more output" else ""
        command = command_of(tool.arguments) if tool.role == "shell" else typed_in
        effects = effects_of(command, folder_of(tool.arguments, folder)) if command else Effects(folder=folder)
        return cls(tool, command, effects, targets_of(tool, effects.folder), effects.folder)

    def memory_files_edited(self, places: Places, root: str) -> list[Target]:
        return [target for target in self.targets if places.holds(target.given, root)]

    def memory_files_written_by_command(self, places: Places, root: str) -> list[str]:
        """Giving a memory file another name, in its own folder or project, adds no words to any."""

        def only_renames(path: Path) -> bool:
            source = real_path(self.effects.copied_from[path])
            is_near = source.parent == real_path(path.parent) or (
                source.parent == Path(root) and places.is_projects_own(real_path(path), root)
            )
            return is_near and places.holds(source, root)

        written = (path for path in dict.fromkeys(self.effects.writes) if places.holds(path, root))
        return [str(real_path(path)) for path in written if not only_renames(path)]
