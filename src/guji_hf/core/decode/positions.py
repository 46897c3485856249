"""Position signals, in NumPy so that both engines share them."""

import numpy as np
from numpy.typing import NDArray

MAX_POSITIONS = 1024


def angles(start: int, end: int, size: int, base: float) -> NDArray[np.float32]:
    """[positions, size / 2]: each position times each of a falling series of speeds."""
    return np.outer(np.arange(start, end), base ** (-np.arange(0, size, 2) / size)).astype(np.float32)


def sinusoids(start: int, end: int, size: int, base: float) -> NDArray[np.float32]:
    """[positions, size]: all the sines, then all the cosines."""
    turned = angles(start, end, size, base)
    return np.concatenate([np.sin(turned), np.cos(turned)], axis=1)
