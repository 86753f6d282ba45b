from django.apps import apps
from django.contrib import admin
from django.urls import include, path
from django.utils.module_loading import module_has_submodule

from config import views
from config.first_account import first_account
from config.status import status

# Done here rather than at start-up, so that commands do not import the admin's forms and views.
admin.autodiscover()

urlpatterns = [
    path("", views.home, name="home"),
    path("healthz", views.healthz),
    path("demo/", views.demo, name="demo"),
    path("welcome/<token>/", first_account, name="first-account"),
    path("admin/status/", status, name="status"),
    path("admin/", admin.site.urls),
    *(
        path("", include(f"{app.name}.urls"))
        for app in apps.get_app_configs()
        if app.name != "config" and not app.name.startswith("django") and module_has_submodule(app.module, "urls")
    ),
]
