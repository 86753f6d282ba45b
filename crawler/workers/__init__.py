"""Drives runs through the frontier, fetching, reading and storing, on every core or machine."""
