from records.models import folding, mail, upload
from records.models.counter import Counter
from records.models.outbox import Outbox
from records.models.record import Record

__all__ = ["Counter", "Outbox", "Record", "folding", "mail", "upload"]
