"""Entities from and to the brackets that mark them on the lines of a CoNLL file."""

import logging
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from comealps_datasets.corpus.gold.conll import ConllDocument
from comealps_datasets.records.errors import InputError
from comealps_datasets.records.treebank import Entity, NodeMention, TreebankDocument

logger = logging.getLogger(__name__)

MAX_NESTING = 200  # mentions over one word; a mention lists its nodes, so this keeps memory linear

# `e5[2/3]` is the second of the three parts of a discontinuous mention of e5.
_PART = re.compile(r"(.+)\[(\d+)/(\d+)\]")


@dataclass
class _Unfinished:
    entity: str
    head: str  # as written: its position among the mention's nodes, from 1
    line: int
    nodes: list[int] = field(default_factory=list)


def read_entities(document: ConllDocument) -> tuple[Entity, ...]:
    """The entities in the order of their first mentions, with the heads that the brackets name."""
    return tuple(sorted(entities_by_id(document).values(), key=lambda chain: _text_order(chain[0])))


def entities_by_id(document: ConllDocument) -> dict[str, Entity]:
    names = ["eid" if name == "GRP" else name for name in document.layout.split("-")]
    entities: dict[str, list[NodeMention]] = defaultdict(list)
    opened: dict[str, list[tuple[_Unfinished, int]]] = defaultdict(list)  # by label; with the first node
    awaited: dict[str, list[_Unfinished]] = defaultdict(list)  # by the label of the next part

    depth = 0

    def error(line: int, problem: str) -> InputError:
        return InputError(f"{document.path}, line {line}: {problem}")

    for node, row in enumerate(row for sentence in document.sentences for row in sentence.node_rows):
        for bracket in row.brackets:
            label = bracket.strip("()")
            if label == bracket:
                raise error(row.line, f"{bracket!r} in Entity is not a bracket like `(e1-person-2` or `e1)`")
            if bracket.startswith("("):
                fields = dict(zip(names, label.split("-"), strict=False))
                label = fields.get("eid", "")
                if not label:
                    raise error(row.line, f"{bracket} has no entity id in the layout {document.layout}")
                entity, part, _ = _parts(label)
                if part > 1 and not awaited[label]:
                    raise error(row.line, f"{label} continues a mention whose earlier part is missing")
                mention = awaited[label].pop() if part > 1 else _Unfinished(entity, "", row.line)
                mention.head = fields.get("head") or mention.head
                opened[label].append((mention, node))
                depth += 1
                if depth > MAX_NESTING:
                    raise error(
                        row.line, f"over {MAX_NESTING} mentions are open; are closing brackets missing?"
                    )
            if not bracket.endswith(")"):
                continue
            if not opened[label]:
                raise error(row.line, f"a mention of {label} ends, but none has started")
            mention, first = opened[label].pop()
            depth -= 1
            mention.nodes.extend(range(first, node + 1))
            entity, part, parts = _parts(label)
            if part < parts:
                awaited[f"{entity}[{part + 1}/{parts}]"].append(mention)
                continue
            nodes = tuple(sorted(set(mention.nodes)))
            if mention.head and not (mention.head.isdecimal() and 1 <= int(mention.head) <= len(nodes)):
                raise error(mention.line, f"the head of {entity} is {mention.head!r}, not 1 to {len(nodes)}")
            entities[entity].append(
                NodeMention(nodes, nodes[int(mention.head) - 1] if mention.head else None)
            )

    unfinished = [mention for stack in opened.values() for mention, _ in stack]
    unfinished += [mention for stack in awaited.values() for mention in stack]
    if unfinished:
        mention = min(unfinished, key=lambda mention: mention.line)
        raise error(mention.line, f"a mention of {mention.entity} starts, but never ends")
    # The official scorer gives a span that is in two entities to the later one, so the order is its order.
    return {name: tuple(sorted(entities[name], key=_text_order)) for name in sorted(entities)}


def _parts(label: str) -> tuple[str, int, int]:
    match = _PART.fullmatch(label)
    return (match[1], int(match[2]), int(match[3])) if match else (label, 1, 1)


