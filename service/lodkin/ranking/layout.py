"""A place in the plane for each dataset, near its kin."""

import numpy as np

from lodkin.ranking.vectors import unit

_LANDMARKS = 800
_BLOCK_DATASETS = 4096
_ROUNDS = 300
_KIN = 10
_STRANGERS = 4
#: The others lie between this many landmarks, and by this power of the cosine nearest the likest.
_ANCHORS, _SHARPNESS = 3, 8


def layout(fields: np.ndarray, seed: int) -> np.ndarray:
    """Points in the unit square, in O(datasets).

    Only a sample is laid out, and the others are placed among it. In a whole catalogue a dataset's
    nearest are mostly its own series, which would hold no field together.
    """
    if len(fields) < 2:
        return np.full((len(fields), 2), 0.5, np.float32)
    random = np.random.default_rng(seed)
    landmarks = np.sort(random.permutation(len(fields))[:_LANDMARKS])
    directions = unit(fields[landmarks])
    spots = _drawn_together(directions, *_nearest(directions, directions, _KIN), random)
    points = np.empty((len(fields), 2), np.float32)
    for start in range(0, len(fields), _BLOCK_DATASETS):
        block = slice(start, start + _BLOCK_DATASETS)
        anchors, cosines = _nearest(unit(fields[block]), directions, _ANCHORS)
        weights = cosines[..., None] ** _SHARPNESS + 1e-9
        points[block] = (spots[anchors] * weights).sum(axis=1) / weights.sum(axis=1)
    points[landmarks] = spots
    return points.clip(0, 1)


def _nearest(
    directions: np.ndarray, landmarks: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray]:
    cosines = directions @ landmarks.T
    nearest = np.argsort(-cosines, axis=1, kind="stable")[:, :count]
    return nearest, np.take_along_axis(cosines, nearest, axis=1).clip(0, 1)


def _drawn_together(
    fields: np.ndarray, kin: np.ndarray, scores: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    """Points that start on the two main axes of `fields`. Then, with the forces of UMAP, each is
    drawn again and again to one of its `kin`, by their `scores`, and pushed from some others.
    """
    size = len(fields)
    axes = np.linalg.svd(fields - fields.mean(axis=0), full_matrices=False).Vh
    start = fields @ axes[[0, min(1, len(axes) - 1)]].T if len(axes) else np.zeros((size, 2))
    start = start / (start.std() or 1) * 3 + random.normal(0, 0.1, (size, 2))
    points = (start[:, 0] + 1j * start[:, 1]).astype(np.complex64)
    everyone, chances = np.arange(size), scores.cumsum(axis=1)
    for step in np.linspace(1, 0, _ROUNDS, endpoint=False).tolist():
        choice = (chances < random.random((size, 1)) * chances[:, -1:]).sum(axis=1)
        gap = points[kin[everyone, choice]] - points
        move = gap * 2 * scores[everyone, choice] / (1 + abs(gap) ** 2)
        for _ in range(_STRANGERS):
            gap = points[random.integers(size, size=size)] - points
            move -= gap / (0.1 + abs(gap) ** 2) / (1 + abs(gap) ** 2)
        points += step * move
    plane = np.column_stack([points.real, points.imag])
    # Halfway to their ranks, or one field that lies far off would crowd the rest into a corner.
    ranks = plane.argsort(axis=0).argsort(axis=0) / (size - 1)
    return np.asarray(((plane - plane.min(axis=0)) / np.ptp(plane, axis=0) + ranks) / 2)
