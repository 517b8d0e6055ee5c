"""Settings for CoCoE."""

from typing import Annotated, Literal

from msgspec import Meta

from lodkin.errors import UsageError
from lodkin.settings.common import RunSettings
from lodkin.settings.field import Positive, Share, setting, settings_group
from lodkin.values.cocoe import HEURISTICS, Method

Length = Annotated[int, Meta(ge=1, le=1000)]
Radius = Annotated[int, Meta(ge=0, le=10)]
Heuristic = Literal["H1", "H2", "H3", "H4"]
Taxonomy = Literal["weight", "similarity"]


@settings_group
class CocoeSettings(RunSettings):
    """The sample size, walks and precision of CoCoE's measures."""

    cocoe_max_triples: Positive = setting(
        10_000_000, "CoCoE measures a larger graph on a sample of this many triples."
    )
    walk_lengths: tuple[Length, ...] = setting((2, 10, 20), "The lengths of walks, in steps.")
    envelope_radii: tuple[Radius, ...] = setting(
        (0, 1), "How many edges from a walk its envelope reaches."
    )
    heuristics: tuple[Heuristic, ...] = setting(
        HEURISTICS,
        "What walks prefer: any new node (H1), heavy edges (H2), like (H3) or unlike nodes (H4).",
    )
    taxonomies: tuple[Taxonomy, ...] = setting(
        ("weight", "similarity"), "The graphs whose nodes are clustered into taxonomies."
    )
    dimensions: Annotated[int, Meta(ge=1, le=4096)] = setting(
        250, "The columns of the distributional matrix that are kept, by χ²."
    )
    cosine_threshold: Annotated[float, Meta(ge=0, lt=1)] = setting(
        0.5, "The similarity graph joins nodes whose cosine is above this."
    )
    cluster_percentile: Annotated[float, Meta(ge=0, le=100)] = setting(
        75.0, "The percentile of the edge weights down to which a cluster grows."
    )
    similarity_vectors: Annotated[int, Meta(ge=1, le=10_000)] = setting(
        1200, "Distinct vectors in the similarity graph; any others count as their nearest."
    )
    min_walks: Annotated[int, Meta(ge=2, le=100_000)] = setting(
        100, "The walks for each setting, even where the paper asks for fewer."
    )
    walk_error: Share = setting(
        0.02, "Walks stop once each standard error is below this share of its measure."
    )
    envelope_effort: Positive = setting(
        8,
        "Walks stop, even short of min_walks, once their envelopes total this many times the"
        " graph's nodes, counted as 20,000 to 200,000.",
    )

    @property
    def cocoe_method(self) -> Method:
        """What a result records of these settings. The order of a list does not matter."""
        for name in ("walk_lengths", "envelope_radii", "heuristics", "taxonomies"):
            if not getattr(self, name):
                raise UsageError(f"{name} needs at least one value")
        return Method(
            revision=2,
            walk_lengths=tuple(sorted(set(self.walk_lengths))),
            envelope_radii=tuple(sorted(set(self.envelope_radii))),
            heuristics=tuple(sorted(set(self.heuristics))),
            taxonomies=tuple(sorted(set(self.taxonomies), reverse=True)),
            dimensions=self.dimensions,
            cosine_threshold=self.cosine_threshold,
            cluster_percentile=self.cluster_percentile,
            similarity_vectors=self.similarity_vectors,
            min_walks=self.min_walks,
            walk_error=self.walk_error,
            envelope_effort=self.envelope_effort,
            seed=self.seed,
        )
