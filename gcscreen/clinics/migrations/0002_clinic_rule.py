from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("clinics", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="clinic",
            name="rule",
            field=models.CharField(
                choices=[("cai", "Cai 2019"), ("li", "Li's scale"), ("abc", "ABC (Miki)")],
                default="cai",
                max_length=20,
            ),
        ),
    ]
