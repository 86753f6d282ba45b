"""What a site's recipe says, and how it is read from TOML."""
