from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("clinics", "0002_clinic_rule"),
    ]

    operations = [
        migrations.AddField(
            model_name="clinic",
            name="follows_h_pylori",
            field=models.BooleanField(
                default=False,
                help_text="Adds lists to confirm, treat and test for cure. Earlier positives join them.",
                verbose_name="Follows up H. pylori",
            ),
        ),
    ]
