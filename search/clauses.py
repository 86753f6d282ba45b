"""Conditions on index entries. Each engine only translates this tree."""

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
    """Like `any_of`, it drops what makes no difference, which an engine would still test on every match."""
    flat = [part for clause in clauses for part in (clause.clauses if isinstance(clause, AllOf) else [clause])]
    flat = [part for part in flat if part != Not(NOTHING)]
    return flat[0] if len(flat) == 1 else AllOf(tuple(flat))


def any_of(*clauses: Clause) -> Clause:
    kept = tuple(clause for clause in clauses if clause != NOTHING)
    return kept[0] if len(kept) == 1 else AnyOf(kept)


def in_groups(groups: Collection[int]) -> Clause:
    return OneOf("group", groups) if groups else NOTHING


def groups_above(watermark: int) -> Clause:
    """Groups first stored after that one."""
    return Between("group", low=min(watermark, 1 << 62) + 1) if watermark > 0 else EVERYTHING
