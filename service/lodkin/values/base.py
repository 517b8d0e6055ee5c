"""What all values have in common."""

from collections.abc import Callable

from msgspec import Struct


class Value(Struct, frozen=True, omit_defaults=True):
    """An immutable value that is stored as JSON.

    Defaults are left out when stored, so a field's name and default are part of the format.
    """


#: Told a stage's name, how much of it is done, and its size if that is known.
Progress = Callable[[str, int, int | None], None]


def no_progress(stage: str, done: int, total: int | None) -> None:
    """Report progress to nobody."""
