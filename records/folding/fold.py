"""Puts new and edited records in their groups.

A group is all the records that copies link, directly or through others. A record that matches two groups merges them,
so the groups come out the same in any order of arrival.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from records import bulk
from records.folding import groups
from records.folding.index import Index, forget
from records.folding.rules import Sketch
from records.kinds import Kind
from records.models import Counter

# A stored record's id, group, pinned and fold_reason, with the `sketch` of its present content.
Edited = Mapping[str, Any]
_EXPLAIN = "SET fold_reason = %s WHERE id = %s"


class _Links:
    """Disjoint sets of whole groups, under their ids, and of loose records, under their ids negated."""

    def __init__(self, pinned: set[int]) -> None:
        self.pinned = pinned
        self.parents: dict[int, int] = {}

    def find(self, node: int) -> int:
        root = node
        while root in self.parents:
            root = self.parents[root]
        while node != root:
            self.parents[node], node = root, self.parents[node]
        return root

    def may_join(self, one: int, other: int) -> bool:
        one, other = self.find(one), self.find(other)
        return one != other and not (one in self.pinned and other in self.pinned)

    def join(self, one: int, other: int) -> None:
        """A pinned group stays the root, which is how `may_join` sees it."""
        one, other = self.find(one), self.find(other)
        if one in self.pinned:
            one, other = other, one
        self.parents[one] = other


def fold(
    kind: Kind, new: Mapping[int, Sketch | None], edited: Sequence[Edited] = (), *, last_group: int | None = None
) -> int:
    """Call in a transaction that holds the kind's counter, once the rows are written, each new one as its own group.

    Stored records in groups past `last_group` are ignored. Returns how many of the new records joined a group.
    """
    if not kind.sameness:
        groups.announce(kind, (), new)
        return 0
    old = {row["id"]: row for row in sorted(edited, key=lambda row: (not row["pinned"], row["id"]))}
    occupied = forget(kind, {id_: row["group"] for id_, row in old.items()}) if old else set()
    occupied |= {row["group"] for row in edited if row["pinned"]}
    batch = {id_: row["sketch"] for id_, row in old.items()} | dict(new)
    index = Index(kind, {id_: sketch for id_, sketch in batch.items() if sketch}, last_group)
    # An admin has decided where a pinned record belongs, so it stands for its group.
    nodes = {id_: old[id_]["group"] if id_ in old and old[id_]["pinned"] else -id_ for id_ in batch} | index.groups
    links, reasons = _link(kind, index, batch, nodes)
    index.save()

    linked = {*links.parents, *links.parents.values()}
    alone = new.keys() - {-node for node in linked}
    sets: dict[int, list[int]] = defaultdict(list)
    for node in dict.fromkeys([*(nodes[id_] for id_ in sorted(batch.keys() - alone)), *linked]):
        sets[links.find(node)].append(node)
    targets: dict[int, int] = {}
    for root, members in sets.items():
        group = root if root in links.pinned else _choose_id(kind, members, old, occupied)
        occupied.add(group)
        targets |= dict.fromkeys(members, group)
    bulk.execute(kind.model, _EXPLAIN, [(reasons[id_], id_) for id_ in index.unexplained & reasons.keys()])
    return _move(kind, targets, old, reasons, alone)


def _move(
    kind: Kind, targets: Mapping[int, int], old: Mapping[int, Edited], reasons: Mapping[int, str], alone: set[int]
) -> int:
    """Write each node's group and reason, where they have changed."""
    merges = [(node, group) for node, group in targets.items() if node > 0 and node != group]
    moves, changed, movers, explained = set(merges), set(alone), [], []
    for id_, group in ((-node, group) for node, group in targets.items() if node < 0):
        row, reason = old.get(id_), reasons.get(id_)
        if group != (row["group"] if row else id_):
            movers.append((group, groups.UNSETTLED, reason, id_))
            if row:
                moves.add((row["group"], group))
        elif not row or reason != row["fold_reason"]:
            explained.append((reason, id_))
        else:
            continue
        changed.add(group)
    groups.merge(kind, merges)
    bulk.execute(kind.model, 'SET "group" = %s, duplicate_of = %s, fold_reason = %s WHERE id = %s', movers)
    bulk.execute(kind.model, _EXPLAIN, explained)
    groups.settle(kind, {group for group, *_ in movers}.union(*moves))
    groups.announce(kind, moves, changed)
    return sum(id_ not in old for *_, id_ in movers)


def _link(
    kind: Kind, index: Index, batch: Mapping[int, Sketch | None], nodes: Mapping[int, int]
) -> tuple[_Links, dict[int, str]]:
    assert kind.sameness
    decided = kind.model.objects.filter(pinned=True).values_list("group", flat=True).distinct()
    links = _Links(set(decided) if any(node > 0 for node in nodes.values()) else set())
    reasons: dict[int, str] = {}
    for id_, sketch in batch.items():
        if not sketch or not (candidates := index.add(id_)):
            continue
        if any(links.find(nodes[other]) in links.pinned for other in candidates):
            # It can join only one side of a split, so the nearer side goes first.
            candidates.sort(key=lambda other: sketch.distance(index.sketches[other]))
        for other in candidates:
            theirs = index.sketches[other]
            if sketch.block == theirs.block and links.may_join(nodes[id_], nodes[other]):
                reason = kind.sameness.judge(sketch, theirs)
                if reason:
                    links.join(nodes[id_], nodes[other])
                    reasons.setdefault(id_, reason.value)
                    reasons.setdefault(other, reason.value)
    return links, reasons


def _choose_id(kind: Kind, members: list[int], old: Mapping[int, Edited], occupied: set[int]) -> int:
    """The oldest id that these may keep: read marks hang on it."""
    ids = [node if node > 0 else -node for node in members if -node not in old]
    ids += [group for node in members if -node in old and (group := old[-node]["group"]) not in occupied]
    return min(ids) if ids else Counter.take(kind.name, 1)[0]
