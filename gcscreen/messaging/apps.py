from django.apps import AppConfig


class MessagingConfig(AppConfig):
    name = "gcscreen.messaging"

    def ready(self) -> None:
        from gcscreen.jobs.signals import daily, often
        from gcscreen.messaging.services import sending, taking
        from gcscreen.register.services.people import people_erased
        from gcscreen.screening.services.identity.erase import patient_erased
        from gcscreen.screening.services.identity.transfer import patients_transferred

        often.connect(sending.send_due)
        daily.connect(taking.forget_undone)
        patient_erased.connect(taking.forget_patient)
        patients_transferred.connect(taking.hand_over_troubles)
        people_erased.connect(taking.forget_invited)
