"""Birds, plants and the insects that visit them."""

from benchmarks.example_data.base import (
    CC0,
    CC_BY,
    TOWNS,
    Made,
    day,
    flat,
    groups,
    named,
    thing,
    things,
)

BIRDS = groups(
    Anatidae="Anas crecca, Anas acuta, Anser anser, Anser albifrons, Cygnus olor, Cygnus cygnus",
    Corvidae="Corvus corax, Corvus corone, Corvus frugilegus, Pica pica, Garrulus glandarius",
    Fringillidae="Fringilla coelebs, Fringilla montifringilla, Loxia curvirostra, Spinus spinus",
    Laridae="Larus canus, Larus fuscus, Larus marinus, Sterna hirundo, Sterna paradisaea",
    Turdidae="Turdus merula, Turdus pilaris, Turdus iliacus, Turdus philomelos",
    Falconidae="Falco peregrinus, Falco subbuteo, Falco tinnunculus, Falco columbarius",
)
PLANTS = groups(
    Asteraceae="Bellis perennis, Centaurea nigra, Cirsium arvense, Achillea millefolium",
    Fabaceae="Trifolium repens, Trifolium pratense, Lotus corniculatus, Vicia cracca",
    Lamiaceae="Lamium album, Thymus vulgaris, Mentha aquatica, Salvia pratensis",
    Rosaceae="Rosa canina, Prunus spinosa, Rubus idaeus, Crataegus monogyna",
    Ericaceae="Calluna vulgaris, Erica cinerea, Erica tetralix, Vaccinium myrtillus",
)
INSECTS = groups(
    Apidae="Apis mellifera, Bombus terrestris, Bombus lapidarius, Bombus pascuorum",
    Syrphidae="Eristalis tenax, Episyrphus balteatus, Syrphus ribesii, Volucella pellucens",
    Nymphalidae="Aglais io, Aglais urticae, Vanessa cardui, Vanessa atalanta, Maniola jurtina",
)


def taxon(slug, name, rank, more):
    return named(
        slug, name, "dwc:Taxon", {"dwc:scientificName": name, "dwc:taxonRank": rank} | more
    )


def bird_taxonomy(slug, rng):
    yield taxon(slug, "Aves", "class", {})
    for family, birds in BIRDS.items():
        yield taxon(slug, family, "family", {"schema:parentTaxon": thing(slug, "Aves")})
        for bird in birds:
            genus = bird.split()[0]
            yield taxon(slug, genus, "genus", {"schema:parentTaxon": thing(slug, family)})
            yield taxon(slug, bird, "species", {"schema:parentTaxon": thing(slug, genus)})


def bird_sightings(slug, rng):
    for number in range(1, 61):
        bird = rng.choice(flat(BIRDS))
        facts = {
            "dwc:scientificName": bird,
            "dwciri:toTaxon": thing("bird-taxonomy", bird),
            "dwciri:inDescribedPlace": thing("gazetteer", rng.choice(TOWNS[:12])),
            "dwc:individualCount": rng.randint(1, 12),
            "dwc:eventDate": day(rng),
        }
        yield named(slug, f"Sighting {number}", "dwc:Occurrence", facts)


def pollinators(slug, rng):
    for family, plants in PLANTS.items():
        yield from (taxon(slug, plant, "species", {"dwc:family": family}) for plant in plants)
    for family, insects in INSECTS.items():
        for insect in insects:
            visited = things(slug, rng.sample(flat(PLANTS), 9))
            yield taxon(
                slug, insect, "species", {"dwc:family": family, "dwc:associatedTaxa": visited}
            )


def herbarium(slug, rng):
    for family, plants in PLANTS.items():
        for plant in plants:
            yield taxon(slug, plant, "species", {"dwc:family": family})
            for _ in range(2):
                facts = {
                    "dwciri:toTaxon": thing(slug, plant),
                    "dwc:habitat": rng.choice(["meadow", "heath", "hedgerow", "riverbank"]),
                    "dwc:locality": rng.choice(TOWNS),
                    "dwc:eventDate": day(rng),
                }
                yield named(
                    slug, f"Sheet {rng.randint(1000, 9999)}", "dwc:PreservedSpecimen", facts
                )


DATASETS = [
    Made(
        "bird-taxonomy",
        "rdf",
        bird_taxonomy,
        "A checklist of bird species, with the scientific name of each genus and family.",
        "biodiversity, birds, species",
        CC0,
    ),
    Made(
        "bird-sightings",
        "nt.gz",
        bird_sightings,
        "Wild birds counted by a wildlife survey: the species, the place and the day.",
        "biodiversity, birds, occurrences",
        CC_BY,
        {"bird-taxonomy": "dwciri:toTaxon", "gazetteer": "dwciri:inDescribedPlace"},
    ),
    Made(
        "pollinators",
        "ttl",
        pollinators,
        "Which species of bees, hoverflies and butterflies visit which wild flowers.",
        "biodiversity, insects, plants",
        CC_BY,
    ),
    Made(
        "herbarium",
        "ttl",
        herbarium,
        "Pressed specimens of wild flowers, with their species, family and habitat.",
        "biodiversity, plants, specimens",
        CC0,
    ),
]
