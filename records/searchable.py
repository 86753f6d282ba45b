"""What a kind must say for its records to be searched."""


class Searchable:
    pass
