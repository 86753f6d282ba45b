"""From a reply to rows and fields. Plain functions, with no Django and no network."""
