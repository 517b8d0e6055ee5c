"""A plain description, written from a dataset's profile, for one whose publisher gives none.

DCAT-AP and schema.org both require a description. This one is made when the RDF is written, and
is never in a record, so neither ranking nor search can see it.
"""

from collections.abc import Sequence
from textwrap import shorten
from urllib.parse import unquote

from lodkin.namespaces import OWL, RDF, RDFS, split_iri
from lodkin.values.dataset import Dataset
from lodkin.values.profile import Basis, Partition, Profile

_NAMED_TERMS = 4
_MAX_NAME_CHARACTERS = 60
_SIZE_WORDS = {
    Basis.COUNTED: "of",
    Basis.DECLARED: "declared to have",
    Basis.LOWER_BOUND: "of at least",
    Basis.SAMPLED: "of at least",
}
#: Their terms say nothing of what the data is about.
_GENERAL = (RDF, RDFS, OWL)


def generated_description(dataset: Dataset, members: Sequence[str] = ()) -> str:
    """A few English sentences that say only what the profile knows, or name a union's `members`.

    What tells datasets apart comes early, since lists show only the start.

    >>> from lodkin.values.profile import Figure
    >>> birds = Profile(triples=Figure(1200, Basis.COUNTED), classes=(Partition("urn:x:Bird"),))
    >>> generated_description(Dataset(observed=birds))
    'A linked dataset of 1,200 triples. Its classes include Bird. No description was found.'
    """
    if members:
        return f"The union of {_listed(members)}: their data, merged and measured as one graph."
    profile, size = dataset.profile, dataset.triples
    kind = "A set of links" if profile.is_linkset else "A linked dataset"
    sentences = []
    if size:
        unit = "triple" if size.value == 1 else "triples"
        sentences.append(f"{kind} {_SIZE_WORDS[size.basis]} {size.value:,} {unit}.")
    else:
        sentences.append("A dataset whose number of triples is not known.")
    for name, partitions in (("classes", profile.classes), ("properties", profile.properties)):
        if names := _names(partitions, profile):
            sentences.append(f"Its {name} include {_listed(names)}.")
    if spaces := [space for space in profile.uri_spaces[:2] if len(space) < 200]:
        sentences.append(f"It describes resources under {_listed(spaces)}.")
    return " ".join([*sentences, "No description was found."])


def _names(partitions: Sequence[Partition], profile: Profile) -> list[str]:
    """The labels, or else the local names, of the most used terms."""
    terms = [each.term for each in partitions[: 10 * _NAMED_TERMS]]
    terms = [term for term in terms if not term.startswith(_GENERAL)] or terms
    names = (profile.labels.get(term) or unquote(split_iri(term)[1]) for term in terms)
    short = (shorten(name, _MAX_NAME_CHARACTERS, placeholder="") for name in names)
    return list(dict.fromkeys(filter(None, short)))[:_NAMED_TERMS]


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
