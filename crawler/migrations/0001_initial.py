import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='Host',
            fields=[
                ('name', models.TextField(primary_key=True, serialize=False)),
                ('next_at', models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name='QueuedPages',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('source', models.CharField(max_length=200, verbose_name='source')),
                ('kind', models.CharField(max_length=30, verbose_name='kind')),
                ('queued_at', models.DateTimeField(auto_now_add=True, verbose_name='queued')),
                ('batch', models.BinaryField(null=True)),
                ('problems', models.TextField(blank=True, verbose_name='could not be read')),
            ],
            options={
                'verbose_name': 'batch of saved pages',
                'verbose_name_plural': 'batches of saved pages',
            },
        ),
        migrations.CreateModel(
            name='Run',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('full', models.BooleanField(default=False, verbose_name='full')),
                ('delay', models.FloatField(null=True)),
                ('started_at', models.DateTimeField(default=django.utils.timezone.now, verbose_name='started')),
                ('active_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('ended_at', models.DateTimeField(null=True, verbose_name='ended')),
                ('outcome', models.CharField(choices=[('running', 'Running'), ('complete', 'Complete'), ('limited', 'Reached its budget'), ('stopped', 'Stopped'), ('blocked', 'Blocked'), ('broken', 'Broken'), ('down', 'Down')], default='running', max_length=10, verbose_name='outcome')),
                ('reason', models.CharField(blank=True, max_length=20)),
                ('detail', models.TextField(blank=True)),
                ('pages', models.IntegerField(default=0, verbose_name='pages')),
                ('new', models.IntegerField(default=0, verbose_name='new')),
                ('updated', models.IntegerField(default=0, verbose_name='updated')),
                ('folded', models.IntegerField(default=0, verbose_name='folded')),
                ('closed', models.IntegerField(default=0, verbose_name='closed')),
                ('failed', models.IntegerField(default=0, verbose_name='failed')),
                ('tallies', models.JSONField(default=dict)),
                ('robots', models.JSONField(default=dict)),
                ('has_room', models.BooleanField(default=True)),
            ],
            options={
                'verbose_name': 'run',
                'verbose_name_plural': 'runs',
                'ordering': ['-id'],
            },
        ),
        migrations.CreateModel(
            name='Site',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100, unique=True, verbose_name='name')),
                ('kind', models.CharField(max_length=30, verbose_name='kind')),
                ('recipe', models.TextField()),
                ('schedule', models.CharField(blank=True, max_length=200, verbose_name='schedule')),
                ('enabled', models.BooleanField(default=True, verbose_name='enabled')),
                ('is_demo', models.BooleanField(default=False)),
                ('next_run_at', models.DateTimeField(null=True, verbose_name='next run')),
                ('complete_run', models.BigIntegerField(default=0)),
                ('full_at', models.DateTimeField(null=True)),
                ('intranet', models.BooleanField(null=True)),
                ('cookies', models.JSONField(default=list)),
                ('health', models.CharField(choices=[('new', 'Not crawled yet'), ('healthy', 'Healthy'), ('quiet', 'Quiet'), ('blocked', 'Blocked'), ('broken', 'Broken'), ('down', 'Down')], default='new', max_length=10, verbose_name='health')),
                ('reason', models.CharField(blank=True, max_length=20)),
                ('detail', models.TextField(blank=True)),
                ('alerted', models.BooleanField(default=False)),
                ('fresh_at', models.DateTimeField(null=True)),
                ('fill', models.JSONField(default=dict)),
            ],
            options={
                'verbose_name': 'site',
                'verbose_name_plural': 'sites',
                'ordering': ['name'],
            },
        ),
        migrations.CreateModel(
            name='Proxy',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('scheme', models.CharField(choices=[('http', 'HTTP'), ('https', 'HTTPS'), ('socks5', 'SOCKS5')], default='http', max_length=6, verbose_name='type')),
                ('host', models.CharField(max_length=255, verbose_name='host')),
                ('port', models.IntegerField(validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(65535)], verbose_name='port')),
                ('username', models.CharField(blank=True, max_length=255, verbose_name='user name')),
                ('password', models.CharField(blank=True, max_length=255, verbose_name='password')),
                ('enabled', models.BooleanField(default=True, verbose_name='enabled')),
                ('check_url', models.URLField(blank=True, help_text='A benched proxy comes back once it can fetch this address, which is tried every five minutes. With none, it gets another chance after five minutes.', verbose_name='address to check')),
                ('benched_at', models.DateTimeField(editable=False, null=True, verbose_name='benched')),
                ('failures_in_a_row', models.IntegerField(default=0, editable=False)),
                ('successes', models.BigIntegerField(default=0, editable=False)),
                ('failures', models.BigIntegerField(default=0, editable=False)),
                ('seconds', models.FloatField(default=0, editable=False)),
            ],
            options={
                'verbose_name': 'proxy',
                'verbose_name_plural': 'proxies',
                'constraints': [models.UniqueConstraint(fields=('scheme', 'host', 'port', 'username'), name='each_proxy_once')],
            },
        ),
        migrations.CreateModel(
            name='Lease',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('worker', models.CharField(max_length=32)),
                ('slots', models.IntegerField(default=0)),
                ('hosts', models.JSONField()),
                ('exclusive', models.BooleanField()),
                ('expires_at', models.DateTimeField()),
                ('run', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='leases', to='crawler.run')),
            ],
        ),
        migrations.CreateModel(
            name='Failure',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('url', models.TextField()),
                ('reason', models.CharField(max_length=20)),
                ('detail', models.TextField(blank=True)),
                ('run', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='failures', to='crawler.run')),
            ],
        ),
        migrations.AddField(
            model_name='run',
            name='site',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='runs', to='crawler.site', verbose_name='site'),
        ),
        migrations.CreateModel(
            name='Page',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.BigIntegerField()),
                ('url', models.TextField()),
                ('is_detail', models.BooleanField()),
                ('state', models.SmallIntegerField(choices=[(0, 'Queued'), (1, 'Claimed'), (2, 'Done'), (3, 'Failed'), (4, 'Skipped'), (5, 'Closed')])),
                ('lease', models.BigIntegerField(null=True)),
                ('data', models.JSONField()),
                ('found_in', models.BigIntegerField()),
                ('asked_in', models.BigIntegerField(default=0)),
                ('record', models.BigIntegerField(null=True)),
                ('copy', models.BigIntegerField(null=True)),
                ('validators', models.JSONField(null=True)),
                ('reason', models.CharField(max_length=20, null=True)),
                ('visits', models.IntegerField(default=0)),
                ('due_at', models.DateTimeField(null=True)),
                ('missed', models.IntegerField(default=0)),
                ('site', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to='crawler.site')),
            ],
        ),
        migrations.CreateModel(
            name='Copy',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('url', models.TextField()),
                ('content_type', models.TextField()),
                ('encoding', models.CharField(blank=True, max_length=30)),
                ('is_detail', models.BooleanField()),
                ('fetched_at', models.DateTimeField()),
                ('body', models.BinaryField()),
                ('site', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='crawler.site')),
            ],
        ),
        migrations.CreateModel(
            name='Sighting',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.BigIntegerField()),
                ('chain', models.BigIntegerField()),
                ('run', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to='crawler.run')),
            ],
            options={
                'indexes': [models.Index(fields=['run', 'key'], name='seen_in_run')],
            },
        ),
        migrations.AddConstraint(
            model_name='run',
            constraint=models.UniqueConstraint(condition=models.Q(('ended_at', None)), fields=('site',), name='one_run_at_a_time'),
        ),
        migrations.AddIndex(
            model_name='page',
            index=models.Index(fields=['site', 'state', 'is_detail', 'asked_in', 'id'], name='next_to_fetch'),
        ),
        migrations.AddIndex(
            model_name='page',
            index=models.Index(condition=models.Q(('record__isnull', False)), fields=['record'], name='page_of_record'),
        ),
        migrations.AddConstraint(
            model_name='page',
            constraint=models.UniqueConstraint(fields=('site', 'key'), name='each_address_once'),
        ),
    ]
