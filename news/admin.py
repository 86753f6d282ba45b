from django.contrib import admin

from news.models import Article
from records.admin import RecordAdmin

admin.site.register(Article, RecordAdmin)
