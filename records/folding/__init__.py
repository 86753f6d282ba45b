"""Groups the copies of one record."""

from django.dispatch import Signal

# Sent inside the transaction, after stored records have changed group, with `kind` and `moves`: a list of
# (old group, new group). The old group lives on if only some of its records left.
regrouped = Signal()
