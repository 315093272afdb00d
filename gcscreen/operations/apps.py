from django.apps import AppConfig, apps
from django.db.models.signals import pre_migrate


class OperationsConfig(AppConfig):
    name = "gcscreen.operations"

    def ready(self) -> None:
        from gcscreen.operations.snapshots import keep_before_migrating

        # Django sends the signal once for each app that has models, and this app has none.
        pre_migrate.connect(keep_before_migrating, sender=apps.get_app_config("core"))
