from inbox.models.marks import Inbox, Mark
from inbox.models.searches import Channel, Delivery, Reported, SavedSearch
from inbox.models.tokens import Token

__all__ = ["Channel", "Delivery", "Inbox", "Mark", "Reported", "SavedSearch", "Token"]
