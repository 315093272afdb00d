import django.db.models.deletion
import django.db.models.functions.comparison
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("clinics", "0006_targets_and_features"),
        ("patients", "0004_register"),
        ("screening", "0012_unit_worklists"),
    ]

    operations = [
        migrations.CreateModel(
            name="LabelSheet",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="QueueCode",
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
                ("token", models.CharField(max_length=32, unique=True)),
                ("at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="SpecimenNumber",
            fields=[
                ("number", models.CharField(max_length=12, primary_key=True, serialize=False)),
            ],
        ),
        migrations.CreateModel(
            name="Tube",
            fields=[
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("number", models.CharField(max_length=64)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("drawn", "Drawn"),
                            ("sent", "Sent"),
                            ("received", "At the laboratory"),
                            ("reported", "Reported"),
                            ("rejected", "Rejected"),
                            ("lost", "Lost"),
                            ("cancelled", "Not needed"),
                        ],
                        max_length=10,
                    ),
                ),
                ("drawn_on", models.DateField()),
                ("sent_on", models.DateField(null=True)),
                ("shipment", models.IntegerField(null=True)),
                ("received_on", models.DateField(null=True)),
                (
                    "rejection",
                    models.CharField(
                        choices=[
                            ("haemolysed", "Haemolysed"),
                            ("lipaemic", "Lipaemic"),
                            ("too_little", "Too little blood"),
                            ("wrong_tube", "Wrong kind of tube"),
                            ("damaged", "Leaked or broken"),
                            ("mislabelled", "Label in doubt"),
                            ("spoiled", "Too old, or not kept cold"),
                            ("other", "Another reason"),
                        ],
                        max_length=20,
                        null=True,
                    ),
                ),
            ],
        ),
        migrations.RemoveIndex(
            model_name="examination",
            name="examination_by_unit",
        ),
        migrations.RemoveIndex(
            model_name="screening",
            name="screening_unit",
        ),
        migrations.AddField(
            model_name="examination",
            name="clinic",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="clinics.clinic",
            ),
        ),
        migrations.AddField(
            model_name="examination",
            name="found",
            field=models.CharField(max_length=12, null=True),
        ),
        migrations.AddField(
            model_name="examination",
            name="screening",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="screening.screening",
            ),
        ),
        migrations.AddField(
            model_name="examination",
            name="treated_on",
            field=models.DateField(null=True),
        ),
        migrations.AddField(
            model_name="questionnaire",
            name="is_from_queue",
            field=models.BooleanField(db_default=False),
        ),
        migrations.AddField(
            model_name="screening",
            name="appointment",
            field=models.DateField(null=True),
        ),
        migrations.AddField(
            model_name="screening",
            name="appointment_time",
            field=models.TimeField(null=True),
        ),
        migrations.AddField(
            model_name="screening",
            name="locality",
            field=models.CharField(max_length=100, null=True),
        ),
        migrations.AddField(
            model_name="screening",
            name="reason",
            field=models.CharField(max_length=40, null=True),
        ),
        migrations.AddField(
            model_name="screening",
            name="room",
            field=models.SmallIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="screening",
            name="to_tell",
            field=models.CharField(max_length=12, null=True),
        ),
        migrations.AddField(
            model_name="screening",
            name="tube",
            field=models.CharField(
                choices=[
                    ("drawn", "Drawn"),
                    ("sent", "Sent"),
                    ("received", "At the laboratory"),
                    ("reported", "Reported"),
                    ("rejected", "Rejected"),
                    ("lost", "Lost"),
                    ("cancelled", "Not needed"),
                ],
                max_length=10,
                null=True,
            ),
        ),
        migrations.AddIndex(
            model_name="examination",
            index=models.Index(
                fields=["unit", "date", "marks", "endoscopist"], name="examination_by_unit"
            ),
        ),
        migrations.AddIndex(
            model_name="examination",
            index=models.Index(
                fields=["clinic", "date", "patient", "marks"], name="examination_by_date"
            ),
        ),
        migrations.AddIndex(
            model_name="examination",
            index=models.Index(
                condition=models.Q(("found__isnull", False)),
                fields=["found", "clinic", "date", "treated_on"],
                name="examination_cases",
            ),
        ),
        migrations.AddIndex(
            model_name="screening",
            index=models.Index(
                condition=models.Q(("to_tell__isnull", False)),
                fields=["clinic", "to_tell", "priority", "appointment"],
                name="screening_to_tell",
            ),
        ),
        migrations.AddIndex(
            model_name="screening",
            index=models.Index(
                condition=models.Q(("priority", 0)),
                fields=["clinic", "priority"],
                name="screening_urgent",
            ),
        ),
        migrations.AddIndex(
            model_name="screening",
            index=models.Index(
                condition=models.Q(("priority", 0)),
                fields=["unit", "priority"],
                name="screening_unit_urgent",
            ),
        ),
        migrations.AddIndex(
            model_name="screening",
            index=models.Index(
                condition=models.Q(("changed", True)),
                fields=["unit"],
                name="screening_unit_changed",
            ),
        ),
        migrations.AddIndex(
            model_name="screening",
            index=models.Index(
                condition=models.Q(("locality__isnull", False)),
                fields=["clinic", "locality", "date", "profile"],
                name="screening_by_locality",
            ),
        ),
        migrations.AddIndex(
            model_name="screening",
            index=models.Index(
                condition=models.Q(("unit__isnull", False)),
                fields=["unit", "step", "due", "priority"],
                name="screening_unit",
            ),
        ),
        migrations.AddIndex(
            model_name="screening",
            index=models.Index(
                condition=models.Q(("tube__isnull", False)),
                fields=["tube", "clinic"],
                name="screening_by_tube",
            ),
        ),
        migrations.AddConstraint(
            model_name="screening",
            constraint=models.UniqueConstraint(
                django.db.models.functions.comparison.Coalesce("unit", "clinic"),
                models.F("appointment"),
                models.F("appointment_time"),
                models.F("room"),
                condition=models.Q(("appointment__isnull", False)),
                name="one_patient_in_a_place",
            ),
        ),
        migrations.AddField(
            model_name="labelsheet",
            name="clinic",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="clinics.clinic",
            ),
        ),
        migrations.AddField(
            model_name="specimennumber",
            name="sheet",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="numbers",
                to="screening.labelsheet",
            ),
        ),
        migrations.AddField(
            model_name="tube",
            name="clinic",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="clinics.clinic",
            ),
        ),
        migrations.AddField(
            model_name="tube",
            name="patient",
            field=models.ForeignKey(
                db_constraint=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="patients.patient",
            ),
        ),
        migrations.AddField(
            model_name="tube",
            name="screening",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="screening.screening",
            ),
        ),
        migrations.AddIndex(
            model_name="tube",
            index=models.Index(fields=["number"], name="tube_by_number"),
        ),
        migrations.AddIndex(
            model_name="tube",
            index=models.Index(fields=["status", "clinic", "drawn_on"], name="tube_by_status"),
        ),
        migrations.AddIndex(
            model_name="tube",
            index=models.Index(
                condition=models.Q(("shipment__isnull", False)),
                fields=["shipment"],
                name="tube_by_shipment",
            ),
        ),
    ]
