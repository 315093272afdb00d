import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0002_protect_second_factors"),
        ("clinics", "0006_targets_and_features"),
    ]

    operations = [
        migrations.AddField(
            model_name="accesschange",
            name="region",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="clinics.region",
            ),
        ),
    ]
