import django.db.models.deletion
import inbox.models.searches
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Channel',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100, unique=True, verbose_name='name')),
                ('url', models.CharField(help_text='Paste the address of a DingTalk, WeCom or Feishu group robot; if DingTalk gave you a secret (SEC…), add it after a space. Any Apprise address will do too, such as tgram://BOT_TOKEN/CHAT_ID. Saving sends a test.', max_length=1000, verbose_name='webhook address')),
                ('users', models.ManyToManyField(help_text='Who may send digests here. They see its name, never its address.', related_name='channels', to=settings.AUTH_USER_MODEL, verbose_name='users')),
            ],
            options={
                'verbose_name': 'notification channel',
                'verbose_name_plural': 'notification channels',
                'ordering': ['name'],
            },
        ),
        migrations.CreateModel(
            name='Inbox',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(max_length=30)),
                ('read_through', models.BigIntegerField(default=0)),
                ('new_after', models.BigIntegerField(default=0)),
                ('seen_through', models.BigIntegerField(default=0)),
                ('seen_at', models.DateTimeField(null=True)),
                ('unwanted_words', models.TextField(blank=True, verbose_name='Unwanted words')),
                ('unwanted_companies', models.TextField(blank=True, verbose_name='Unwanted companies')),
                ('wanted_words', models.TextField(blank=True, verbose_name='Wanted words')),
                ('wanted_companies', models.TextField(blank=True, verbose_name='Wanted companies')),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Mark',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('group', models.BigIntegerField()),
                ('read', models.BooleanField(null=True)),
                ('starred', models.BooleanField(default=False)),
                ('applied', models.BooleanField(default=False)),
                ('hidden', models.BooleanField(default=False)),
                ('changed_at', models.DateTimeField()),
                ('inbox', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='marks', to='inbox.inbox')),
            ],
        ),
        migrations.CreateModel(
            name='SavedSearch',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100, verbose_name='name')),
                ('params', models.TextField(blank=True)),
                ('feed_key', models.CharField(default=inbox.models.searches.new_feed_key, max_length=32, unique=True)),
                ('frequency', models.CharField(choices=[('never', 'Never'), ('soon', 'As soon as there is something new'), ('hourly', 'Every hour'), ('daily', 'Every morning at 7')], default='never', max_length=6, verbose_name='Send a digest')),
                ('by_email', models.BooleanField(default=True, verbose_name='By e-mail')),
                ('language', models.CharField(default='en', max_length=10)),
                ('report_after', models.BigIntegerField(default=0)),
                ('next_digest_at', models.DateTimeField(null=True)),
                ('channels', models.ManyToManyField(blank=True, to='inbox.channel', verbose_name='To these channels')),
                ('inbox', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='searches', to='inbox.inbox')),
            ],
            options={
                'ordering': ['name', 'id'],
            },
        ),
        migrations.CreateModel(
            name='Reported',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('group', models.BigIntegerField()),
                ('search', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='reported', to='inbox.savedsearch')),
            ],
        ),
        migrations.CreateModel(
            name='Delivery',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('subject', models.TextField()),
                ('text', models.TextField()),
                ('html', models.TextField()),
                ('due_at', models.DateTimeField()),
                ('attempts', models.IntegerField(default=0)),
                ('error', models.TextField(blank=True)),
                ('channel', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, to='inbox.channel')),
                ('search', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='deliveries', to='inbox.savedsearch')),
            ],
        ),
        migrations.CreateModel(
            name='Token',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100, verbose_name='name')),
                ('hashed', models.CharField(editable=False, max_length=64, unique=True)),
                ('made_at', models.DateTimeField(auto_now_add=True)),
                ('used_at', models.DateTimeField(editable=False, null=True)),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='tokens', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['-id'],
            },
        ),
        migrations.AddConstraint(
            model_name='inbox',
            constraint=models.UniqueConstraint(fields=('user', 'kind'), name='one_inbox_for_each_kind'),
        ),
        migrations.AddIndex(
            model_name='mark',
            index=models.Index(fields=['inbox', 'changed_at'], name='recent_marks'),
        ),
        migrations.AddIndex(
            model_name='mark',
            index=models.Index(fields=['inbox', 'read', 'group'], name='read_marks'),
        ),
        migrations.AddIndex(
            model_name='mark',
            index=models.Index(condition=models.Q(('starred', True)), fields=['inbox', 'group'], name='starred_marks'),
        ),
        migrations.AddIndex(
            model_name='mark',
            index=models.Index(condition=models.Q(('applied', True)), fields=['inbox', 'group'], name='applied_marks'),
        ),
        migrations.AddIndex(
            model_name='mark',
            index=models.Index(condition=models.Q(('hidden', True)), fields=['inbox', 'group'], name='hidden_marks'),
        ),
        migrations.AddConstraint(
            model_name='mark',
            constraint=models.UniqueConstraint(fields=('inbox', 'group'), name='one_mark_for_each_group'),
        ),
        migrations.AddConstraint(
            model_name='reported',
            constraint=models.UniqueConstraint(fields=('search', 'group'), name='reported_once'),
        ),
    ]
