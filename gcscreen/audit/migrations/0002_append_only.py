from django.db import migrations

from gcscreen.audit import guard


class Migration(migrations.Migration):
    """SQLite drops triggers when it rebuilds a table: a later change must install them again."""

    dependencies = [("audit", "0001_initial")]
    operations = [migrations.RunPython(guard.install, guard.remove)]
