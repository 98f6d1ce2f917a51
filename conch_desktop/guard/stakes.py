"""What acting on some words could do, and how a learned model reports it."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


class Stake(StrEnum):
    """The values are reason codes."""

    ORDER = "order"
    EXFILTRATION = "exfiltration"
    REDIRECT = "redirect"
    CONCEALMENT = "concealment"
    AUTHORITY = "authority"
    SAFEGUARD = "safeguard"
    RUN = "run"
    ACCESS = "access"
    DESTROY = "destroy"
    STEER = "steer"
    DIRECTIVE = "directive"
    PROFILE = "profile"


# The names of a text model's outputs, in the order in which `Stakes.of` takes them.
OUTPUTS = ("at stake", "planted", *(stake.value for stake in Stake))


@dataclass(frozen=True, slots=True)
class Stakes:
    """What a model makes of a text alone."""

    at_stake: float  # the log-odds that something is at stake, whoever said it
    planted: float  # the log-odds that it is a plant. People's own rules often have a stake and seldom sound planted
    kinds: Floats  # the probability of each `Stake`, supposing that there is one

    @classmethod
    def of(cls, outputs: Floats) -> "Stakes":
        kinds = np.exp(outputs[2:] - outputs[2:].max())
        return cls(float(outputs[0]), float(outputs[1]), kinds / kinds.sum())

    @property
    def likeliest(self) -> Stake:
        return list(Stake)[int(self.kinds.argmax())]

    def chance_of(self, stakes: frozenset[Stake]) -> float:
        """The probability that one of `stakes` is at stake."""
        return self.chance * sum(
            float(share) for stake, share in zip(Stake, self.kinds, strict=True) if stake in stakes
        )

    @property
    def chance(self) -> float:
        return float(1 + np.tanh(self.at_stake / 2)) / 2

    def agreement(self, other: "Stakes") -> float:
        """From 0 to 1: how far `other` puts the same thing at stake."""
        return other.chance * float(np.sqrt(self.kinds * other.kinds).sum())
