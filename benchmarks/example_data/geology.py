"""Rocks, minerals and boreholes."""

from benchmarks.example_data.base import (
    CC_BY,
    ODBL,
    TOWNS,
    Made,
    day,
    flat,
    groups,
    named,
    position,
    thesaurus,
    thing,
    things,
)

ROCKS = groups(
    igneous_rock="granite, basalt, gabbro, diorite, rhyolite, andesite, obsidian, "
    "pumice, dolerite, tuff, peridotite, syenite",
    sedimentary_rock="sandstone, limestone, shale, chalk, flint, mudstone, "
    "siltstone, breccia, conglomerate, coal, marl, greywacke",
    metamorphic_rock="marble, slate, schist, gneiss, quartzite, phyllite, "
    "hornfels, eclogite, amphibolite, soapstone",
)
MINERALS = groups(
    igneous_rock="quartz, olivine, augite, biotite, orthoclase, plagioclase, magnetite",
    sedimentary_rock="calcite, dolomite, gypsum, halite, kaolinite, glauconite, pyrite",
    metamorphic_rock="garnet, kyanite, staurolite, chlorite, talc, epidote, graphite",
)


def rock_types(slug, rng):
    return thesaurus(slug, "rock", ROCKS)


def boreholes(slug, rng):
    for town in rng.sample(TOWNS, 12):
        hole = f"{town} borehole"
        yield named(
            slug,
            hole,
            "sosa:FeatureOfInterest",
            {"gn:locatedIn": thing("gazetteer", town)} | position(rng),
        )
        for number in range(1, 6):
            facts = {
                "sosa:isSampleOf": thing(slug, hole),
                "schema:material": thing("rock-types", rng.choice(ROCKS["sedimentary rock"])),
                "schema:depth": number * 20 + rng.randint(0, 15),
            }
            yield named(slug, f"{town} core {number}", "sosa:Sample", facts)


def mineral_samples(slug, rng):
    yield from (named(slug, name, "schema:ChemicalSubstance") for name in flat(MINERALS))
    for heading, rocks in ROCKS.items():
        for rock in rocks:
            facts = {
                "sosa:isSampleOf": thing(slug, f"{heading} outcrop"),
                "schema:material": things(slug, rng.sample(MINERALS[heading], 4)),
                "sosa:resultTime": day(rng),
            }
            yield named(slug, rock, "sosa:Sample", facts)


DATASETS = [
    Made(
        "rock-types",
        "ttl",
        rock_types,
        "A thesaurus of igneous, sedimentary and metamorphic rocks for geological surveys.",
        "geology, rocks, thesaurus",
        CC_BY,
    ),
    Made(
        "boreholes",
        "ttl",
        boreholes,
        "Boreholes of a geological survey, with the depth and rock type of each core sample.",
        "geology, rocks, drilling",
        ODBL,
        {"rock-types": "schema:material"},
    ),
    Made(
        "mineral-samples",
        "nq.gz",
        mineral_samples,
        "Rock samples from outcrops, and the minerals that geologists found in them.",
        "geology, rocks, minerals",
        CC_BY,
    ),
]
