import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("clinics", "0006_targets_and_features"),
        ("patients", "0004_locality"),
        ("screening", "0014_appointments"),
    ]

    operations = [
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
    ]
