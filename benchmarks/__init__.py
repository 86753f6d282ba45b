"""Each module measures one job beside a peer: `python -m benchmarks.NAME`."""
