from django.db import migrations, models

import gcscreen.patients.models


class Migration(migrations.Migration):
    dependencies = [
        ("clinics", "0002_clinic_rule"),
        ("patients", "0002_code_key"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="patient",
            name="patient_by_name",
        ),
        migrations.AddField(
            model_name="patient",
            name="birth_year",
            field=models.SmallIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="patient",
            name="character_key",
            field=gcscreen.patients.models.KeyField(max_length=100, null=True),
        ),
        migrations.AddField(
            model_name="patient",
            name="national_id_key",
            field=gcscreen.patients.models.KeyField(max_length=100, null=True),
        ),
        migrations.AddField(
            model_name="patient",
            name="other_name_key",
            field=gcscreen.patients.models.KeyField(max_length=100, null=True),
        ),
        migrations.AddField(
            model_name="patient",
            name="turned_character_key",
            field=gcscreen.patients.models.KeyField(max_length=100, null=True),
        ),
        migrations.AlterField(
            model_name="patient",
            name="name_key",
            field=gcscreen.patients.models.KeyField(max_length=100, null=True),
        ),
        migrations.AlterField(
            model_name="patient",
            name="phone_key",
            field=gcscreen.patients.models.KeyField(max_length=100, null=True),
        ),
        migrations.AlterField(
            model_name="patient",
            name="turned_name_key",
            field=gcscreen.patients.models.KeyField(max_length=100, null=True),
        ),
        migrations.AddIndex(
            model_name="patient",
            index=models.Index(
                condition=models.Q(("name_key__isnull", False)),
                fields=["name_key", "clinic", "birth_year"],
                name="patient_by_name",
            ),
        ),
        migrations.AddIndex(
            model_name="patient",
            index=models.Index(
                condition=models.Q(("other_name_key__isnull", False)),
                fields=["other_name_key", "clinic"],
                name="patient_by_other_name",
            ),
        ),
        migrations.AddIndex(
            model_name="patient",
            index=models.Index(
                condition=models.Q(("character_key__isnull", False)),
                fields=["character_key", "clinic"],
                name="patient_by_characters",
            ),
        ),
        migrations.AddIndex(
            model_name="patient",
            index=models.Index(
                condition=models.Q(("turned_character_key__isnull", False)),
                fields=["turned_character_key", "clinic"],
                name="patient_by_turned_characters",
            ),
        ),
        migrations.AddIndex(
            model_name="patient",
            index=models.Index(
                condition=models.Q(("birth_date__isnull", False)),
                fields=["birth_date", "clinic"],
                name="patient_by_birth_date",
            ),
        ),
        migrations.AddIndex(
            model_name="patient",
            index=models.Index(
                condition=models.Q(("national_id_key__isnull", False)),
                fields=["national_id_key"],
                name="patient_by_national_id_ending",
            ),
        ),
    ]
