"""Citizens' letters and their replies."""
