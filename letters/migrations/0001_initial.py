import records.models.record
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='Band',
            fields=[
                ('id', models.BigAutoField(primary_key=True, serialize=False)),
                ('alike', models.BigIntegerField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name='Letter',
            fields=[
                ('id', models.BigAutoField(primary_key=True, serialize=False)),
                ('key', models.BigIntegerField(editable=False, unique=True)),
                ('url', models.TextField(blank=True, null=True, verbose_name='address')),
                ('source', models.CharField(db_index=True, max_length=200, verbose_name='source')),
                ('title', models.TextField(verbose_name='title')),
                ('published_at', models.DateTimeField(blank=True, null=True, verbose_name='published')),
                ('closed_at', models.DateTimeField(blank=True, null=True, verbose_name='closed')),
                ('added_at', models.DateTimeField(editable=False, verbose_name='added')),
                ('raw', models.JSONField(default=dict, editable=False)),
                ('as_of', models.DateTimeField(editable=False)),
                ('first_seen', models.JSONField(editable=False, null=True)),
                ('extra', records.models.record.OrderedJSONField(blank=True, default=dict, verbose_name='further fields')),
                ('digest', models.BigIntegerField(editable=False)),
                ('group', models.BigIntegerField(editable=False)),
                ('duplicate_of', models.BigIntegerField(editable=False, null=True)),
                ('fold_reason', models.CharField(choices=[('text', 'Same title and nearly the same text'), ('overlap', 'Same title, and most of the text is shared'), ('retitled', 'Nearly the same text under a reworded title'), ('details', 'Little or no text, and the title and details agree'), ('admin', 'Joined by an admin')], editable=False, max_length=8, null=True, verbose_name='why folded')),
                ('pinned', models.BooleanField(db_default=False, default=False, editable=False, verbose_name='grouped by an admin')),
                ('category', models.TextField(blank=True, null=True, verbose_name='type')),
                ('sender', models.TextField(blank=True, null=True, verbose_name='sender')),
                ('question', models.TextField(blank=True, null=True, verbose_name='question')),
                ('replies', models.JSONField(blank=True, default=list, verbose_name='replies')),
                ('agency', models.TextField(blank=True, null=True, verbose_name='agency')),
                ('replied_at', models.DateTimeField(blank=True, null=True, verbose_name='replied')),
                ('reply', models.TextField(blank=True, null=True, verbose_name='reply')),
                ('alike', models.BigIntegerField(editable=False, null=True)),
            ],
            options={
                'verbose_name': 'letter',
                'verbose_name_plural': 'letters',
                'abstract': False,
                'indexes': [models.Index(fields=['group', 'duplicate_of'], name='letter_by_group'), models.Index(condition=models.Q(('pinned', True)), fields=['group'], name='letter_pinned'), models.Index(condition=models.Q(('alike__isnull', False)), fields=['alike', 'id'], name='letter_alike')],
            },
        ),
    ]
