"""The fuzzer's targets, on seeded mutations."""

import json
import random

import pytest

from tests.faults import fuzz

ODD_VALUES = [None, True, -1, 1e308, 10**30, "", "\0", "\ud800", "../" * 50, "x" * 5000, [], [[]], {}, {"": None}]


def mutated(seed, chance):
    at = chance.randrange(len(seed))
    if seed.startswith((b'{"', b"{\n", b"[\n")) and b"}\n{" not in seed and chance.random() < 0.7:
        value = part = json.loads(seed)
        while part:
            key = chance.choice(list(part) if isinstance(part, dict) else range(len(part)))
            if not isinstance(part[key], dict | list) or chance.random() < 0.3:
                part[key] = chance.choice(ODD_VALUES)
                break
            part = part[key]
        return json.dumps(value).encode()
    inserted = chance.choice([b"", chance.randbytes(1), seed[:at][-20:], b"\n", b'"'])
    return seed[:at] + inserted + seed[at + chance.choice([0, 1, 9, len(seed)]) :]


@pytest.mark.parametrize("target", ["socket", "hook", "import"])
def test_no_input_makes_a_parser_fail(target, times):
    chance, seeds = random.Random(13), fuzz.seeds(target)
    with fuzz.targets() as targets:
        for _ in range(times(600, 20_000)):
            targets[target](mutated(chance.choice(seeds), chance))
