import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("clinics", "0001_initial"),
        ("patients", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Questionnaire",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("token", models.CharField(max_length=32, unique=True)),
                ("expires_at", models.DateTimeField()),
                ("answers", models.JSONField(null=True)),
                ("answered_at", models.DateTimeField(null=True)),
                (
                    "clinic",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="clinics.clinic",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Screening",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("date", models.DateField()),
                ("specimen_id", models.CharField(max_length=64, null=True)),
                ("age", models.SmallIntegerField()),
                ("recommendation", models.CharField(max_length=20)),
                ("tier", models.CharField(max_length=6)),
                ("score_min", models.SmallIntegerField(null=True)),
                ("score_max", models.SmallIntegerField(null=True)),
                ("routine", models.BooleanField()),
                ("priority", models.SmallIntegerField()),
                ("step", models.CharField(max_length=20)),
                ("since", models.DateField()),
                ("due", models.DateField(null=True)),
                ("next_call", models.DateField(null=True)),
                ("changed", models.BooleanField()),
                ("referred_on", models.DateField(null=True)),
                ("profile", models.CharField(max_length=64)),
                (
                    "clinic",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="clinics.clinic",
                    ),
                ),
                (
                    "patient",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="screenings",
                        to="patients.patient",
                    ),
                ),
                (
                    "unit",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="clinics.clinic",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=20)),
                ("data", models.TextField()),
                ("note", models.TextField()),
                ("at", models.DateTimeField()),
                ("batch", models.BigIntegerField(null=True)),
                (
                    "patient",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="entries",
                        to="patients.patient",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "screening",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="screening.screening",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("topic", models.CharField(max_length=64)),
                ("yearly", models.BooleanField()),
                ("clinic_id", models.BigIntegerField()),
                ("month", models.IntegerField()),
                ("cells", models.BinaryField()),
            ],
            options={
                "indexes": [
                    models.Index(fields=["topic", "yearly", "clinic_id", "month"], name="tally_key")
                ],
            },
        ),
        migrations.AddIndex(
            model_name="screening",
            index=models.Index(fields=["clinic", "date", "profile"], name="screening_by_date"),
        ),
        migrations.AddIndex(
            model_name="screening",
            index=models.Index(
                fields=["clinic", "step", "due", "priority", "since", "routine"],
                name="screening_queue",
            ),
        ),
        migrations.AddIndex(
            model_name="screening",
            index=models.Index(
                condition=models.Q(("changed", True)), fields=["clinic"], name="screening_changed"
            ),
        ),
        migrations.AddIndex(
            model_name="screening",
            index=models.Index(
                condition=models.Q(("specimen_id__isnull", False)),
                fields=["specimen_id"],
                name="screening_by_specimen",
            ),
        ),
        migrations.AddIndex(
            model_name="screening",
            index=models.Index(
                condition=models.Q(("unit__isnull", False)), fields=["unit"], name="screening_unit"
            ),
        ),
        migrations.AddIndex(
            model_name="screening",
            index=models.Index(
                condition=models.Q(("next_call__isnull", False)),
                fields=["clinic", "next_call"],
                name="screening_calls",
            ),
        ),
        migrations.AddIndex(
            model_name="screening",
            index=models.Index(
                condition=models.Q(("referred_on__isnull", False)),
                fields=["referred_on", "date", "clinic", "profile"],
                name="screening_referred",
            ),
        ),
        migrations.AddConstraint(
            model_name="screening",
            constraint=models.UniqueConstraint(fields=("patient", "date"), name="one_a_day"),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(
                condition=models.Q(("batch__isnull", False)),
                fields=["batch"],
                name="entry_by_batch",
            ),
        ),
    ]
