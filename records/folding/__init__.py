"""Groups the copies of one record."""
