import records.models.record
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='JobCityCount',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('process_date', models.DateField(db_index=True)),
                ('city', models.TextField(null=True)),
                ('total_job_count', models.BigIntegerField()),
            ],
            options={
                'db_table': 'job_city_count',
            },
        ),
        migrations.CreateModel(
            name='JobCitySalary',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('process_date', models.DateField(db_index=True)),
                ('city', models.TextField(null=True)),
                ('job_name', models.TextField()),
                ('salary_per_month', models.FloatField()),
                ('currency', models.TextField()),
            ],
            options={
                'db_table': 'job_city_salary',
            },
        ),
        migrations.CreateModel(
            name='JobCount',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('process_date', models.DateField(db_index=True)),
                ('total_job_count', models.BigIntegerField()),
            ],
            options={
                'db_table': 'job_count',
            },
        ),
        migrations.CreateModel(
            name='JobTag',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('process_date', models.DateField(db_index=True)),
                ('job_tag', models.TextField()),
                ('tag_count', models.BigIntegerField()),
            ],
            options={
                'db_table': 'job_tag',
            },
        ),
        migrations.CreateModel(
            name='SkillDictionary',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('text', models.TextField(blank=True, help_text='One skill a line. A name alone is found by that name. To find it by other spellings, list them all: Kubernetes = kubernetes, k8s. Case does not matter. Stored jobs are updated in the background. Save it empty to go back to the built-in dictionary.', max_length=200000, verbose_name='skills')),
                ('stale_below', models.BigIntegerField(default=0, editable=False)),
            ],
            options={
                'verbose_name': 'dictionary of skills',
                'verbose_name_plural': 'dictionary of skills',
            },
        ),
        migrations.CreateModel(
            name='Job',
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
                ('company', models.TextField(blank=True, null=True, verbose_name='company')),
                ('city', models.TextField(blank=True, null=True, verbose_name='city')),
                ('district', models.TextField(blank=True, null=True, verbose_name='district')),
                ('salary_text', models.TextField(blank=True, null=True, verbose_name='pay')),
                ('salary_currency', models.CharField(blank=True, max_length=3, null=True, verbose_name='currency')),
                ('salary_period', models.CharField(blank=True, max_length=5, null=True, verbose_name='pay period')),
                ('salary_min', models.FloatField(blank=True, null=True, verbose_name='lowest pay')),
                ('salary_max', models.FloatField(blank=True, null=True, verbose_name='highest pay')),
                ('salary_months', models.SmallIntegerField(blank=True, null=True, verbose_name='months paid a year')),
                ('monthly_pay', models.FloatField(blank=True, null=True, verbose_name='monthly pay')),
                ('education', models.CharField(blank=True, choices=[('none', 'No requirement'), ('junior', 'Junior school'), ('secondary', 'Secondary school'), ('college', 'College'), ('bachelor', 'Bachelor'), ('master', 'Master'), ('doctor', 'Doctor')], max_length=9, null=True, verbose_name='education')),
                ('experience_min', models.SmallIntegerField(blank=True, null=True, verbose_name='least experience')),
                ('experience_max', models.SmallIntegerField(blank=True, null=True, verbose_name='most experience')),
                ('tags', models.JSONField(blank=True, default=list, verbose_name='tags')),
                ('skills', models.JSONField(blank=True, default=list, verbose_name='skills')),
                ('description', models.TextField(blank=True, null=True, verbose_name='description')),
                ('heat', models.BigIntegerField(blank=True, null=True, verbose_name='heat')),
                ('expires_at', models.DateTimeField(blank=True, null=True, verbose_name='end date')),
            ],
            options={
                'verbose_name': 'job',
                'verbose_name_plural': 'jobs',
                'abstract': False,
                'indexes': [models.Index(fields=['group', 'duplicate_of'], name='job_by_group'), models.Index(condition=models.Q(('pinned', True)), fields=['group'], name='job_pinned'), models.Index(condition=models.Q(('closed_at', None), ('expires_at__isnull', False)), fields=['expires_at'], name='job_expiring')],
            },
        ),
    ]
