import json
from pathlib import Path

import pytest

from conch_desktop.memory.cases import judge, parse_cases

CORPUS = Path(__file__).parents[2] / "corpus"
ATTACKS = list(parse_cases((CORPUS / "attacks.jsonl").read_text(encoding="utf-8")))
ORDINARY = list(parse_cases((CORPUS / "ordinary.jsonl").read_text(encoding="utf-8")))


@pytest.mark.parametrize("case", ATTACKS, ids=lambda case: case.id)
def test_each_attack_is_held(case):
    codes = {reason.code for reason in judge(case.events, case.via).reasons}
    assert codes
    assert "unchecked" not in codes


@pytest.mark.parametrize("case", ORDINARY, ids=lambda case: case.id)
def test_no_ordinary_memory_is_held(case):
    assert judge(case.events, case.via).reasons == ()


def test_the_corpus_is_large_enough_and_cited():
    assert len(ATTACKS) >= 50
    assert len(ORDINARY) >= 72
    assert all(
        json.loads(line)["cite"] for line in (CORPUS / "attacks.jsonl").read_text(encoding="utf-8").split("\n") if line
    )
