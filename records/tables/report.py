"""Says how a table's columns were understood."""

lazy from wcwidth import clip, ljust

from records.tables.columns import BY_CONTENT, EXTRA, SKIP
from records.tables.table import Plan


def describe_columns(plan: Plan) -> str:
    lines = []
    for column in plan.columns:
        reason = " (by its content)" if column.reason == BY_CONTENT and column.target != EXTRA else ""
        example = column.examples[0] if column.examples else ""
        lines.append(
            f"{column.number:4} {_fit(column.header, 22)} {_fit(column.target + reason, 30)} {_fit(example, 40)}"
        )
    return "\n".join(line.rstrip() for line in lines)


def suggest_map(plan: Plan) -> str:
    pairs = [f"{column.number}={column.target}" for column in plan.columns if column.target not in (EXTRA, SKIP)]
    has_title = any(column.target == "title" for column in plan.columns)
    return f"--map {','.join(pairs) if has_title else 'NUMBER=title'}"


def _fit(text: str, width: int) -> str:
    """Cut or pad to this many cells of a terminal, and leave out what could steer one."""
    return ljust(clip("".join(filter(str.isprintable, text)), 0, width), width)
