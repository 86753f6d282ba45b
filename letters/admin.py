from django.contrib import admin

from letters.models import Letter
from records.admin import RecordAdmin


@admin.register(Letter)
class LetterAdmin(RecordAdmin):
    columns = ("category", "agency", "replied_at")
    values = ("agency", "replied_at")
