import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("screening", "0003_statements_from_entries"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="questionnaire",
            name="awaits_clinician",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="questionnaire",
            name="discard_reason",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="questionnaire",
            name="discarded_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="questionnaire",
            name="discarded_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="questionnaire",
            name="earlier_screening",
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
            model_name="questionnaire",
            name="typed",
            field=models.JSONField(default=dict),
        ),
    ]
