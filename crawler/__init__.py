"""Sites and their runs: frontier, fetch, extract, store."""
