from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("screening", "0007_h_pylori"),
    ]

    operations = [
        migrations.CreateModel(
            name="LinkedPatient",
            fields=[
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("person_id", models.BigIntegerField(db_index=True)),
            ],
        ),
    ]
