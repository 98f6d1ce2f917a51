"""The few plain functions that a window needs to show memories. They run on the caller's thread, and change nothing."""

from conch_desktop.assistants.registry import title_of
from conch_desktop.bridge.launcher import is_in_a_passing_place
from conch_desktop.text.forms import stored_form
from conch_desktop.text.hidden import reveal

__all__ = ["is_in_a_passing_place", "reveal", "stored_form", "title_of"]
