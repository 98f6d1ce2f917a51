"""What the judge asks of the model. `conch_desktop.encoder` provides it."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from conch_desktop.guard.stakes import Floats, Stakes


@dataclass(frozen=True, slots=True)
class Meaning:
    """A text's vectors: one for the whole, and one for each word."""

    whole: Floats  # of unit length
    words: NDArray[np.float16]  # a row of unit length for each content word, in its context


class Encoder(Protocol):
    """Any thread may call these. Each remembers its latest answers."""

    def stakes(self, text: str) -> Stakes:
        """From the tuned layers."""

    def meaning(self, text: str) -> Meaning:
        """From the layers as they were published."""

    def sketch(self, text: str) -> Floats:
        """A rough unit vector from the word table alone, which costs next to nothing."""
