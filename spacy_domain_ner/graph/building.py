"""Build the graph: one node for each distinct entity, and edges that carry their passages."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping
from itertools import groupby

import networkx as nx

from ..documents import Mention, Passage, Result
from ..reports.accidents import Accident, find_accident, group_by_accident
from ..reports.names import spelling_key, standard_name
from ..reports.tables import without_controls
from .equipment import Thing, find_things
from .hazop import KINDS, worksheet_statements
from .rolling import rolling_links

ACCIDENT_EDGES = {
    "DATE": "HAPPENED_ON",
    "LOC": "HAPPENED_AT",
    "CHEM": "INVOLVES_CHEMICAL",
    "EVENT": "HAS_EVENT",
    "CAUSE": "HAS_CAUSE",
    "LOSS": "HAS_LOSS",
}
_COMMON_NOUN = re.compile(".{1,2}|.{2}[阀表计]|.?管[线道]")  # 泵, 安全阀: a plant has many, however few are tagged


def build_graph(results: Iterable[Result]) -> nx.MultiDiGraph:
    """Nodes have `kind`, `name`, `source` and `location`. Edges have `kind`, `source`, `location` and `passage`."""
    builder = _Builder()
    for _, of_file in groupby(results, lambda result: result.passage.source):
        builder.add_file(list(of_file))
    return builder.finish()


class _Builder:
    def __init__(self) -> None:
        self.graph = nx.MultiDiGraph()
        self.ids: dict[Hashable, str] = {}
        self.spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.edges: set[tuple[str, ...]] = set()

    def add_file(self, results: list[Result]) -> None:
        statements = list(worksheet_statements(results))
        study_nodes = {statement.result.passage: statement.study_node for statement in statements}
        entities = self._add_entities(results, study_nodes)
        for statement in statements:
            passage = statement.result.passage
            node = self._node(statement.key, KINDS[statement.role], passage.text, passage)
            if statement.parent:
                self._edge(self.ids[statement.parent], statement.edge, node, passage, passage.text)
            for entity in entities.get(passage, ()):
                self._edge(node, "INVOLVES", entity, passage, passage.text)
        for result in results:
            for head, kind, tail in rolling_links(result):
                ends = self._entity(head, result.passage), self._entity(tail, result.passage)
                self._edge(ends[0], kind, ends[1], result.passage, result.context(head, tail))
        for group in group_by_accident(results):
            if accident := find_accident(group):
                self._add_accident(accident)

    def _add_entities(self, results: list[Result], study_nodes: Mapping[Passage, Hashable]) -> dict[Passage, list[str]]:
        """Each passage's entity nodes. A bare name is a tagged unit if just one in its study node has that name."""
        things = [(result.passage, thing) for result in results for thing in find_things(result)]
        tags = defaultdict(set)
        for passage, thing in things:
            if thing.name and not _COMMON_NOUN.fullmatch(thing.name):
                tags[study_nodes.get(passage), spelling_key(thing.name)].add(thing.tag)
        entities = defaultdict(list)
        for passage, thing in things:
            # A recommendation may well be to add another unit of the same name.
            if (
                not thing.tag
                and thing.mention.label == "EQU"
                and not (passage.cell and passage.cell.role == "recommendation")
            ):
                candidates = tags.get((study_nodes.get(passage), spelling_key(thing.mention.text)), set())
                if len(candidates) == 1:
                    thing = Thing(thing.mention, min(candidates), thing.mention.text)
            node = self._unit(thing.tag, passage) if thing.tag else self._entity(thing.mention, passage)
            self.spellings[node][thing.name if thing.tag else thing.mention.text] += 1
            entities[passage].append(node)
        return entities

    def _add_accident(self, accident: Accident) -> None:
        opening = accident.opening.passage
        name = " ".join(fact.name for label in ("DATE", "LOC", "CHEM", "EVENT") for fact in accident.facts[label][:1])
        node = self._node(object(), "ACCIDENT", name or opening.text[:30], opening)
        self.graph.nodes[node].update({kind: float(total) for kind, total in accident.totals.items()})
        for label, kind in ACCIDENT_EDGES.items():
            for mention, result in accident.facts[label]:
                self._edge(node, kind, self._entity(mention, result.passage), result.passage, result.context(mention))

    def _unit(self, tag: str, passage: Passage) -> str:
        return self._node(("tag", tag), "EQU", tag, passage, tag=tag)

    def _entity(self, mention: Mention, passage: Passage) -> str:
        standard = standard_name(mention)
        node = self._node((mention.label, spelling_key(standard or mention.text)), mention.label, "", passage)
        if standard:
            self.graph.nodes[node]["name"] = standard
        return node

    def _node(self, key: Hashable, kind: str, name: str, passage: Passage, **more: str) -> str:
        if (node := self.ids.get(key)) is None:
            node = self.ids[key] = f"n{len(self.ids)}"
            self.graph.add_node(node, kind=kind, name=without_controls(name), **_place(passage), **more)
        return node

    def _edge(self, head: str, kind: str, tail: str, passage: Passage, text: str) -> None:
        if (key := (head, kind, tail, passage.source, passage.location, text)) not in self.edges:
            number = len(self.edges)
            self.edges.add(key)
            self.graph.add_edge(head, tail, f"e{number}", kind=kind, **_place(passage), passage=without_controls(text))

    def finish(self) -> nx.MultiDiGraph:
        for node, counts in self.spellings.items():
            data = self.graph.nodes[node]
            spellings = [without_controls(text) for text, _ in counts.most_common() if text]
            name = " ".join([*spellings[:1], data["tag"]]) if "tag" in data else data["name"] or spellings[0]
            data.update(name=name, spellings="; ".join(spellings), mentions=counts.total())
        return self.graph


def _place(passage: Passage) -> dict[str, str]:
    return {"source": without_controls(passage.source), "location": without_controls(passage.location)}
