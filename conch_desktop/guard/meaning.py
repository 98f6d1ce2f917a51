"""What the search model makes of a text."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class Meaning:
    whole: Floats  # of unit length
    words: NDArray[np.float16]  # a row of unit length for each content word, in its context


Understand = Callable[[str], Meaning]
