"""Fits the small network that weighs a candidate's signs. It takes the `train` extra."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from conch_desktop.search.relevance import Signs

_HIDDEN, _STEPS, _RATE, _DECAY, _JUDGING = 12, 200, 0.04, 2e-3, 0.3


def fit_relevance(searches: Sequence[tuple[Signs, Sequence[bool]]]) -> dict[str, Any]:
    """Each search has its candidates' signs, and which of them are wanted. It chooses among them, and "none"."""
    torch.manual_seed(0)
    torch.set_num_threads(1)
    searches = [(signs, wanted) for signs, wanted in searches if wanted]
    names, most = list(searches[0][0]), max(len(wanted) for _, wanted in searches)
    rows = np.zeros((len(searches), most, len(names)), np.float32)
    is_there, answers = np.zeros((len(searches), most + 1), bool), torch.zeros(len(searches), most + 1)
    for number, (signs, wanted) in enumerate(searches):
        rows[number, : len(wanted)] = np.stack([signs[name] for name in names], axis=1)
        is_there[number, : len(wanted)] = is_there[number, -1] = True
        answers[number, : len(wanted)], answers[number, -1] = torch.tensor(wanted), not any(wanted)
    mean, spread = rows[is_there[:, :-1]].mean(axis=0), rows[is_there[:, :-1]].std(axis=0) + 1e-3
    given, is_padding = torch.tensor((rows - mean) / spread), torch.tensor(~is_there)
    direct, hidden = torch.nn.Linear(len(names), 1), torch.nn.Linear(len(names), _HIDDEN)
    output = torch.nn.Linear(_HIDDEN, 1, bias=False)
    groups: list[dict[str, Any]] = [
        {"params": direct.parameters()},
        {"params": [*hidden.parameters(), output.weight], "weight_decay": _DECAY},
    ]
    optimiser = torch.optim.Adam(groups, lr=_RATE)
    for _ in range(_STEPS):
        log_odds = (direct(given) + output(torch.tanh(hidden(given))))[..., 0]
        chances = functional.pad(log_odds, (0, 1)).masked_fill(is_padding, -1e4)
        optimiser.zero_grad()
        choosing = functional.cross_entropy(chances, answers / answers.sum(dim=1, keepdim=True))
        # Judging each by itself too keeps the best of a poor few from looking good.
        judging = functional.binary_cross_entropy_with_logits(chances[:, :-1], answers[:, :-1], reduction="sum")
        torch.autograd.backward(choosing + _JUDGING * judging / len(searches))
        optimiser.step()
    # The first column is the direct path. The scaling of the signs is folded in.
    weights = torch.cat([direct.weight, hidden.weight]).detach().numpy() / spread
    biases = torch.cat([direct.bias, hidden.bias]).detach().numpy() - weights @ mean
    return dict(zip(names, weights.T, strict=True)) | {"bias": biases, "output": output.weight.detach().numpy()[0]}
