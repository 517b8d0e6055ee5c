"""Settings for the server and its SPARQL endpoint."""

from dataclasses import dataclass

from lodkin.settings.common import RunSettings


@dataclass(frozen=True, kw_only=True)
class ServeSettings(RunSettings):
    pass
