"""What the default ranking reads in a dataset: its prose, its schema and the names in its data."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

import Stemmer

from lodkin.namespaces import LOCAL_BASE, split_iri
from lodkin.topics.documents import term_counts, word_counts
from lodkin.topics.words import term_words, words
from lodkin.values.dataset import Dataset
from lodkin.values.description import Description

_MARKUP = re.compile(r"\(?<?https?://\S+|<[^<>]{1,200}>|[#*_>\[\]`|]+")
#: A dump with no description has its file's name for a title.
_FILE_ENDINGS = re.compile(
    r"(\.(nt|nq|ttl|trig|n3|rdf|owl|xml|jsonld|json|gz|bz2|xz|zst|zip|tar|tgz))+$", re.IGNORECASE
)
#: The beginning of a description says what the dataset is about; the rest, how it is served.
_MAX_PROSE_CHARACTERS = 20_000


@dataclass(frozen=True, slots=True)
class Traits:
    #: Title, description and keywords, without markup and URLs.
    prose: str
    #: How often each word occurs anywhere; a term counts once and the title twice.
    words: Counter[str]
    #: For each word of the schema, how many terms have it, and how often those are used.
    schema_terms: Counter[str]
    schema_uses: Counter[str]
    #: Labels from the data, and whether they name concepts, which say more than other names do.
    labels: tuple[str, ...]
    is_thesaurus: bool
    #: Its classes and properties, and the namespaces of its vocabularies and resources.
    terms: tuple[str, ...]
    namespaces: tuple[str, ...]


def traits_of(dataset: Dataset) -> Traits:
    profile = dataset.profile
    terms = term_counts(profile, classes=True, properties=True)
    schema = Counter(word for term in terms for word in term_words(term, profile.labels))
    title, prose = _prose(dataset.description)
    names = Counter(words(" ".join(profile.resource_labels).lower()))
    # Prose is lowered first, so that "DrugBank" and "DBpedia" stay whole.
    bag = Counter(words(" ".join([title, prose, *profile.concept_labels]).lower()))
    bag.update(schema)
    bag.update(word for word, count in names.items() if count > 1)
    namespaces = {split_iri(term)[0] for term in terms}.union(profile.uri_spaces)
    return Traits(
        prose=prose,
        words=bag,
        schema_terms=schema,
        schema_uses=word_counts(profile, classes=True, properties=True),
        labels=profile.concept_labels or profile.resource_labels,
        is_thesaurus=len(profile.concept_labels) > len(profile.resource_labels),
        terms=tuple(terms),
        namespaces=tuple(sorted(space for space in namespaces if not space.startswith(LOCAL_BASE))),
    )


def plain(text: str) -> str:
    """Without URLs, HTML tags and Markdown's signs.

    >>> plain("### About <b>[drugs](http://example.org/)</b> and genes")
    'About drugs and genes'
    """
    return " ".join(_MARKUP.sub(" ", text[:_MAX_PROSE_CHARACTERS]).split())


@lru_cache(maxsize=1 << 17)
def stem(word: str) -> str:
    # A stemmer must not be shared between threads, and a new one without a cache is cheap.
    return str(Stemmer.Stemmer("english", 0).stemWord(word))


def stemmed(bag: Counter[str]) -> dict[str, float]:
    stems: dict[str, float] = {}
    for word, count in bag.items():
        stems[stem(word)] = stems.get(stem(word), 0) + count
    return stems


def _prose(description: Description) -> tuple[str, str]:
    title = plain(_FILE_ENDINGS.sub("", (description.title or "")[:1000]))
    parts = title, plain(description.abstract or ""), plain(", ".join(description.keywords))
    return title, ". ".join(filter(None, parts))
