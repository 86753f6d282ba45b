from datetime import timedelta

from records.periodic import periodic


@periodic(timedelta(minutes=1))
def send_digests() -> None:
    from inbox import digests

    digests.send_due()
