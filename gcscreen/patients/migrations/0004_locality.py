from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("patients", "0003_search_keys"),
    ]

    operations = [
        migrations.AddField(
            model_name="patient",
            name="address",
            field=models.CharField(max_length=200, null=True),
        ),
        migrations.AddField(
            model_name="patient",
            name="locality",
            field=models.CharField(max_length=100, null=True),
        ),
    ]
