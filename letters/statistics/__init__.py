"""The letters page, and what it needs to know of each letter: its topics, and the letters like it."""
