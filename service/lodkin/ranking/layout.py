"""A place in the plane for each dataset, near its kin."""

import numpy as np

_ROUNDS = 300
_KIN = 10
_STRANGERS = 4


def layout(fields: np.ndarray, kin: np.ndarray, scores: np.ndarray, seed: int) -> np.ndarray:
    """Points in the unit square, in O(datasets).

    They start on the two main axes of `fields`. Then, with the forces of UMAP, each is drawn
    again and again to one of its `kin`, by their `scores`, and pushed from some others.
    """
    size, random = len(fields), np.random.default_rng(seed)
    if size < 2 or not kin.size:
        return np.full((size, 2), 0.5, np.float32)
    sample = fields[:: size // 2000 + 1]
    axes = np.linalg.svd(sample - sample.mean(axis=0), full_matrices=False).Vh
    start = fields @ axes[[0, min(1, len(axes) - 1)]].T if len(axes) else np.zeros((size, 2))
    start = start / (start.std() or 1) * 3 + random.normal(0, 0.1, (size, 2))
    points = (start[:, 0] + 1j * start[:, 1]).astype(np.complex64)
    everyone = np.arange(size)
    for step in np.linspace(1, 0, _ROUNDS, endpoint=False).tolist():
        choice = random.integers(min(_KIN, kin.shape[1]), size=size)
        gap = points[kin[everyone, choice]] - points
        move = gap * 2 * scores[everyone, choice] / (1 + abs(gap) ** 2)
        for _ in range(_STRANGERS):
            gap = points[random.integers(size, size=size)] - points
            move -= gap / (0.1 + abs(gap) ** 2) / (1 + abs(gap) ** 2)
        points += step * move
    plane = np.column_stack([points.real, points.imag])
    return np.asarray((plane - plane.min(axis=0)) / np.ptp(plane, axis=0), np.float32)
