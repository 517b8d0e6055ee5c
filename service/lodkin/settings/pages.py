"""Settings for the pages and uploads."""

from typing import Annotated

from msgspec import Meta

from lodkin.settings.field import Count, Positive, Seconds, setting, settings_group

#: A URL or an absolute path, with nothing that could end a directive of a security policy.
UrlOrPath = Annotated[str, Meta(pattern=r"^(https?://[\w.:\[\]-]+)?/[\w./@%~+-]*\Z")]


@settings_group
class PageSettings:
    """The settings of the HTML pages, and the limits on uploads."""

    page_size: Positive = setting(20, "Datasets on one page of search results.")
    catalogue_page_size: Positive = setting(100, "The most datasets on a page of `/catalog.ttl`.")
    max_map_datasets: Positive = setting(600, "Datasets on the map; more are sampled.")
    max_compared_datasets: Positive = setting(6, "Datasets side by side in a comparison.")
    max_shown_rows: Positive = setting(500, "Rows of a table on a page; the RDF has the rest.")
    uploads: bool = setting(True, "Whether `/similar` takes uploads.")
    max_upload_bytes: Positive = setting(50_000_000, "The size of an upload, as it is sent.")
    max_upload_unpacked_bytes: Positive = setting(
        500_000_000, "How much of an upload is read, once unpacked."
    )
    max_upload_datasets: Positive = setting(20, "Datasets that one upload may describe.")
    max_upload_pairs: Positive = setting(10_000, "Pairs in the downloads of an upload's page.")
    max_upload_seconds: Seconds = setting(60.0, "Time to read and rank one upload.")
    max_upload_megabytes: Positive = setting(2048, "Memory to read and rank one upload.")
    max_waiting_uploads: Count = setting(4, "Uploads in line for each server process.")
    max_upload_wait_seconds: Seconds = setting(60.0, "How long an upload may stay in line.")
    yasgui: bool = setting(True, "Whether browsers load YASGUI as the query editor.")
    yasgui_url: UrlOrPath = setting(
        "https://unpkg.com/@zazuko/yasgui@4.6.2/build/",
        "Where browsers find the `build` folder of `@zazuko/yasgui` 4.6.2.",
    )
