from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("audit", "0003_transfers"),
    ]

    operations = [
        migrations.AlterField(
            model_name="auditevent",
            name="action",
            field=models.CharField(
                choices=[
                    ("view", "Viewed"),
                    ("list", "Saw in a list"),
                    ("print", "Opened a letter"),
                    ("export", "Exported"),
                    ("export_identified", "Exported with identifiers"),
                    ("create", "Registered"),
                    ("change", "Changed"),
                    ("merge", "Merged"),
                    ("move", "Moved a screening"),
                    ("transfer", "Transferred"),
                    ("erase", "Erased details"),
                    ("undo", "Undid an import"),
                    ("link", "Updated from a linked record"),
                    ("view_linked", "Was told of it through a linked record"),
                ],
                max_length=20,
            ),
        ),
    ]
