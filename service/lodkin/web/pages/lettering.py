"""Finds room for the labels of a chart."""

from collections.abc import Iterable
from dataclasses import dataclass

#: The mean width of a letter, as a share of the font's size.
_LETTER_WIDTH = 0.54


@dataclass(frozen=True)
class Label:
    #: The middle of the text's baseline.
    x: int
    y: int
    text: str


class Sheet:
    """A drawing area that remembers which parts are taken."""

    def __init__(self, width: int, height: int) -> None:
        self._width, self._height = width, height
        self._taken: list[tuple[float, float, float, float]] = []

    def take(self, x: float, y: float, half_width: float, half_height: float) -> None:
        self._taken.append((x, y, half_width, half_height))

    def write(
        self, text: str, size: int, x: float, y: float, gaps: Iterable[float]
    ) -> Label | None:
        """Put a text above, below or beside a point, at the first of `gaps` that leaves it free.

        >>> sheet = Sheet(100, 40)
        >>> [sheet.write("a long name", 10, 50, 20, [5]) for _ in range(3)]
        [Label(x=50, y=13, text='a long name'), Label(x=50, y=33, text='a long name'), None]
        """
        half_width, half_height = _LETTER_WIDTH * size * len(text) / 2, size / 2
        inside = min(max(x, half_width), self._width - half_width)
        for gap in gaps:
            across, down = gap + half_width, gap + half_height
            spots = (inside, y - down), (inside, y + down), (x + across, y), (x - across, y)
            for to_x, to_y in spots:
                if self._is_free(to_x, to_y, half_width, half_height):
                    self.take(to_x, to_y, half_width, half_height)
                    return Label(round(to_x), round(to_y + size / 3), text)
        return None

    def _is_free(self, x: float, y: float, half_width: float, half_height: float) -> bool:
        return (
            half_width <= x <= self._width - half_width
            and half_height <= y <= self._height - half_height
            and all(
                abs(x - at_x) > half_width + width or abs(y - at_y) > half_height + height
                for at_x, at_y, width, height in self._taken
            )
        )
