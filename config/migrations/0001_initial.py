from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='FileChunk',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(db_index=True, max_length=255)),
                ('data', models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name='Heartbeat',
            fields=[
                ('name', models.CharField(max_length=255, primary_key=True, serialize=False)),
                ('slots', models.IntegerField()),
                ('tasks', models.JSONField()),
                ('time_zone', models.CharField(max_length=100)),
                ('seen_at', models.DateTimeField()),
                ('served_at', models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name='Shared',
            fields=[
                ('name', models.CharField(max_length=30, primary_key=True, serialize=False)),
                ('value', models.TextField()),
            ],
        ),
    ]
