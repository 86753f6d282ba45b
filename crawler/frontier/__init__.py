"""What to fetch next. All of it is in the database, so a run can be killed at any moment."""
