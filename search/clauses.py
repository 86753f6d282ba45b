"""Conditions on index entries. Each engine only translates this tree."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass


@dataclass(frozen=True)
class Phrase:
    """These tokens, side by side."""

    field: str
    tokens: tuple[str, ...]


@dataclass(frozen=True)
class Prefix:
    """Any token that starts so."""

    field: str
    start: str


@dataclass(frozen=True)
class OneOf:
    field: str
    values: Collection[str] | Collection[int]


@dataclass(frozen=True)
class Between:
    """Both ends are included. An entry with no value never matches."""

    field: str
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class AllOf:
    clauses: tuple[Clause, ...]


@dataclass(frozen=True)
class AnyOf:
    clauses: tuple[Clause, ...]


@dataclass(frozen=True)
class Not:
    clause: Clause


Clause = Phrase | Prefix | OneOf | Between | AllOf | AnyOf | Not
EVERYTHING = AllOf(())
NOTHING = AnyOf(())


def all_of(*clauses: Clause) -> Clause:
    flat = [part for clause in clauses for part in (clause.clauses if isinstance(clause, AllOf) else [clause])]
    return flat[0] if len(flat) == 1 else AllOf(tuple(flat))


def any_of(*clauses: Clause) -> Clause:
    return clauses[0] if len(clauses) == 1 else AnyOf(clauses)


def in_groups(groups: Collection[int]) -> Clause:
    return OneOf("group", groups)


def groups_above(watermark: int) -> Clause:
    """Groups first stored after that one."""
    return Between("group", low=min(max(watermark, 0), 1 << 62) + 1)
