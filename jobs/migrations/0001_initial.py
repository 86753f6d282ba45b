from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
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
                ('extra', models.JSONField(blank=True, default=dict, verbose_name='further fields')),
                ('digest', models.BigIntegerField(editable=False)),
                ('group', models.BigIntegerField(db_index=True, editable=False)),
                ('duplicate_of', models.BigIntegerField(editable=False, null=True)),
                ('fold_reason', models.CharField(choices=[('text', 'Same title and nearly the same text'), ('overlap', 'Same title, and most of the text is shared'), ('retitled', 'Nearly the same text under a reworded title'), ('details', 'Little or no text, and the title and details agree'), ('admin', 'Joined by an admin')], editable=False, max_length=8, null=True, verbose_name='why folded')),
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
            },
        ),
    ]
