"""CoCoE in plain networkx, as the paper and docs/cocoe.md state it: the kernels' oracle.

Terms are their keys, and every tie goes to the smallest. It shares no code with the package.
"""

import heapq
import math
from collections import Counter, defaultdict
from itertools import combinations, pairwise

import networkx as nx
import numpy as np

# Section 3.1: representations


def matrix(triples):
    """Each node's columns: (p, o) is spelt (o, p, "out"), and (s, p) is (s, p, "to")."""
    rows = defaultdict(set)
    for s, p, o in triples:
        rows[s].add((o, p, "out"))
        rows[o].add((s, p, "to"))
    return rows


def chi_squared(rows):
    observed = Counter(column for row in rows.values() for column in row)
    expected = observed.total() / len(observed)
    return {column: (count - expected) ** 2 / expected for column, count in observed.items()}


def reduced(rows, scores, dimensions):
    """The vector of each node that has one."""
    kept = frozenset(sorted(scores, key=lambda column: (-scores[column], column))[:dimensions])
    return {node: kept & rows[node] for node in sorted(rows) if kept & rows[node]}


def cosine(one, other):
    return len(one & other) / math.sqrt(len(one) * len(other))


def weighted_graph(triples, scores):
    graph = nx.Graph()
    for s, p, o in triples:
        graph.add_nodes_from((s, o))
        if s != o:
            known = graph.get_edge_data(s, o, {"weight": 0})["weight"]
            graph.add_edge(s, o, weight=max(known, scores[o, p, "out"], scores[s, p, "to"]))
    return scaled(graph)


def scaled(graph, precision=float):
    largest = max([1, *nx.get_edge_attributes(graph, "weight").values()])
    for _, _, edge in graph.edges(data=True):
        edge["weight"] = float(precision(edge["weight"] / largest))
    return graph


def similarity_graph(vectors, threshold, limit):
    landmarks = list(dict.fromkeys(vectors.values()))[:limit]
    nearest = {
        vector: max(landmarks, key=lambda each: len(vector & each) ** 2 / len(each))
        for vector in set(vectors.values())
    }
    graph = nx.Graph()
    for node, vector in vectors.items():
        if cosine(vector, nearest[vector]) > threshold:
            graph.add_node(node, vector=nearest[vector])
    for (u, one), (v, other) in combinations(graph.nodes(data="vector"), 2):
        if (similarity := cosine(one, other)) > threshold:
            graph.add_edge(u, v, weight=similarity)
    return graph


# Section 3.2: clustering


def threshold_of(graph, percentile):
    """The percentile of the weights; in G_s, of those between distinct vectors, once each."""
    kinds = {node: vector or node for node, vector in graph.nodes(data="vector")}
    weights = {frozenset((kinds[u], kinds[v])): w for u, v, w in graph.edges(data="weight")}
    weights = sorted(weight for ends, weight in weights.items() if len(ends) == 2)
    return weights[max(math.ceil(len(weights) * percentile / 100) - 1, 0)] if weights else 1


def reach(graph, seed, threshold, clustered):
    """The nodes whose best path from the seed, through no clustered node, is heavy enough."""
    found, queue = set(), [(-1.0, seed)]
    while queue:
        negated, node = heapq.heappop(queue)
        if node not in found:
            found.add(node)
            for neighbour, edge in graph[node].items() if node not in clustered else ():
                if neighbour not in found and -negated * edge["weight"] >= threshold:
                    heapq.heappush(queue, (negated * edge["weight"], neighbour))
    return found


def one_level(graph, percentile, *, overlapping):
    """Each node's home, and the clusters as sets of nodes, in the order of their first at home."""
    threshold, coefficients = threshold_of(graph, percentile), nx.clustering(graph)
    clustered, guests, together = set(), {}, nx.empty_graph(graph)
    for seed in sorted(graph, key=lambda node: (-coefficients[node], node)):
        if seed in clustered:
            continue
        found = reach(graph, seed, threshold, clustered)
        if not overlapping:
            found -= clustered
        if found == {seed} and graph[seed]:
            heaviest = min(graph[seed], key=lambda node: (-graph[seed][node]["weight"], node))
            together.add_edge(seed, heaviest)
        nx.add_star(together, [seed, *(found - clustered)])
        guests[seed] = found & clustered
        clustered |= found
    groups = sorted(nx.connected_components(together), key=min)
    homes = {node: place for place, group in enumerate(groups) for node in group}
    return homes, [group.union(*(guests.get(node, ()) for node in group)) for group in groups]


def cluster_graph(graph, homes, clusters):
    overlaps = defaultdict(set)
    for name, members in clusters.items():
        for node in members:
            if homes[node] != name:
                overlaps[frozenset((homes[node], name))].add(node)
    level = nx.Graph()
    for pair, shared in overlaps.items():
        edges = list(graph.edges(shared, data="weight"))
        full = sum(weight for u, v, weight in edges if u in shared and v in shared)
        partial = sum(weight for u, v, weight in edges if not (u in shared and v in shared))
        level.add_edge(*pair, weight=(2 * full + partial) / 3)
    return scaled(level, np.float32)


