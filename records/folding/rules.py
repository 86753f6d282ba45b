"""What a kind must say for its records to be folded."""


class Sameness:
    pass
