from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("exchange", "0006_preview_outlook"),
    ]

    operations = [
        migrations.AddField(
            model_name="upload",
            name="erased",
            field=models.JSONField(default=list),
        ),
    ]
