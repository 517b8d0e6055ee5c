"""Settings for the server and its SPARQL endpoint."""

from typing import Annotated

from msgspec import Meta

from lodkin.settings.common import RunSettings
from lodkin.settings.field import Count, Positive, Seconds, setting, settings_group

Port = Annotated[int, Meta(ge=1, le=65535)]


@settings_group
class QuerySettings:
    """The limits on a SPARQL query, in the server and in `lodkin query`."""

    max_query_bytes: Positive = setting(5_000_000, "The largest SPARQL query, as it is sent.")
    max_query_seconds: Seconds = setting(60.0, "A query is killed after this long.")
    max_query_megabytes: Positive = setting(1024, "A query is killed at this much memory.")
    max_query_stack_megabytes: Positive = setting(
        16, "The stack of a query's process, which bounds how deeply a query may nest."
    )
    max_query_result_bytes: Positive = setting(
        1_000_000_000, "The largest result, before compression."
    )
    max_running_queries: Positive = setting(
        4, "Quick queries, and as many costly ones, that run at once in each server process."
    )
    max_waiting_queries: Count = setting(
        32, "Queries that may wait their turn in each server process; more get status 503."
    )
    max_query_wait_seconds: Seconds = setting(5.0, "A query that waits longer gets status 503.")


@settings_group
class ServeSettings(QuerySettings, RunSettings):
    """Where the server listens, and the limits on its clients."""

    host: str = setting("127.0.0.1", "The address that the server listens on.")
    port: Port = setting(8000, "The port that the server listens on.")
    max_downloads: Positive = setting(
        500, "Dumps and large results that each server process sends at once; more get status 503."
    )
    max_transfer_megabytes: Positive = setting(
        8192, "Room in each server process's temporary files for uploads and results on their way."
    )
    max_client_wait_seconds: Seconds = setting(
        30.0, "A client that sends or reads nothing for this long is dropped."
    )
    cache_megabytes: Count = setting(64, "Each server process's cache of answers; 0 for none.")
    access_log: bool = setting(False, "Log every request on standard error.")
