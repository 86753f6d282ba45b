"""The admin pages that other packages bring: users, groups and beat's schedule."""

from typing import Any

from axes.admin import AccessFailureLog, AccessLog
from django import forms
from django.contrib import admin
from django.contrib.auth import admin as auth
from django.contrib.auth.models import Group, Permission, User
from django.http import HttpRequest
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _
from django_celery_beat.admin import ClockedSchedule, CrontabSchedule, IntervalSchedule, PeriodicTask, SolarSchedule

_ACTIONS = {"add": _("Add"), "change": _("Change"), "delete": _("Delete"), "view": _("View")}


class PermissionsField(forms.ModelMultipleChoiceField):
    """Django stores each permission's name in English, so here it is put together anew."""

    def label_from_instance(self, permission: Any) -> str:
        return f"{capfirst(permission.content_type.name)}: {_ACTIONS[permission.codename.partition('_')[0]]}"


class PlainChoices(admin.ModelAdmin):
    """Boxes to tick, and only for the models that have a page."""

    def formfield_for_manytomany(self, db_field: Any, request: Any = None, **options: Any) -> Any:
        if db_field.related_model is Permission:
            shown = ["mailserver", *(model._meta.model_name for model in self.admin_site._registry)]
            options["queryset"] = Permission.objects.filter(content_type__model__in=shown).select_related()
            options["form_class"] = PermissionsField
        return super().formfield_for_manytomany(db_field, request, widget=forms.CheckboxSelectMultiple, **options)


# Importing them from their admin modules has registered them.
admin.site.unregister([User, Group, PeriodicTask, AccessFailureLog, AccessLog])
admin.site.unregister([ClockedSchedule, CrontabSchedule, IntervalSchedule, SolarSchedule])


@admin.register(User)
class UserAdmin(PlainChoices, auth.UserAdmin):
    filter_horizontal = ()


@admin.register(Group)
class GroupAdmin(PlainChoices, auth.GroupAdmin):
    filter_horizontal = ()


@admin.register(PeriodicTask)
class PeriodicTaskAdmin(admin.ModelAdmin):
    """Only a list: beat writes these rows anew at each start, and a site's schedule is in its recipe."""

    list_display = fields = ("name", "interval", "last_run_at")
    ordering = ("name",)

    def has_add_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission
