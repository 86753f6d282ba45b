from typing import Any

from django.contrib import admin
from django.contrib.admin.widgets import AdminTextareaWidget
from django.db import models
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from jobs.models import Job, SkillDictionary
from jobs.values.skills import built_in_dictionary
from records.admin import RecordAdmin


@admin.register(Job)
class JobAdmin(RecordAdmin):
    columns = ("company", "city", "salary_text")
    values = (
        "city", "district", "salary_min", "salary_max", "salary_currency", "salary_period", "salary_months",
        "monthly_pay", "education", "experience_min", "experience_max", "tags", "skills", "heat", "expires_at",
    )  # fmt: skip
    search_fields = ("title", "company")


@admin.register(SkillDictionary)
class SkillDictionaryAdmin(admin.ModelAdmin):
    """One page, which starts from the built-in dictionary. Saving it empty goes back to that."""

    formfield_overrides = {models.TextField: {"widget": AdminTextareaWidget({"rows": 30})}}

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return redirect("admin:jobs_skilldictionary_change", 1)

    def get_object(self, request: HttpRequest, object_id: str, from_field: Any = None) -> SkillDictionary:
        dictionary = SkillDictionary.objects.first() or SkillDictionary(pk=1)
        dictionary.text = dictionary.text or built_in_dictionary()
        return dictionary

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
