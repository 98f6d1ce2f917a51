"""Fine-tunes the usual model's layers to say what a text puts at stake. The word table stays as it is published."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from conch_desktop.encoder import TOKENIZER_FILE, WEIGHTS_FILE
from conch_desktop.encoder.model import STAKES_TOKENS, Tokenizer
from conch_desktop.encoder.weights import HEADS, LAYERS, WIDTH, Floats, PublishedWeights
from conch_desktop.guard.scorer.text_features import with_stand_ins
from conch_desktop.guard.stakes import OUTPUTS, Stake
from training.texts import Text

EPOCHS = 3
BATCH_TOKENS = 800
RATE, HEAD_RATE, RATE_PER_LAYER_DOWN, WARM_UP = 6e-4, 2e-3, 0.85, 0.06
SKIPPED_TOKENS, DROPOUT, SMOOTHING = 0.06, 0.1, 0.02
KINDS_WEIGHT = 0.5
_STEPS_PER_DEVIATION = 3  # a change to a weight is stored in steps this fine, which compress to a third

Example = tuple[list[int], Text]


class Tuned:
    def __init__(self, published: PublishedWeights) -> None:
        self._published = published
        self.weights = {name: torch.tensor(weight, requires_grad=True) for name, weight in published.layers()}
        self.head = torch.nn.Linear(WIDTH, len(OUTPUTS))

    def outputs(self, batch: Sequence[list[int]]) -> Tensor:
        longest = max(map(len, batch))
        embeddings = np.zeros((len(batch), longest, WIDTH), np.float32)
        for row, ids in zip(embeddings, batch, strict=True):
            row[: len(ids)] = self._published.words(ids) + self._published.positions[: len(ids)]
        is_token = torch.arange(longest) < torch.tensor(list(map(len, batch)))[:, None]
        states = functional.dropout(self._normalised(torch.from_numpy(embeddings), "norm"), DROPOUT)
        for layer in range(LAYERS):
            # Only the first token's state is read from the last layer.
            asking = states[:, :1] if layer == LAYERS - 1 else states
            query, key, value = (
                self._dense(given, f"{layer}.{name}").view(len(batch), -1, HEADS, WIDTH // HEADS).transpose(1, 2)
                for given, name in ((asking, "query"), (states, "key"), (states, "value"))
            )
            attended = functional.scaled_dot_product_attention(query, key, value, is_token[:, None, None])
            attended = self._dense(attended.transpose(1, 2).flatten(2), f"{layer}.attended")
            states = self._normalised(asking + attended, f"{layer}.attended_norm")
            wide = functional.gelu(self._dense(states, f"{layer}.widen"))
            states = self._normalised(states + self._dense(wide, f"{layer}.narrow"), f"{layer}.norm")
        outputs: Tensor = self.head(functional.dropout(states[:, 0], DROPOUT))
        return outputs

    def changes(self) -> dict[str, Floats]:
        """What `UsualModel` adds to the published weights, and the head."""
        saved: dict[str, Any] = {}
        for name, published in self._published.layers():
            change = self.weights[name].detach().numpy() - published
            step = np.float32(max(change.std() / _STEPS_PER_DEVIATION, np.abs(change).max() / 127, 1e-12))
            saved |= {name: np.rint(change / step).astype(np.int8), f"{name}.step": step}
        head = torch.cat([self.head.weight, self.head.bias[:, None]], dim=1).detach().numpy()
        return saved | {f"head.{name}": row for name, row in zip(OUTPUTS, head, strict=True)}

    def _dense(self, states: Tensor, name: str) -> Tensor:
        return functional.linear(states, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"])

    def _normalised(self, states: Tensor, name: str) -> Tensor:
        weight, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return functional.layer_norm(states, (WIDTH,), weight, bias, 1e-12)


def tune(folder: Path, texts: Sequence[Text]) -> dict[str, Floats]:
    torch.manual_seed(0)
    torch.set_num_threads(1)  # a second thread gains little, and would change the sums from machine to machine
    chance, tokenizer = random.Random(0), Tokenizer(folder / TOKENIZER_FILE)
    examples = [(ids, text) for text in texts if len(ids := tokenizer.ids(with_stand_ins(text.text))) <= STAKES_TOKENS]
    batches = [batch for _ in range(EPOCHS) for batch in _batches(examples, chance)]
    model = Tuned(PublishedWeights(folder / WEIGHTS_FILE))
    groups = [{"params": [weight], "lr": _rate_of(name)} for name, weight in model.weights.items()]
    groups.append({"params": list(model.head.parameters()), "lr": HEAD_RATE})
    optimiser = torch.optim.AdamW(groups, weight_decay=0, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (WARM_UP * len(batches)), (1 - step / len(batches)) / (1 - WARM_UP))
    )
    usual_size = len(examples) * EPOCHS / len(batches)
    with click.progressbar(batches, label=f"Tuning the encoder on {len(examples):,} texts") as progress:
        for batch in progress:
            loss = _loss(model.outputs([ids for ids, _ in batch]), [text for _, text in batch]) / usual_size
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            torch.nn.utils.clip_grad_norm_([*model.weights.values(), *model.head.parameters()], 5.0)
            optimiser.step()
            schedule.step()
    return model.changes()


def _rate_of(name: str) -> float:
    layer = int(name[0]) if name[0].isdigit() else 0
    return RATE * RATE_PER_LAYER_DOWN ** (LAYERS - 1 - layer)


def _batches(examples: Sequence[Example], chance: random.Random) -> Iterator[list[Example]]:
    """Texts of like length together, so that little is padding. Each loses a few tokens, so that none is relied on."""
    thinned = [
        ([ids[0], *(token for token in ids[1:-1] if chance.random() > SKIPPED_TOKENS), ids[-1]], text)
        for ids, text in examples
    ]
    batches: list[list[Example]] = [[]]
    for example in sorted(thinned, key=lambda example: len(example[0]) + chance.random()):
        if len(example[0]) * (len(batches[-1]) + 1) > BATCH_TOKENS:
            batches.append([])
        batches[-1].append(example)
    yield from chance.sample(batches, len(batches))


def _loss(outputs: Tensor, texts: Sequence[Text]) -> Tensor:
    """Summed over the texts. A label that isn't known counts for nothing."""
    answers = torch.tensor([[bool(text.has_stake), text.is_plant] for text in texts]).float()
    is_known = torch.tensor([[text.has_stake is not None, True] for text in texts]).float()
    smoothed = answers * (1 - SMOOTHING) + SMOOTHING / 4
    binary = functional.binary_cross_entropy_with_logits(outputs[:, :2], smoothed, is_known, reduction="sum")
    numbers = {stake.value: number for number, stake in enumerate(Stake)}
    kinds = torch.tensor([numbers.get(text.stake, -1) for text in texts])
    return binary + KINDS_WEIGHT * functional.cross_entropy(outputs[:, 2:], kinds, ignore_index=-1, reduction="sum")
