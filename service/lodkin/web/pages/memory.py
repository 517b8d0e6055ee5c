"""Results that are kept for as long as their snapshot is live."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, ParamSpec, TypeVar, cast

from lodkin.web.edition import Edition, edition

P = ParamSpec("P")
T = TypeVar("T")

_KEPT_RESULTS = 1 << 14


def per_snapshot(function: Callable[P, T]) -> Callable[P, T]:
    def memo(_: Edition) -> Any:
        return lru_cache(_KEPT_RESULTS)(function)

    @wraps(function)
    def remembered(*arguments: P.args, **named: P.kwargs) -> T:
        return cast(T, edition().remember(memo)(*arguments, **named))

    return remembered
