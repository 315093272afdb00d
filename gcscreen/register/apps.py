from django.apps import AppConfig


class RegisterConfig(AppConfig):
    name = "gcscreen.register"

    def ready(self) -> None:
        from gcscreen.jobs.signals import daily
        from gcscreen.register.services import matches, people, uploads
        from gcscreen.screening.counts.rebuild import recounted
        from gcscreen.screening.services.identity.erase import patient_erased
        from gcscreen.screening.services.identity.persons import patients_saved

        patients_saved.connect(matches.after_save)
        recounted.connect(matches.recount)
        patient_erased.connect(people.forget_patient)
        daily.connect(uploads.forget_old)
