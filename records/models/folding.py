from django.db import models


class FoldKey(models.Model):
    """Files a record under a hash that its copies will look it up by."""

    kind = models.CharField(max_length=30)
    hash = models.BigIntegerField(db_index=True)
    # 0 marks a block that has overflowed.
    record = models.BigIntegerField(db_index=True)
