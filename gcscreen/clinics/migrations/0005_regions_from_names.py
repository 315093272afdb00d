from typing import Any

from django.db import migrations


def make_regions(apps: Any, schema_editor: Any) -> None:
    clinics = apps.get_model("clinics", "Clinic").objects.using(schema_editor.connection.alias)
    regions = apps.get_model("clinics", "Region").objects.using(schema_editor.connection.alias)
    for name in sorted(set(clinics.values_list("region_name", flat=True)) - {""}):
        clinics.filter(region_name=name).update(region=regions.create(name=name))


class Migration(migrations.Migration):
    dependencies = [("clinics", "0004_regions")]

    operations = [migrations.RunPython(make_regions)]
