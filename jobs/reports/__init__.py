"""The four reports: computed for any search, stored each day, and published to other databases."""
