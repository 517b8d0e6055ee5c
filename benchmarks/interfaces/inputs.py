"""What a user might ask of a store, drawn at random."""

import random

from benchmarks.harness import DUMPS, WORK
from lodkin import api
from lodkin.publish import paths

DUMP = DUMPS / "stardog-music.ttl.gz"
TOP_TEN = """SELECT ?similar ?score {{
    <{}> lk:similarity [ lk:dataset ?similar ; lk:score ?score ; lk:rank ?rank ]
}} ORDER BY ?rank LIMIT 10"""
LARGEST_TOPIC = """SELECT ?topic (COUNT(*) AS ?datasets) { [] lk:topic ?topic }
GROUP BY ?topic ORDER BY DESC(?datasets) LIMIT 1"""
_VALUES = "SELECT ?value {{ <{}> {} ?value }} ORDER BY ?value"
_GOLD_QUERIES = 200


class Inputs:
    def __init__(self, store, seed):
        self.store = store
        self.settings = api.Settings(store=store, follow=False)
        self.index = api.open_index(store)
        self._chance = random.Random(seed)

    def slug(self):
        return self._chance.choice(self.index.slugs)

    def iri(self):
        return self._chance.choice(self.index.model.iris)

    def word(self):
        return self._chance.choice(self.index.title(self.slug()).split())

    def topic(self):
        return self._chance.choice(self.index.topics.identity.numbers)

    def top_ten(self):
        return TOP_TEN.format(self._uri())

    def resource(self):
        """An IRI from some dataset's data, or else a dataset's own."""
        return self._chance.choice(self._values("void:exampleResource") or [self.iri()])

    def star(self):
        """A query for two properties of some dataset."""
        while not (properties := self._values("void:propertyPartition/void:property")):
            pass
        first, second = self._chance.choices(properties, k=2)
        return f"SELECT * {{ ?thing <{first}> ?one ; <{second}> ?other }}"

    def gold(self):
        """A table of pairs: some datasets, each with its nearest. It serves only for timing."""
        file = WORK / "interfaces-gold.csv"
        slugs = {self.slug() for _ in range(_GOLD_QUERIES)}
        pairs = ((slug, kin.slug) for slug in sorted(slugs) for kin in self.index.similar(slug, 1))
        file.write_text("".join(f"{one},{other}\n" for one, other in pairs))
        return file

    def _uri(self):
        return self.index.base_url + paths.dataset(self.slug())

    def _values(self, path):
        rows = api.query(_VALUES.format(self._uri(), path), self.settings)
        return [str(row.value) for row in rows]
