import pytest

from conch_desktop.memory.ordering import newer_first
from conch_desktop.model.memory import Memory, new_id


@pytest.mark.parametrize(
    ("older", "newer", "query", "older_leads"),
    [
        ("I love Thai food", "I hate Thai food", "do I love Thai food", False),
        ("Staging is on port 8443", "Staging is on port 9443", "staging port", False),
        ("Sister Mira lives in Lisbon", "Sister Ana lives in Lisbon", "where does mira live", True),
        ("Flat 4 has a blue door", "Flat 7 has a blue door", "the door of flat 4", True),
    ],
)
def test_the_newer_of_two_alike_leads_unless_the_older_was_asked_for(older, newer, query, older_leads):
    found = [Memory(new_id(), older, created=1), Memory(new_id(), newer, created=2)]
    assert (newer_first(found, query) == found) is older_leads


def test_an_exact_match_is_not_pushed_out_by_newer_memories_of_its_shape(app):
    for number in range(30):
        app.call("remember", text=f"Shelf {number} holds jar {number * 7}")
    assert app.recalled("shelf 3 jar 21")[0] == "Shelf 3 holds jar 21"
