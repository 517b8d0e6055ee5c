"""Settings for ranking."""

from pathlib import Path

from lodkin.settings.common import RunSettings
from lodkin.settings.field import Count, Positive, setting, settings_group

#: The `embedding_model` that stands for one of the next two.
AUTOMATIC = "auto"
ENGLISH_MODEL = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


@settings_group
class RankingSettings(RunSettings):
    """The settings of the default ranking and its embedding model."""

    embeddings: bool = setting(True, "Whether the default ranking uses sentence embeddings.")
    embedding_model: str = setting(
        AUTOMATIC,
        "A sentence embedding model: its name on the Hugging Face hub, a folder, which counts "
        "from the working directory, or `auto` to choose by the datasets' languages.",
    )
    embedding_cache: Path | None = setting(
        None, "The folder of embedded texts; by default `embeddings` in the store."
    )
    published_kin: Count = setting(20, "How many similar datasets are published for each.")
    published_targets: Count = setting(10, "How many link targets are published for each dataset.")
    max_kin_candidates: Positive = setting(
        12_000, "How many datasets each is compared with when publishing: the likeliest ones."
    )
    max_evidence_keys: Positive = setting(
        20_000_000, "How many IRIs and names of all datasets are kept as evidence for links."
    )
