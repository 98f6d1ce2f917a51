"""Fits the map from a prompt's vector to those of the memories that it needs. It takes the `train` extra."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from training.people import Embed, Line, people_in

_STEPS, _BATCHES = 160, 4
_TURN_RATE, _OTHER_RATE = 0.004, 0.08
_TURN_PENALTY, _OTHER_PENALTY = 0.002, 0.001


def fit_associations(lines: Sequence[Line], embed: Embed) -> dict[str, Any]:
    """For each prompt or query it chooses among its person's memories, and "none of them"."""
    torch.set_num_threads(1)
    mean = np.mean([embed(line.text) for line in lines], axis=0)
    people = [_tensors(own, embed, mean) for own in people_in(lines)]
    turn = torch.zeros(len(mean), len(mean), requires_grad=True)
    needed, needs = (torch.zeros(len(mean), requires_grad=True) for _ in range(2))
    scale, nothing = (torch.tensor(start, requires_grad=True) for start in (15.0, 4.0))
    groups = [{"params": [turn], "lr": _TURN_RATE}, {"params": [needed, needs, scale, nothing], "lr": _OTHER_RATE}]
    optimiser = torch.optim.Adam(groups)
    for step in range(_STEPS):
        losses = []
        for asked, memories, answers in people[step % _BATCHES :: _BATCHES]:
            directions = scale * functional.normalize(asked + asked @ turn) + needed
            log_odds = directions @ memories.T + (asked @ needs)[:, None] - nothing
            losses.append(functional.cross_entropy(functional.pad(log_odds, (0, 1)), answers))
        penalty = _TURN_PENALTY * turn.square().sum() + _OTHER_PENALTY * (needed.square() + needs.square()).sum()
        optimiser.zero_grad()
        torch.autograd.backward(torch.stack(losses).mean() + penalty)
        optimiser.step()
    learned = {"turn": turn, "scale": scale, "often needed": needed, "often needs": needs, "needs nothing": nothing}
    return {"mean": mean} | {name: each.detach().numpy().astype(np.float16) for name, each in learned.items()}


def _tensors(own: Sequence[Line], embed: Embed, mean: Any) -> tuple[Tensor, Tensor, Tensor]:
    memories, asked = ([line for line in own if (line.sort == "memory") is wanted] for wanted in (True, False))
    answers = torch.tensor([[*(each.id in line.needs for each in memories), not line.needs] for line in asked]).float()
    vectors = [torch.tensor(np.stack([embed(line.text) - mean for line in lines])) for lines in (asked, memories)]
    return vectors[0], vectors[1], answers / answers.sum(dim=1, keepdim=True)
