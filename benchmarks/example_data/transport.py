"""Places, and the trains, buses and ferries between them."""

from itertools import pairwise

from benchmarks.example_data.base import (
    CC0,
    DISTRICTS,
    ODBL,
    TOWNS,
    Made,
    named,
    position,
    thing,
    things,
)


def gazetteer(slug, rng):
    for district, towns in DISTRICTS.items():
        yield named(slug, district, "gn:Feature")
        for town in towns:
            facts = {
                "gn:parentFeature": thing(slug, district),
                "gn:population": rng.randint(300, 40_000),
                "gn:nearby": things(slug, sorted(set(rng.sample(towns, 2)) - {town})),
            }
            yield named(slug, town, "gn:Feature", facts | position(rng))


def rail_stations(slug, rng):
    for district, towns in DISTRICTS.items():
        stops = [TOWNS[0], *towns] if TOWNS[0] not in towns else towns
        yield named(slug, f"{district} line", "gtfs:Route", {"gtfs:routeType": "rail"})
        for town in towns:
            facts = {
                "gn:locatedIn": thing("gazetteer", town),
                "gtfs:route": thing(slug, f"{district} line"),
            }
            yield named(slug, town, "gtfs:Station", facts | position(rng))
        for here, there in pairwise(stops):
            facts = {
                "gtfs:originStop": thing(slug, here),
                "gtfs:destinationStop": thing(slug, there),
            }
            yield named(slug, f"{here} to {there}", "gtfs:TransferRule", facts)


def bus_stops(slug, rng):
    for town in TOWNS[:25]:
        for street in rng.sample(["Market", "Church", "School", "Bridge", "Green"], 2):
            facts = {"gtfs:code": f"B{rng.randint(10_000, 99_999)}", "gtfs:zone": rng.choice("ABC")}
            yield named(slug, f"{town} {street}", "gtfs:Stop", facts | position(rng))


def ferry_routes(slug, rng):
    ports = [town for town in TOWNS if town.endswith(("mouth", "holm", "wick"))]
    yield from (named(slug, port, "gtfs:Stop", position(rng)) for port in ports)
    for number in range(1, 9):
        route = thing(slug, f"Ferry {number}")
        yield named(slug, f"Ferry {number}", "gtfs:Route", {"gtfs:routeType": "ferry"})
        for order, port in enumerate(rng.sample(ports, 5), 1):
            facts = {
                "gtfs:route": route,
                "gtfs:stop": thing(slug, port),
                "gtfs:departureTime": f"{6 + 2 * order:02}:{rng.randrange(0, 60, 15):02}:00",
            }
            yield named(slug, f"Call {number}.{order}", "gtfs:StopTime", facts)


DATASETS = [
    Made(
        "gazetteer",
        "ttl",
        gazetteer,
        "The towns and districts of an imaginary county, with their locations and populations.",
        "geography, places, towns",
        CC0,
        endpoint="https://gazetteer.example.org/sparql",
    ),
    Made(
        "rail-stations",
        "ttl",
        rail_stations,
        "Railway stations, the train routes that stop at them and the connections between them.",
        "transport, railway, stations",
        ODBL,
        {"gazetteer": "gn:locatedIn"},
    ),
    Made(
        "bus-stops",
        "nt",
        bus_stops,
        "Every stop of the public bus network, with its location and fare zone.",
        "transport, buses, stops",
        ODBL,
    ),
    Made(
        "ferry-routes",
        "trig",
        ferry_routes,
        "The timetable of passenger ferries: routes, stops and departure times.",
        "transport, ferries, timetable",
        ODBL,
    ),
]
