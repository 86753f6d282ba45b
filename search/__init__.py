"""Text analysis, the query language, the engines, and the search pages and API."""
