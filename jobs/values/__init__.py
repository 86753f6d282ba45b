"""Readers of a posting's values. Each takes any text, and gives None for what it cannot read."""
