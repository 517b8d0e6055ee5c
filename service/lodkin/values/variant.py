"""Tapioca's six ways to make a document of a dataset."""

from enum import StrEnum


class Variant(StrEnum):
    """From Classes, Properties or both, with Unique words or Logarithmic counts."""

    CU = "CU"
    PU = "PU"
    CPU = "CPU"
    CL = "CL"
    PL = "PL"
    CPL = "CPL"

    @property
    def classes(self) -> bool:
        return "C" in self

    @property
    def properties(self) -> bool:
        return "P" in self

    @property
    def logarithmic(self) -> bool:
        return "L" in self

    @classmethod
    def _missing_(cls, value: object) -> "Variant | None":
        return cls.__members__.get(str(value).upper())
