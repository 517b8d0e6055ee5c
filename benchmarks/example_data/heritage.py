"""Museum collections and an excavation."""

from benchmarks.example_data.base import CC0, CC_BY, TOWNS, Made, flat, groups, named, thing, things
from lodkin.publish.turtle import Term

MADE_OF = groups(
    pottery="amphora, beaker, oil lamp, urn, roof tile, loom weight",
    bronze="brooch, cauldron, mirror, axe head, bracelet, bell",
    silver="coin, spoon, goblet, ring, pendant, buckle",
    bone="comb, needle, die, flute, awl, bead",
)
INSTRUMENTS = groups(
    maple="violin, viola, cello, bassoon, lute, dulcimer, harp, mandolin",
    brass="trumpet, trombone, horn, tuba, cornet, bugle, cymbal, bell",
    boxwood="flute, oboe, recorder, clarinet, bagpipe, shawm, fife, piccolo",
)
PERIODS = ["Bronze Age", "Iron Age", "Roman period", "Middle Ages"]
OBJECT = "crm:E22_Human-Made_Object"


def material(name):
    """A term of a thesaurus that the catalogue does not list."""
    return Term(f"<https://materials.example.net/term/{name}>")


def museum_artefacts(slug, rng):
    yield from (named(slug, kind, "crm:E55_Type") for kind in flat(MADE_OF))
    yield from (named(slug, period, "crm:E4_Period") for period in PERIODS)
    for number in range(1, 49):
        stuff = rng.choice(list(MADE_OF))
        facts = {
            "crm:P2_has_type": thing(slug, rng.choice(MADE_OF[stuff])),
            "crm:P45_consists_of": material(stuff),
            "crm:P8i_witnessed": thing(slug, rng.choice(PERIODS)),
            "crm:P46i_forms_part_of": thing(slug, "collection"),
        }
        yield named(slug, f"Exhibit {number}", OBJECT, facts)


def musical_instruments(slug, rng):
    for stuff, kinds in INSTRUMENTS.items():
        for kind in kinds:
            yield named(slug, kind, "crm:E55_Type")
            for year in rng.sample(range(1650, 1900), 2):
                facts = {
                    "crm:P2_has_type": thing(slug, kind),
                    "crm:P45_consists_of": material(stuff),
                    "crm:P46i_forms_part_of": thing(slug, "collection"),
                }
                yield named(slug, f"{kind} of {year}", OBJECT, facts)


def excavation_finds(slug, rng):
    yield from (named(slug, kind, "crm:E55_Type") for kind in flat(MADE_OF))
    for town in rng.sample(TOWNS, 6):
        trench = f"{town} trench"
        yield named(
            slug, trench, "crm:E53_Place", {"crm:P89_falls_within": thing("gazetteer", town)}
        )
        for number in range(1, 9):
            facts = {
                "crm:P2_has_type": thing(slug, rng.choice(flat(MADE_OF))),
                "crm:P53_has_former_or_current_location": thing(slug, trench),
                "crm:P130_shows_features_of": things(
                    "museum-artefacts", [f"Exhibit {rng.randint(1, 48)}"]
                ),
            }
            yield named(slug, f"{town} find {number}", OBJECT, facts)


DATASETS = [
    Made(
        "museum-artefacts",
        "rdf",
        museum_artefacts,
        "The ancient objects in a museum's collection, by type, material and period.",
        "heritage, museum, archaeology",
        CC0,
    ),
    Made(
        "musical-instruments",
        "ttl",
        musical_instruments,
        "A museum's collection of historical musical instruments and their materials.",
        "heritage, museum, music",
        CC_BY,
    ),
    Made(
        "excavation-finds",
        "ttl",
        excavation_finds,
        "Ancient objects from archaeological digs, compared with those in the museum.",
        "heritage, archaeology, excavations",
        CC_BY,
        {"museum-artefacts": "crm:P130_shows_features_of"},
    ),
]
