"""Settings for requests to other hosts."""

from typing import Annotated

from msgspec import Meta

from lodkin.settings.field import Count, Positive, Seconds, setting, settings_group

Pause = Annotated[float, Meta(ge=0)]


@settings_group
class ClientSettings:
    """Which hosts may be contacted, and the limits on requests to them."""

    follow: bool = setting(
        True, "Contact the hosts that documents name, not only those of the sources."
    )
    allow_host: tuple[str, ...] = setting(
        (),
        "A host with optional port, a domain suffix or a CIDR range that may be contacted even"
        " with --no-follow, and even at a private address.",
    )
    trust_proxy: bool = setting(
        False,
        "Give the proxy the names of all hosts, and leave it to refuse private addresses.",
    )
    credentials: tuple[str, ...] = setting(
        (),
        "Logins, each as `https://host=user:password` or `https://host=Bearer token`.",
        flag=False,
    )
    contact: str | None = setting(
        None, "The operator's e-mail address or web page, sent in the User-Agent header."
    )
    dataset_timeout_seconds: Seconds = setting(3600.0, "The time for all requests of one dataset.")
    max_download_bytes: Positive = setting(
        20_000_000_000, "The bytes received for one dataset, after any Content-Encoding is undone."
    )
    request_timeout_seconds: Seconds = setting(
        60.0, "The time for one request, from connecting to the last byte."
    )
    min_bytes_per_second: Positive = setting(
        20_000, "A request gains a second for each so many bytes, so that large dumps can finish."
    )
    request_interval_seconds: Pause | None = setting(
        None, "The pause between requests to one host; by default 0.5, and none on loopback."
    )
    max_wait_seconds: Pause = setting(
        120.0, "The longest Retry-After or Crawl-delay to wait for; a longer one fails the request."
    )
    max_retries: Count = setting(2, "Further attempts after a failure that may pass.")
    max_resumes: Count = setting(20, "How often a download goes on from where it broke off.")
    max_dump_pages: Positive = setting(1000, "The further pages fetched of one paged download.")
    max_mirror_bytes: Count = setting(
        100_000_000,
        "The size above which a dump's namesakes in other syntaxes are taken for its mirrors,"
        " and not fetched.",
    )
    max_redirects: Count = setting(10, "The redirects followed for one request.")


@settings_group
class EndpointSettings(ClientSettings):
    """The limits on reading a SPARQL endpoint."""

    page_rows: Positive = setting(100_000, "The most rows asked of an endpoint at once.")
    max_result_bytes: Positive = setting(100_000_000, "The size of one answer from an endpoint.")
    max_endpoint_requests: Positive = setting(2000, "The queries that profile one endpoint.")
    max_endpoint_rows: Positive = setting(
        100_000, "The classes, properties or VoID triples listed from one endpoint."
    )
    max_schema_classes: Count = setting(
        50, "The largest classes of an endpoint whose properties are counted; the rest are sampled."
    )
    sample_triples: Positive = setting(
        100_000, "The triples drawn from an endpoint; one that holds no more is read whole."
    )


@settings_group
class LabelSettings(ClientSettings):
    """The limits on fetching vocabularies for their labels."""

    max_vocabularies: Count = setting(
        500, "The documents fetched for labels in one crawl; later crawls fetch the rest."
    )
    max_vocabulary_bytes: Positive = setting(20_000_000, "The size of one vocabulary.")
    labels_timeout_seconds: Seconds = setting(120.0, "The time for fetching labels in one crawl.")
    vocabulary_retry_days: Pause = setting(
        30.0, "The longest wait, in days, before a vocabulary that failed is tried again."
    )


@settings_group
class NetSettings(EndpointSettings, LabelSettings):
    """Every setting for requests to other hosts."""
