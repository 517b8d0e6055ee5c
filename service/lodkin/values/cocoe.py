"""CoCoE's results for one graph."""

from lodkin.values.base import Value


class Cocoe(Value, frozen=True, kw_only=True):
    """The global statistics, and the walk measures over the grid of settings."""
