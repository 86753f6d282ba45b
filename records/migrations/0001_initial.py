import django.core.validators
import django.db.models.deletion
import django.utils.timezone
import records.models.upload
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='Counter',
            fields=[
                ('kind', models.CharField(max_length=30, primary_key=True, serialize=False)),
                ('last', models.BigIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name='FoldKey',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(max_length=30)),
                ('hash', models.BigIntegerField(db_index=True)),
                ('record', models.BigIntegerField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name='MailServer',
            fields=[
                ('id', models.IntegerField(default=1, editable=False, primary_key=True, serialize=False)),
                ('address', models.EmailField(help_text='A mailbox of yours, such as you@qq.com.', max_length=254, verbose_name='Send from')),
                ('password', models.CharField(blank=True, help_text="For QQ and 163, switch on SMTP in the mailbox's settings, and paste the code that it gives you.", max_length=500, verbose_name='Password or authorisation code')),
                ('host', models.CharField(blank=True, help_text='If empty, smtp.qq.com for you@qq.com, and so on.', max_length=253, verbose_name='SMTP server')),
                ('port', models.IntegerField(default=465, help_text='465 is TLS from the start. Any other must offer STARTTLS, unless the server is on this machine.', validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(65535)], verbose_name='Port')),
                ('user', models.CharField(blank=True, help_text='If empty, the address.', max_length=254, verbose_name='Sign-in name')),
            ],
            options={
                'verbose_name': 'mail server',
                'verbose_name_plural': 'mail server',
            },
        ),
        migrations.CreateModel(
            name='Outbox',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(max_length=30)),
                ('group', models.BigIntegerField()),
                ('marked_at', models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name='Upload',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('leased_until', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('attempts', models.SmallIntegerField(default=0, editable=False)),
                ('kind', models.CharField(max_length=30, verbose_name='kind of record')),
                ('file', models.FileField(help_text='CSV, TSV, XLS, XLSX, JSON, JSON Lines, Parquet or a saved page, or many in one zip or tar archive.', upload_to=records.models.upload.stored_name, verbose_name='file')),
                ('name', models.CharField(editable=False, max_length=255, verbose_name='name')),
                ('source', models.CharField(blank=True, help_text="Shown with each record. If empty, the file's name.", max_length=200, verbose_name='source')),
                ('as_of', models.DateTimeField(default=django.utils.timezone.now, help_text='Dates such as “3 days ago” count from this, unless a column says when each row was collected.', verbose_name='collected at')),
                ('language', models.CharField(default='en', editable=False, max_length=10)),
                ('created_at', models.DateTimeField(auto_now_add=True, verbose_name='uploaded')),
                ('state', models.CharField(choices=[('new', 'Looking at the columns'), ('unpacking', 'Unpacking and reading'), ('review', 'Waiting for you'), ('splitting', 'Reading'), ('importing', 'Importing'), ('done', 'Done'), ('failed', 'Failed')], db_index=True, default='new', editable=False, max_length=9, verbose_name='state')),
                ('error', models.TextField(default='', editable=False)),
                ('tables', models.JSONField(default=list, editable=False)),
                ('choices', models.JSONField(default=dict, editable=False)),
                ('part_count', models.IntegerField(default=0, editable=False)),
                ('row_count', models.BigIntegerField(default=0, editable=False)),
                ('share', models.FloatField(default=0, editable=False)),
                ('summary', models.JSONField(default=dict, editable=False)),
                ('archive', models.ForeignKey(editable=False, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='contents', to='records.upload')),
            ],
            options={
                'verbose_name': 'upload',
                'verbose_name_plural': 'uploads',
            },
        ),
        migrations.CreateModel(
            name='UploadPart',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('leased_until', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('attempts', models.SmallIntegerField(default=0, editable=False)),
                ('is_done', models.BooleanField(default=False)),
                ('data', models.BinaryField()),
                ('upload', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='parts', to='records.upload')),
            ],
            options={
                'indexes': [models.Index(condition=models.Q(('is_done', False)), fields=['id'], name='upload_part_waiting')],
            },
        ),
    ]