def _text_order(mention: NodeMention) -> tuple[int, int]:
    return mention.nodes[0], -len(mention.nodes)


def write_entities(document: TreebankDocument, ids: Iterable[str], *, heads: bool) -> dict[int, list[str]]:
    """The brackets of each node that has any. The entities take the `ids` in turn.

    A mention that brackets cannot hold is shortened around its head, with a warning in the log.
    """
    sentence_starts = [sentence.start for sentence in document.sentence_nodes]
    parts, shortened = [], []
    for entity, name in zip(document.entities, ids, strict=False):
        for given, mention in _writable(entity, sentence_starts):
            if mention != given:
                shortened.append(given)
            runs = _runs(mention.nodes)
            fields = f"--{mention.nodes.index(_head(mention)) + 1}" if heads else ""
            for number, run in enumerate(runs, 1):
                parts.append((run, f"{name}[{number}/{len(runs)}]" if len(runs) > 1 else name, fields))
    if shortened:
        logger.warning(
            "document %r: shortened %d mention(s) that cross a sentence's end or another mention of their "
            "entity, which brackets cannot express; the first is %r",
            document.doc_id,
            len(shortened),
            " ".join(document.nodes[node].form for node in shortened[0].nodes),
        )

    opening: dict[int, list[str]] = defaultdict(list)
    closing: dict[int, list[str]] = defaultdict(list)
    for run, label, fields in sorted(parts, key=lambda part: (part[0].start, -len(part[0]))):
        opening[run.start].append(f"({label}{fields}" + ")" * (len(run) == 1))
        if len(run) > 1:
            closing[run[-1]].insert(0, f"{label})")
    # CorefUD's order: what ends precedes what starts, except that lone words go inside what ends.
    return {
        node: opening[node] + closing[node]
        if all(bracket.endswith(")") for bracket in opening[node])
        else closing[node] + opening[node]
        for node in opening.keys() | closing.keys()
    }


def _writable(entity: Entity, sentence_starts: Sequence[int]) -> Iterable[tuple[NodeMention, NodeMention]]:
    """Each mention, and as much of it as is in one sentence and crosses no earlier one."""
    within_reach: list[list[range]] = []
    for given in sorted(entity, key=_text_order):
        within_reach = [runs for runs in within_reach if runs[-1].stop > given.nodes[0]]
        mention = _between(given, sentence_starts)
        while edges := next(
            filter(None, (_conflict(runs, _runs(mention.nodes)) for runs in within_reach)), None
        ):
            mention = _between(mention, edges)
        within_reach.append(_runs(mention.nodes))
        yield given, mention


def _conflict(earlier: Sequence[range], later: Sequence[range]) -> list[int]:
    """Where to cut `later` if a reader would mix up the brackets of two mentions of one entity."""
    if len(earlier) > 1 and len(later) > 1:  # nothing says which part continues which mention
        apart = earlier[-1].stop <= later[0].start or later[-1].stop <= earlier[0].start
        return [] if apart else _edges(later)
    # A closing bracket ends the latest mention that started.
    cross = any(
        a.start < b.start < a.stop < b.stop or b.start < a.start < b.stop < a.stop
        for a in earlier
        for b in later
    )
    return _edges(earlier) if cross else []


def _between(mention: NodeMention, edges: Sequence[int]) -> NodeMention:
    """The part of `mention` that none of the ascending `edges` separates from its head."""
    side = bisect_right(edges, _head(mention))
    return NodeMention(
        tuple(node for node in mention.nodes if bisect_right(edges, node) == side), mention.head
    )


def _head(mention: NodeMention) -> int:
    return mention.nodes[0] if mention.head is None else mention.head


def _runs(nodes: Sequence[int]) -> list[range]:
    groups = (
        [node for _, node in run] for _, run in groupby(enumerate(nodes), lambda pair: pair[1] - pair[0])
    )
    return [range(group[0], group[-1] + 1) for group in groups]


def _edges(runs: Sequence[range]) -> list[int]:
    return [edge for run in runs for edge in (run.start, run.stop)]
