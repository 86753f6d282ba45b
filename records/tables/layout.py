"""What a kind must say for its records to be imported and exported."""


class Layout:
    pass
