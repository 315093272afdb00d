"""Whether a column that is not read could have changed the result."""

import re
from functools import cache

from scoring.fields import FIELDS
from scoring.kinds import Choices
from scoring.reading import markers
from scoring.reading.headers import LONGEST
from scoring.reading.text import key, tidy
from scoring.reading.words import NEGATION

_SAFETY = re.compile(
    r"symptom|complaint|alarm|red ?flag|dysphag|swallow|mela?ena|ha?ematem|vomit|ana?emi|bleed"
    r"|weight.?loss|abdominal|exclusion|gastrectomy|resection|eradicat|pregnan|medical.?history"
    r"|\bppis?\b|prazole|prazan|antacid|acid.?suppress|h2.?block|medication"
    r"|症状|主诉|主訴|吞咽|黑便|呕|贫血|消瘦|体重(下降|减轻)|腹痛|包块|既往|(?<!家族)病史|手术史|根除|除菌"
    r"|抑酸|拉唑|用药|服药|服薬|delay|延迟|不适|discomfort"
)
_FASTING = re.compile(r"(fast(ing|ed)\b|空腹)(?!.*(glucose|sugar|insulin|糖|胰岛素|肽))")
_SCORED = re.compile(
    r"pepsinogen|gastrin|pylori|\b(pg|hp|g.?17)|pickle|fried|\b(sex|gender|age)\b"
    r"|胃蛋白酶|胃泌素|幽[门門]螺|ピロリ|ペプシノ|腌|油炸|性别|年龄"
)
_FREE_TEXT = re.compile(
    r"note|comment|remark|diagnos|indication|clinical|(specimen|sample).?(status|condition)"
    r"|备注|備考|诊断|診断|说明|[标样]本(状态|性状|情况)"
)
_REMARKED = re.compile(
    r"出血|术后|切除|癌(?!筛|早筛|风险|胚|家族)|cancer(?! screen| risk)|carcinoma|\bpain\b"
)
_NOT_FASTING = re.compile(r"[非未不]空腹|餐后|已进食|(non|not|un).?fast|post.?prandial")
_FAMILY = re.compile("family|家族")


def resemblance(header: str) -> str:
    """What an unknown header looks like: `safety`, `scored` or nothing."""
    text = tidy(header[:LONGEST]).replace("_", " ")
    if _is_about_safety(text) or _FASTING.search(text):
        return "safety"
    return "scored" if _SCORED.search(text) and not markers.is_look_alike(text) else ""


def is_free_text(header: str) -> bool:
    return bool(_FREE_TEXT.search(tidy(header[:LONGEST])))


def may_be_a_warning(remark: str) -> bool:
    """Whether free text names a symptom, exclusion or spoiled sample, and does not deny it."""
    text = tidy(remark)
    parts = (part.strip() for part in re.split("[,;.|]| but |但", text))
    return bool(_NOT_FASTING.search(text)) or any(
        _is_about_safety(part) or _REMARKED.search(part)
        for part in parts
        if not (NEGATION.match(part) or part == "asymptomatic")
    )


def _is_about_safety(text: str) -> bool:
    return bool(_SAFETY.search(text) or (_answers().search(key(text)) and not _FAMILY.search(text)))


@cache
def _answers() -> re.Pattern[str]:
    """Every usual name of a symptom or exclusion. An abbreviation is too often part of another."""
    kinds = (field.kind for field in FIELDS.values() if field.group == "safety")
    codes = (pair for kind in kinds if isinstance(kind, Choices) for pair in kind.codes.items())
    names = {key(spelling) for spelling, code in codes if code != "none"}
    return re.compile("|".join(name for name in names if len(name.encode()) > 3))
