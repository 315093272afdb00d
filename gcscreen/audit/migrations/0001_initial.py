from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="AuditEvent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField()),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("view", "Viewed"),
                            ("list", "Saw in a list"),
                            ("print", "Opened a letter"),
                            ("export", "Exported"),
                            ("export_identified", "Exported with identifiers"),
                            ("create", "Registered"),
                            ("change", "Changed"),
                            ("merge", "Merged"),
                            ("erase", "Erased details"),
                            ("undo", "Undid an import"),
                        ],
                        max_length=20,
                    ),
                ),
                ("user_id", models.BigIntegerField(null=True)),
                ("clinic_id", models.BigIntegerField()),
                ("patient_id", models.BigIntegerField(db_index=True)),
            ],
            options={
                "indexes": [models.Index(fields=["clinic_id", "id"], name="audit_by_clinic")],
            },
        ),
    ]
