from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("screening", "0012_unit_worklists"),
    ]

    operations = [
        migrations.AddField(
            model_name="screening",
            name="locality",
            field=models.CharField(max_length=100, null=True),
        ),
    ]
