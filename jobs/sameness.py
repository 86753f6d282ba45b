from records.folding.rules import Sameness

SAMENESS = Sameness()
