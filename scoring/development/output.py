"""What a fit hands back: its figures, a model file and a report."""

import json
from dataclasses import asdict, dataclass
from typing import Any

from django.contrib.staticfiles.storage import staticfiles_storage
from django.template.loader import render_to_string
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _

from scoring.evaluation import Withheld
from scoring.model_files import loading
from scoring.model_files.faults import ModelFileError
from scoring.problems import Problem

PLOTLY = "vendor/plotly/plotly-basic.min.js"


@dataclass(frozen=True)
class Output:
    """`result` is ready for JSON. `model_file` is None when the fit kept no variable."""

    result: dict[str, Any]
    model_file: str | None
    report: str


def as_json(figure: Any) -> Any:
    """Evaluation results as plain data; a withheld figure has a null estimate and its reason."""
    if isinstance(figure, Withheld):
        return {"estimate": None, **asdict(figure)}
    if hasattr(figure, "__dataclass_fields__"):
        return as_json(vars(figure))
    if isinstance(figure, dict):
        return {name: as_json(value) for name, value in figure.items()}
    return [as_json(each) for each in figure] if isinstance(figure, list) else figure


def checked_model_file(content: dict[str, Any]) -> str:
    text = json.dumps(content, indent=2, ensure_ascii=False) + "\n"
    try:
        loading.load(text)
    except ModelFileError as error:
        raise Problem(_("The fit does not make a valid model file: %s") % error) from error
    return text


def render_report(template: str, context: dict[str, Any]) -> str:
    """One HTML file that needs no network: the plotting library is inside it."""
    with staticfiles_storage.open(PLOTLY) as script:
        plotly = mark_safe(script.read().decode())
    return render_to_string(f"development/{template}", {**context, "plotly": plotly})
