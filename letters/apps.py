from django.apps import AppConfig
from django.utils.translation import pgettext_lazy


class LettersConfig(AppConfig):
    name = "letters"
    verbose_name = pgettext_lazy("section of the admin", "Letters")
