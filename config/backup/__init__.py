"""One file that holds a whole installation, whichever database it came from or goes to."""


def list_counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {plural}" for plural, count in counts.items())
