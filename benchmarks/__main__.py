"""Runs the comparisons of docs/performance.md, one after another. Each checks its results before it reports a time."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.measure import ROOT

BESIDE_PEERS = ("crawl", "importing", "letters", "search", "market")
FURTHER = ("everything", "endurance", "workers")
SHARING_JOBS = ("search", "market", "everything")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--all", action="store_true", help=f"also run: {', '.join(FURTHER)}")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        for name in BESIDE_PEERS + (FURTHER if parser.parse_args().all else ()):
            print(f"\n## {name}\n", flush=True)
            words = ["--home", str(Path(scratch, "home"))] if name in SHARING_JOBS else []
            if subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *words], cwd=ROOT).returncode:
                sys.exit(f"benchmarks.{name} failed.")


if __name__ == "__main__":
    main()
