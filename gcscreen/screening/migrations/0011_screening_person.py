from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("clinics", "0003_h_pylori"),
        ("patients", "0003_search_keys"),
        ("screening", "0010_joined_after"),
    ]

    operations = [
        migrations.AddField(
            model_name="screening",
            name="person_id",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddIndex(
            model_name="screening",
            index=models.Index(
                condition=models.Q(("person_id__isnull", False)),
                fields=["person_id", "date", "clinic", "profile"],
                name="screening_repeats",
            ),
        ),
    ]
