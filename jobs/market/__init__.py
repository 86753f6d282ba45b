"""The job market page."""
