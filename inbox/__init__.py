"""What each reader has read, saved and asked to be told about."""
