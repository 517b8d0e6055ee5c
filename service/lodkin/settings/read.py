"""Settings for reading dumps."""

from typing import Annotated

from msgspec import Meta

from lodkin.settings.field import Positive, Seconds, setting, settings_group


@settings_group
class ReadSettings:
    """The limits on unpacking, parsing and profiling a dump."""

    max_unpacked_bytes: Positive = setting(
        200_000_000_000, "The most that is read of one dataset's dumps, once unpacked."
    )
    max_read_seconds: Seconds = setting(7200.0, "The longest that one dataset's dumps are read.")
    max_line_bytes: Annotated[int, Meta(ge=1, le=1 << 30)] = setting(
        64_000_000, "The longest line of N-Triples or N-Quads, and the longest text in RDF/XML."
    )
    max_json_ld_bytes: Positive = setting(
        300_000_000, "The largest JSON-LD document, which has to be held in memory."
    )
    max_nesting_depth: Positive = setting(
        256, "How deep XML elements, JSON values and triple terms may nest."
    )
    max_entity_expansion: Positive = setting(
        20, "How many times larger than its text XML entities may make a document."
    )
    max_archive_depth: Positive = setting(
        4, "How many layers of compression and archiving are opened; a .tar.gz has two."
    )
    max_partitions: Positive = setting(
        1_000_000, "The most classes, and pairs of a property and a kind of object, in a dump."
    )
    max_namespaces: Positive = setting(
        100_000, "The most namespaces of a dump that are told apart for its URI spaces and links."
    )
    max_defined_terms: Positive = setting(
        20_000, "The most classes, and the most properties, that a profile lists as defined."
    )
    sketch_size: Positive = setting(
        100_000, "The most IRIs, and the most names, in a dataset's sketch; up to here it is exact."
    )
    max_schema_entries: Positive = setting(
        2000, "The most pairs of a class and a property that are kept of a dump's schema."
    )
    max_characteristic_sets: Positive = setting(
        10_000, "The most sets of classes and properties by which a dump's nodes are told apart."
    )
    max_summary_edges: Positive = setting(
        500_000, "The most edges between those sets; further ones lose their objects' classes."
    )
    max_filter_bytes: Annotated[int, Meta(ge=1, le=1 << 29)] = setting(
        128_000_000, "The largest Bloom filter of a dump's IRIs, and of its constants."
    )
    max_aliases: Positive = setting(
        500_000, "The most `owl:sameAs` triples of a dump that `sources` follows."
    )
