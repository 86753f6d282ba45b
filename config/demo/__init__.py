"""A few invented sites, crawled for real, so that a newcomer sees filled pages."""
