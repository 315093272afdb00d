from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("clinics", "0003_h_pylori"),
        ("patients", "0003_search_keys"),
        ("screening", "0006_new_recall_table"),
    ]

    operations = [
        migrations.AddField(
            model_name="screening",
            name="hp_due",
            field=models.DateField(null=True),
        ),
        migrations.AddField(
            model_name="screening",
            name="hp_reason",
            field=models.CharField(max_length=20, null=True),
        ),
        migrations.AddField(
            model_name="screening",
            name="hp_step",
            field=models.CharField(max_length=20, null=True),
        ),
        migrations.AddIndex(
            model_name="screening",
            index=models.Index(
                condition=models.Q(("hp_step__isnull", False)),
                fields=["hp_step", "clinic", "hp_due", "hp_reason"],
                name="screening_h_pylori",
            ),
        ),
    ]