def taxonomy(graph, percentile):
    """Each node's tree codes, from the top cluster down to the specific one."""
    homes, specific = one_level(graph, percentile, overlapping=True)
    clusters, parents, count = dict(enumerate(specific)), {}, len(specific)
    while level := cluster_graph(graph, homes, clusters):
        above, groups = one_level(level, percentile, overlapping=False)
        parents |= {child: count + place for child, place in above.items()}
        homes = {node: parents.get(home, home) for node, home in homes.items()}
        clusters = {
            count + place: set().union(*(clusters[child] for child in group))
            for place, group in enumerate(groups)
        }
        count += len(groups)

    def code(cluster):
        return (*code(parents[cluster]), cluster) if cluster in parents else (cluster,)

    codes = defaultdict(set)
    for cluster, members in enumerate(specific):
        for node in members:
            codes[node].add(code(cluster))
    return dict(codes)


def wu_palmer(codes, others):
    def shared_depth(u, v):
        return sum(a == b for a, b in zip(u, v, strict=False))

    if codes & others:
        return 1
    pairs = ((u, v) for u in codes for v in others)
    return max((2 * shared_depth(u, v) / (len(u) + len(v)) for u, v in pairs), default=0)


# Sections 3.3 and 3.4: walks and measures


class Reference:
    def __init__(self, triples, method):
        columns = triples.subjects.tolist(), triples.predicates.tolist(), triples.objects.tolist()
        triples = list(zip(*columns, strict=True))
        rows = matrix(triples)
        scores = chi_squared(rows)
        self.nodes = sorted(rows)
        self.vectors = reduced(rows, scores, method.dimensions)
        self.graph = weighted_graph(triples, scores)
        self.similar = similarity_graph(
            self.vectors, method.cosine_threshold, method.similarity_vectors
        )
        self.taxonomies = {
            "weight": taxonomy(self.graph, method.cluster_percentile),
            "similarity": taxonomy(self.similar, method.cluster_percentile),
        }

    def preference(self, heuristic, name, node, neighbour):
        if heuristic in ("H1", "H2"):
            return self.graph[node][neighbour]["weight"] if heuristic == "H2" else 0
        codes = self.taxonomies[name]
        likeness = wu_palmer(codes.get(node, set()), codes.get(neighbour, set()))
        return likeness if heuristic == "H3" else -likeness

    def walk(self, heuristic, name, length, chance):
        walk = [chance.choice(self.nodes)]
        for _ in range(length):
            node = walk[-1]
            ranked = list(self.graph[node]) or [node]
            chance.shuffle(ranked)
            if len(ranked) > 1:
                ranked.sort(key=lambda v: (v in walk, -self.preference(heuristic, name, node, v)))
            taken = (v for rank, v in enumerate(ranked, 1) if chance.random() < 1 / (rank + 1))
            walk.append(next(taken, chance.choice(ranked)))
        return walk

    def along(self, walk, names):
        values = named(None, "HIJ", coherences(walk, self.vectors, cosine))
        for name in names:
            values |= named(name, "EFG", coherences(walk, self.taxonomies[name], wu_palmer))
            values |= named(name, "KL", entropies(set(walk), self.taxonomies[name]))
        return values

    def around(self, walk, radius, names):
        nodes = set(walk)
        for _ in range(radius):
            nodes |= {neighbour for node in nodes for neighbour in self.graph[node]}
        envelope = nx.Graph()
        envelope.add_nodes_from(nodes)
        envelope.add_edges_from((u, v) for u in nodes for v in self.graph[u] if v in nodes)
        sizes = [len(block) for block in nx.biconnected_components(envelope)]
        mean_size = sum(sizes) / len(sizes) if sizes else 0
        clustering = nx.average_clustering(envelope, set(walk))
        values = named(None, "ABCD", (len(nodes), len(sizes), mean_size, clustering))
        for name in names:
            values |= named(name, "MN", entropies(nodes, self.taxonomies[name]))
        return values


def coherences(walk, meanings, similarity):
    known = [meanings[node] for node in walk if node in meanings]
    if len(known) < 2:
        return math.nan, math.nan, math.nan
    steps = [similarity(one, other) for one, other in pairwise(known)]
    return similarity(known[0], known[-1]), math.prod(steps), sum(steps) / len(steps)


def entropies(nodes, codes):
    for level in (0, -1):
        sizes = Counter(
            cluster for node in nodes for cluster in {code[level] for code in codes.get(node, ())}
        )
        total = sizes.total()
        shares = [size / total for size in sizes.values()]
        yield -sum(share * math.log2(share) for share in shares) if shares else math.nan


def named(name, letters, values):
    return {(name, letter): value for letter, value in zip(letters, values, strict=True)}
