"""Makes the libraries load sooner, which is most of a short command's time.

These are choices for a whole process, so the command makes them and the Python API does not.
"""

import atexit
import gc
import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import LazyLoader
from types import ModuleType

#: SciPy imports every submodule of NumPy, and neither it nor we use these.
_UNUSED_MODULES = ("numpy.f2py", "numpy.testing")


class _LazyFinder:
    """Finds `_UNUSED_MODULES` as usual, but has each run only when something is asked of it."""

    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target) if name in _UNUSED_MODULES else None
        if spec and spec.loader:
            spec.loader = LazyLoader(spec.loader)
        return spec


def tune_process() -> None:
    """Call this before NumPy is imported."""
    spare_the_collector()
    # Else each of OpenBLAS's threads spins for 50 ms after NumPy is loaded, and after each use.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "18")
    if _LazyFinder not in sys.meta_path:
        sys.meta_path.insert(0, _LazyFinder)


def spare_the_collector() -> None:
    """Make garbage collection rare, and skip it at exit.

    It would walk the libraries' objects again and again while they load, and once more at exit:
    a quarter of a short command's time. NumPy, SciPy and Numba together stay under the threshold.
    """
    gc.set_threshold(250_000)
    atexit.register(gc.freeze)
