"""Job postings, from boards and forums."""
