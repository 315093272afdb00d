"""A laboratory's row that says that its tube was rejected."""

import re

from gcscreen.screening.domain.entries.tubes import Rejection
from gcscreen.screening.domain.field_groups import ANSWERS, DETAILS, REPORTS, RESULTS
from scoring.kinds import Remarks
from scoring.reading.rows import Row
from scoring.reading.text import tidy

_REASONS = {
    Rejection.HAEMOLYSED: r"(grossly )?ha?emoly(sed|zed|sis)|(严重|重度)?溶血",
    Rejection.LIPAEMIC: r"lipa?emi[ac]|(严重|重度)?脂血",
    Rejection.TOO_LITTLE: r"qns|insufficient( volume)?|too little( blood)?|血?量(不足|少)",
    Rejection.WRONG_TUBE: r"wrong (kind of )?tube|(容器|采血管)(类型)?错误",
    Rejection.DAMAGED: r"leaked( or broken)?|broken|破损|渗漏",
    Rejection.MISLABELLED: r"(mis|un)labell?ed|标签(错误|不清|不符)",
    Rejection.OTHER: r"clotted|凝血|凝固",
}
_TUBE = r"specimen|sample|tube|标本|样本"
_REJECTED = r"rejected|unsuitable|拒收|不合格|退回"
_ANY_REASON = "|".join(f"(?P<{reason}>{words})" for reason, words in _REASONS.items())
# Nothing else may stand in the cell, so "not rejected" and "轻度溶血" are no rejections.
_SAYS_SO = re.compile(
    rf"(?:{_TUBE}|(?P<rejected>{_REJECTED})|{_ANY_REASON}|[ :：,，;；.。()（）-])+"
)
# The reader puts the title before the words of a column that it does not know.
_TICKED = re.compile(rf"(是否)?({_TUBE})? ?({_REJECTED}): (yes|y|true|1|是)")
# Beside results, 溶血 may be only a warning, and 不合格 may be about a check-up.
_PLAINLY = re.compile(rf"rejected|拒收|({_TUBE}).*({_REJECTED})")
_LONGEST = 80
_QUOTED = re.compile("“(.*?)”")
_KEPT = DETAILS | {"clinic", "specimen_id", "screening_date"}


def rejection_in(row: Row) -> tuple[Row, Rejection | None]:
    """With a rejection, the row comes back without its results and the words that said so."""
    record = row.record
    if not (row.problems or "remark" in record) or "specimen_id" not in record:
        return row, None
    remarks = {each: _in_remark(each) for each in Remarks.parts(record.get("remark", ""))}
    is_plain = any(_PLAINLY.search(each.lower()) for each, reason in remarks.items() if reason)
    if not (ANSWERS | REPORTS).isdisjoint(record) or not (is_plain or RESULTS.isdisjoint(record)):
        return row, None
    others = [each for each, reason in remarks.items() if not reason]
    # The reader refuses a word in place of a result, and quotes it.
    cells = [] if row.is_held else [_in_problem(problem) for problem in row.problems]
    reasons = list(filter(None, [*remarks.values(), *cells]))
    if not reasons or None in cells or (row.is_held and others):
        return row, None
    kept = {name: record[name] for name in record if name in _KEPT}
    kept |= {"remark": " | ".join(others)} if others else {}
    return Row(row.number, kept), min(reasons, key=lambda each: each is Rejection.OTHER)


def _in_remark(remark: str) -> Rejection | None:
    if _TICKED.fullmatch(remark.lower()):
        return Rejection.OTHER
    return _reason(remark) or _reason(remark.partition(": ")[2])


def _in_problem(problem: str) -> Rejection | None:
    return _reason(quoted[1]) if (quoted := _QUOTED.search(problem)) else None


def _reason(text: str) -> Rejection | None:
    if len(text) > _LONGEST or not (found := _SAYS_SO.fullmatch(tidy(text))):
        return None
    named = (reason for reason in _REASONS if found[reason])
    return next(named, Rejection.OTHER if found["rejected"] else None)
