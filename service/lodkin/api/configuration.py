"""The settings and the error type, under the API's name."""

from lodkin.errors import LodkinError
from lodkin.settings import Settings
from lodkin.settings.loading import load_settings

__all__ = ["LodkinError", "Settings", "load_settings"]
