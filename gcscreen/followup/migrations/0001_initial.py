import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("clinics", "0006_targets_and_features"),
    ]

    operations = [
        migrations.CreateModel(
            name="Stationery",
            fields=[
                (
                    "clinic",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="clinics.clinic",
                    ),
                ),
                (
                    "shows_values",
                    models.BooleanField(
                        default=False,
                        help_text="For a clinic that uses the sheet as its check-up report.",
                        verbose_name="Put the score and blood values on the result sheet",
                    ),
                ),
                (
                    "place",
                    models.CharField(
                        blank=True,
                        help_text="The building, floor or room.",
                        max_length=150,
                        verbose_name="Where to come",
                    ),
                ),
                (
                    "phone",
                    models.CharField(
                        blank=True,
                        help_text="Leave blank to give the clinic's.",
                        max_length=40,
                        verbose_name="The unit's phone",
                    ),
                ),
                (
                    "preparation_zh",
                    models.TextField(
                        blank=True,
                        help_text="Your own instructions: fasting, medicines, an escort.",
                        max_length=600,
                        verbose_name="How to prepare, in Chinese",
                    ),
                ),
                (
                    "preparation_en",
                    models.TextField(
                        blank=True,
                        help_text="If you write only one language, every patient gets that one.",
                        max_length=600,
                        verbose_name="How to prepare, in English",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Wording",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("letter", models.CharField(max_length=20)),
                ("language", models.CharField(max_length=7)),
                ("text", models.TextField()),
                (
                    "clinic",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="clinics.clinic",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("clinic", "letter", "language"), name="one_wording"
                    )
                ],
            },
        ),
    ]
