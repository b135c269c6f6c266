from django.apps import AppConfig
from django.db.models.signals import post_migrate


class RegistryConfig(AppConfig):
    name = "registry"

    def ready(self) -> None:
        from registry.history.triggers import install_triggers

        post_migrate.connect(install_triggers, sender=self)
