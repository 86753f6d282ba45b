from django.db import connection, models


class Counter(models.Model):
    """Hands out a kind's record and group ids."""

    kind = models.CharField(max_length=30, primary_key=True)
    last = models.BigIntegerField()

    @staticmethod
    def take(kind: str, count: int) -> range:
        """Reserve ids. The row stays locked until the transaction ends, even for a count of 0.

        So one kind has one writer at a time: two workers cannot start two groups for one job, and ids are
        committed in rising order, which lets "newer than this id" stand for "stored since then".
        """
        with connection.cursor() as cursor:
            cursor.execute(
                "INSERT INTO records_counter (kind, last) VALUES (%s, %s) "
                "ON CONFLICT (kind) DO UPDATE SET last = records_counter.last + excluded.last RETURNING last",
                [kind, count],
            )
            (last,) = cursor.fetchone()
        return range(last - count + 1, last + 1)
