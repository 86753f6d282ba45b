"""The admin of users and groups. Django stores each permission's name in English, so here it is put together anew."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth import admin as auth
from django.contrib.auth.models import Group, Permission, User
from django.http import HttpRequest
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

_ACTIONS = {"add": _("Add"), "change": _("Change"), "delete": _("Delete"), "view": _("View")}


class PermissionsField(forms.ModelMultipleChoiceField):
    def label_from_instance(self, permission: Any) -> str:
        return f"{capfirst(permission.content_type.name)}: {_ACTIONS[permission.codename.partition('_')[0]]}"


class PlainChoices(admin.ModelAdmin):
    """Boxes to tick, and only for the models that have a page."""

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **options: Any) -> Any:
        if db_field.related_model is Permission:
            shown = ["mailserver", *(model._meta.model_name for model in self.admin_site._registry)]
            options["queryset"] = Permission.objects.filter(content_type__model__in=shown).select_related()
            options["form_class"] = PermissionsField
        return super().formfield_for_manytomany(db_field, request, widget=forms.CheckboxSelectMultiple, **options)


admin.site.unregister([User, Group])


@admin.register(User)
class UserAdmin(PlainChoices, auth.UserAdmin):
    filter_horizontal = ()


@admin.register(Group)
class GroupAdmin(PlainChoices, auth.GroupAdmin):
    filter_horizontal = ()
