import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("clinics", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Patient",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("code", models.CharField(max_length=64)),
                ("name", models.CharField(max_length=100)),
                ("national_id", models.CharField(max_length=40, null=True)),
                ("phone", models.CharField(max_length=40)),
                ("sex", models.CharField(max_length=6)),
                ("birth_date", models.DateField(null=True)),
                ("language", models.CharField(max_length=7)),
                ("name_key", models.CharField(max_length=100, null=True)),
                ("turned_name_key", models.CharField(max_length=100, null=True)),
                ("phone_key", models.CharField(max_length=40, null=True)),
                ("revision", models.IntegerField()),
                (
                    "clinic",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="clinics.clinic",
                    ),
                ),
                (
                    "merged_into",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="patients.patient",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("name_key__isnull", False)),
                        fields=["name_key", "clinic"],
                        name="patient_by_name",
                    ),
                    models.Index(
                        condition=models.Q(("turned_name_key__isnull", False)),
                        fields=["turned_name_key", "clinic"],
                        name="patient_by_turned_name",
                    ),
                    models.Index(
                        condition=models.Q(("phone_key__isnull", False)),
                        fields=["phone_key"],
                        name="patient_by_phone",
                    ),
                    models.Index(
                        condition=models.Q(("national_id__isnull", False)),
                        fields=["national_id"],
                        name="patient_by_national_id",
                    ),
                    models.Index(
                        condition=models.Q(("merged_into__isnull", False)),
                        fields=["merged_into"],
                        name="patient_aliases",
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("code", "clinic"), name="one_patient_id")
                ],
            },
        ),
    ]
