from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("exchange", "0005_held_rows"),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="heldrow",
            options={"ordering": ["-is_urgent", "-is_safer", "for_import_id", "number"]},
        ),
        migrations.AddField(
            model_name="heldrow",
            name="is_safer",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="heldrow",
            name="patient_id",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="heldrow",
            name="recommendation",
            field=models.CharField(default="", max_length=20),
        ),
        migrations.AddField(
            model_name="heldrow",
            name="replaced",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="heldrow",
            name="screening_id",
            field=models.BigIntegerField(null=True),
        ),
    ]
