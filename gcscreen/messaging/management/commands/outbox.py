from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from gcscreen.clinics.access import Actor, Can
from gcscreen.clinics.models import Clinic
from gcscreen.core.commands import SiteCommand, output_file
from gcscreen.core.locks import exclusively
from gcscreen.messaging.domain.wording import Message
from gcscreen.messaging.queries.taken import downloaded
from gcscreen.messaging.services import downloads
from gcscreen.messaging.services.taking import record_sent
from scoring.problems import Problem


class Command(SiteCommand):
    help = "Write the texts that are due as CSV, for a bulk-SMS portal. Then mark them as sent."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("out", type=Path, nargs="?", help="a .csv file")
        parser.add_argument("--clinic", metavar="CODE", help="only this clinic")
        parser.add_argument(
            "--sent", action="store_true", help="mark the texts that it last wrote as sent"
        )

    def handle(self, out: Path | None, clinic: str | None, sent: bool, **options: Any) -> None:
        if not (out or sent):
            raise Problem(_("Name the file to write, or give --sent."))
        if out and out.suffix.lower() != ".csv":
            raise Problem(_("The name must end in .csv."))
        self._actor = Actor.of(None)
        clinics = self._actor.clinics_coded(Can.CONTACT, [] if clinic is None else [clinic])
        with exclusively("outbox"):
            if out:
                self._write(out, clinics)
            if sent:
                count = record_sent(self._actor, downloaded(clinics).filter(user=None))
                self._say(_("Marked as sent: %(count)d.") % {"count": count})
            else:
                self._say(_("When the portal has sent them, run: outbox --sent"))

    def _write(self, out: Path, clinics: list[Clinic]) -> None:
        if not any(clinic.sends_texts for clinic in clinics):
            self._say(_("Text messages are off. A manager turns them on under Clinics, Features."))
        if earlier := downloaded(clinics).filter(user=None).count():
            words = _("This file replaces the last, whose %(count)d texts were not marked as sent.")
            self._say(words % {"count": earlier})
        with output_file(out) as file:
            messages = [each for clinic in clinics for each in self._messages(clinic)]
            file.write(downloads.as_csv(messages))
        self._say(_("Texts written to %(path)s: %(count)d") % {"path": out, "count": len(messages)})

    @transaction.atomic
    def _messages(self, clinic: Clinic) -> list[Message]:
        """In one transaction, so that a gateway never finds the last file's texts free."""
        downloads.put_back(downloaded([clinic]).filter(user=None))
        token = downloads.start(self._actor, clinic) if clinic.sends_texts else None
        return downloads.messages_in(self._actor, clinic, token) if token else []

    def _say(self, words: str) -> None:
        self.stderr.write(words, style_func=str)
