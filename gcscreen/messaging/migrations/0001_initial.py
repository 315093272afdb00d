import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("clinics", "0006_targets_and_features"),
        ("patients", "0004_register"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="TextSettings",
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
                ("daily_cap", models.PositiveSmallIntegerField(default=200)),
                ("language", models.CharField(default="", max_length=7)),
                ("topics_off", models.JSONField(default=list)),
                ("invited_localities", models.JSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name="Text",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=32, null=True, unique=True)),
                (
                    "topic",
                    models.CharField(
                        choices=[
                            ("reminder", "The day before"),
                            ("appointment", "Appointment"),
                            ("missed", "Missed appointment"),
                            ("result_ready", "Result ready"),
                            ("recall", "Recall due"),
                            ("invitation", "Invitation"),
                        ],
                        max_length=20,
                    ),
                ),
                ("screening_id", models.BigIntegerField(null=True)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("set_aside", "Set aside for a file"),
                            ("downloaded", "In a file, not yet marked as sent"),
                            ("sending", "Not known whether sent"),
                            ("unknown", "Not known whether sent"),
                            ("restored", "May have been sent before a backup was restored"),
                            ("refused", "Refused by the gateway"),
                            ("throttled", "Not sent: over the gateway's limit"),
                            ("sent", "Text sent"),
                        ],
                        max_length=12,
                    ),
                ),
                ("code", models.CharField(default="", max_length=60)),
                ("is_open", models.BooleanField(default=True)),
                ("download", models.UUIDField(null=True)),
                ("at", models.DateTimeField()),
                ("on", models.DateField()),
                (
                    "clinic",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="clinics.clinic",
                    ),
                ),
                (
                    "invited",
                    models.ForeignKey(
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="patients.registerperson",
                    ),
                ),
                (
                    "patient",
                    models.ForeignKey(
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="patients.patient",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["clinic", "on"], name="text_by_day"),
                    models.Index(
                        condition=models.Q(("is_open", True)),
                        fields=["clinic", "at"],
                        name="text_open",
                    ),
                ],
            },
        ),
    ]
