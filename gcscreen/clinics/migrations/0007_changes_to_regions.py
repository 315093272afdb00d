import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("clinics", "0006_targets_and_features"),
    ]

    operations = [
        migrations.AlterField(
            model_name="settingchange",
            name="clinic",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="setting_changes",
                to="clinics.clinic",
            ),
        ),
    ]
