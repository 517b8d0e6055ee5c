"""The folders that ship with the package."""

from pathlib import Path

VOCAB = Path(__file__).with_name("vocab")
SHAPES = Path(__file__).with_name("shapes")
EXAMPLE = Path(__file__).with_name("example")
