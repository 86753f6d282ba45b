from datetime import timedelta

from records.periodic import periodic
lazy from inbox import digests


@periodic(timedelta(minutes=1))
def send_digests() -> None:
    digests.send_due()
