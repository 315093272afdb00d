import django.db.models.deletion
from django.db import migrations, models

import gcscreen.patients.models


class Migration(migrations.Migration):
    dependencies = [
        ("clinics", "0006_targets_and_features"),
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
        migrations.CreateModel(
            name="RegisterPerson",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("national_id", models.CharField(max_length=40, null=True)),
                ("listed_id", models.CharField(max_length=64, null=True)),
                ("phone", models.CharField(max_length=40)),
                ("sex", models.CharField(max_length=6)),
                ("birth_date", models.DateField(null=True)),
                ("language", models.CharField(max_length=7)),
                ("locality", models.CharField(max_length=100)),
                ("address", models.CharField(max_length=200)),
                ("name_key", gcscreen.patients.models.KeyField(max_length=100)),
                ("born_about", models.DateField(null=True)),
                ("mark", models.CharField(db_default="", max_length=12)),
                ("marked_on", models.DateField(null=True)),
                ("invited_on", models.DateField(null=True)),
                ("screened_on", models.DateField(null=True)),
                ("has_died", models.BooleanField(db_default=False)),
                (
                    "standing",
                    models.CharField(
                        choices=[
                            ("screened", "Screened"),
                            ("died", "Died"),
                            ("moved", "Moved away"),
                            ("declined", "Declined"),
                            ("invited", "Invited, has not come"),
                            ("not_invited", "Not invited yet"),
                        ],
                        db_default="not_invited",
                        max_length=12,
                    ),
                ),
                (
                    "clinic",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="clinics.clinic",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        fields=["clinic", "locality", "standing", "born_about", "invited_on"],
                        name="register_by_locality",
                    ),
                    models.Index(
                        fields=["name_key", "clinic", "born_about"], name="register_by_name"
                    ),
                    models.Index(
                        condition=models.Q(("national_id__isnull", False)),
                        fields=["national_id"],
                        name="register_by_national_id",
                    ),
                    models.Index(
                        condition=models.Q(("listed_id__isnull", False)),
                        fields=["listed_id"],
                        name="register_by_listed_id",
                    ),
                ],
            },
        ),
    ]
