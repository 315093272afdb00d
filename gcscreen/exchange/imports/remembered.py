"""What a clinic has answered about its files before."""

from hashlib import sha256

from gcscreen.exchange.models import Habit, Import
from scoring.reading.headers import BOOKKEEPING, recognise
from scoring.reading.layout.header_rows import is_by_position

# A date order or an encoding depends on the computer that saved the file, so it is asked anew.
_FOR_THE_LAYOUT = ("sex_codes", "unit:")


def remember(import_: Import, titles: list[str]) -> None:
    lasting = _lasting(import_.answers)
    for clinic in import_.clinics.all():
        for layout, kinds in (("", "column:"), (_layout(titles), _FOR_THE_LAYOUT)):
            answers = {key: value for key, value in lasting.items() if key.startswith(kinds)}
            if answers:
                habit, _is_new = Habit.objects.get_or_create(clinic=clinic, layout=layout)
                habit.answers |= answers
                habit.questions |= {k: v for k, v in import_.questions.items() if k in answers}
                habit.save()


def recall(import_: Import, titles: list[str] | None = None) -> bool:
    """Add the clinic's column mapping or, given headers, its codes and units for them."""
    layout = "" if titles is None else _layout(titles)
    clinics = [import_.clinic] if import_.clinic else import_.clinics.all()
    habits = list(Habit.objects.filter(clinic__in=clinics, layout=layout))
    if len(habits) != len(clinics) or any(each.answers != habits[0].answers for each in habits):
        return False
    before = import_.answers
    for habit in habits[:1]:
        import_.answers = _lasting(habit.answers) | import_.answers
        import_.questions = habit.questions | import_.questions
    return import_.answers != before


def _lasting(answers: dict[str, str]) -> dict[str, str]:
    """The answers that will also hold for the clinic's next file."""
    lasting = {}
    for key, answer in answers.items():
        kind, _colon, title = key.partition(":")
        if kind != "column":
            lasting[key] = answer
        elif not is_by_position(title) and (answer or recognise(title).target != "remark"):
            # Nobody has seen the next file's cells, so a warning among them must still show.
            lasting[key] = answer or BOOKKEEPING
    return lasting


def _layout(titles: list[str]) -> str:
    return sha256(repr(sorted(titles)).encode()).hexdigest()
