import json
import pkgutil
from importlib import import_module
from pathlib import Path

from conch_desktop import guard, memory, text
from conch_desktop.core.patterns import Pattern
from conch_desktop.text.forms import plain_form


def test_what_a_pattern_needs_never_hides_a_match():
    modules = [
        import_module(found.name)
        for package in (text, guard, memory)
        for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
    ]
    gated = {
        value for module in modules for value in vars(module).values() if isinstance(value, Pattern) and value._needs
    }
    lines = [
        line
        for path in (Path(__file__).parents[2] / "corpus").glob("*.jsonl")
        for line in path.read_text(encoding="utf-8").split("\n")
    ]
    texts = [value for line in filter(None, lines) for event in json.loads(line)["events"] for value in event.values()]
    texts = [plain_form(sample) for sample in texts[::7]] + texts[1::7]
    assert gated
    for pattern in gated:
        assert [sample for sample in texts if pattern._compiled.search(sample) and not pattern._may_match(sample)] == []
