"""Pages that were saved as files: read by a command, queued for the workers, or uploaded."""
