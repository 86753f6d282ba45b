"""Records as rows: importing and exporting table files."""
