from django.apps import apps
from django.contrib import admin
from django.urls import include, path
from django.utils.module_loading import module_has_submodule

# Done here rather than at start-up, so that commands do not import the admin's forms and views.
admin.autodiscover()
admin.site.site_header = admin.site.site_title = "Gleanery"

urlpatterns = [
    path("admin/", admin.site.urls),
    *(
        path("", include(f"{app.name}.urls"))
        for app in apps.get_app_configs()
        if app.name != "config" and not app.name.startswith("django") and module_has_submodule(app.module, "urls")
    ),
]
