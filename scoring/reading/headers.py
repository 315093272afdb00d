"""What a column holds, from its header."""

import re
from collections.abc import Collection
from functools import cache, lru_cache
from typing import NamedTuple

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from scoring.fields import FIELDS
from scoring.kinds import Day, Number
from scoring.problems import Problem
from scoring.reading import markers, surveys, units
from scoring.reading.questions import Answers
from scoring.reading.rows import LISTS
from scoring.reading.text import in_every_language, key, tidy

LONGEST = 200
# A column that no field reads is one of these, or blank if a person chose to ignore it.
UNREAD = "?"  # Its words become a remark.
STRAY = "#"  # The same, beyond the last header.
BOOKKEEPING = "~"  # About the file or the form. Only a warning in it becomes a remark.
NOT_READ = ("", UNREAD, STRAY, BOOKKEEPING)
# Ranks above every spelling's: a person's choice, and a column of our own export.
CHOSEN, AS_IT_IS = -1, -2
# Refused rows are handed back with this column, to be put right and imported.
WHY_REFUSED = _("Why it was refused")
# Targets that are no field. An option of a list, such as `symptoms:melaena`, is a target too.
PARTS = {
    markers.HP_ANTIBODY: _("H. pylori antibody, as a word or a titre"),
    "test": _("Test name"),
    "result": _("Test result"),
    "unit": _("Unit"),
    "flag": _("Flag"),
}
# Where two columns could give one ID or date, the earlier spelling is taken.
_SPELLINGS = {
    "clinic": "clinic code|clinic id|机构代码|机构编码|医院代码|医疗机构|机构|诊所",
    "patient_id": "pat id|patient no|patient number|mrn|hospital number|pid|患者编号|患者id|患者号"
    "|病人id|病人编号|病历号|病案号|门诊号|体检号|体检编号|受检者编号|受診者コード|受診者id"
    "|participant id|subject id|study id|record id|id|编号",
    "name": "patient name|full name|pat name|姓名|患者姓名|病人姓名|受检者姓名|氏名",
    "national_id": "resident id|id card|身份证号|身份证号码|身份证|身分证字号"
    "|身分证号|证件号码|证件号",
    "phone": "mobile|telephone|tel|phone number|手机号|手机号码|手机|联系电话|电话|電話番号",
    "locality": "village|employer|行政村|村名|村|社区|工作单位",
    "address": "home address|现住址|家庭住址|住址|地址|住所",
    "sex": "gender|pat sex|patient sex|性别|性別",
    "birth_date": "date of birth|dob|birthday|出生日期|出生年月日|生日|生年月日"
    "|出生年月|出生年份|出生年|生年|birth month|month of birth|birth year|year of birth|yob",
    "screening_date": "visit date|date of screening|筛查日期|体检日期|检查日期|就诊日期"
    "|受診日付|受診日|collection date|sample date|采样日期|采样时间|采血日期|采集时间|採血日"
    "|test date|检验日期|検査日|date|日期|提交答卷时间",
    "age": "pat age|app pat age|patient age|age years|年龄|年齢|受診時年齢|周岁|how old are you",
    "consent": "知情同意",
    "symptoms": "symptom|alarm symptoms|症状|报警症状|消化道症状|自覚症状",
    "remark": "note|comment|remarks|备注|備考|附注|注记",
    "exclusions": "exclusion|exclusion criteria|排除标准|排除条件",
    "acid_suppressant": "ppi|ppi use|on ppi|acid suppressants|proton pump inhibitor|抑酸药|抑酸剂"
    "|服用抑酸药|质子泵抑制剂",
    "pickled_food": "pickled|pickled foods|pickles|腌制食品|腌制食物|腌渍食品|腌渍食物|腌菜|漬物",
    "fried_food": "fried|fried foods|油炸食品|油炸食物|油炸类|煎炸食品|揚げ物",
    "family_history": "家族史|胃癌家族史|家族歴",
    "precancerous_condition": "precancerous|precancerous conditions|癌前疾病|胃癌前疾病|癌前状态",
    "high_incidence_area": "高发区|胃癌高发区",
    "smoking": "smoker|抽烟|吸烟|吸烟史|喫煙",
    "alcohol": "drinking|喝酒|饮酒|饮酒史|飲酒",
    "high_salt_diet": "高盐饮食",
    "smoked_food": "熏制食品|烟熏食品",
    "barbecue_food": "烧烤|烧烤食品",
    "overnight_leftovers": "隔夜菜|剩菜",
    "red_meat": "红肉",
    "white_meat": "白肉",
    "green_vegetables": "绿色蔬菜",
    "fresh_fruit": "新鲜水果",
    "height": "身高|身長",
    "weight": "体重",
    "specimen_id": "sample id|specimen|specimen no|sample no|accession|accession number|barcode"
    "|标本号|标本编号|样本号|样本编号|条码号|条形码|検体番号|inspection sn|app no",
    "fasting": "fasted|空腹|是否空腹",
    "gastroscopy_date": "endoscopy date|胃镜日期|胃镜检查日期",
    "finding": "gastroscopy finding|胃镜结果|胃镜诊断",
    "test": "test name|analyte|item|item name|test code|项目|项目名称|检验项目|检测项目"
    "|检查项目|検査項目|項目名|sub inspection cn|sub inspection en|res itm name",
    "result": "value|test result|result value|结果|检验结果|检测结果|结果值|結果|検査結果|測定値"
    "|sub inspection result|res value",
    "unit": "units|uom|result unit|单位|结果单位|単位|sub inspection unit|res unit",
    "flag": "abnormal flag|comparator|operator|提示|标志|异常标志",
}


class Header(NamedTuple):
    target: str
    # For dates, the order that the header states.
    unit: str = ""
    rank: int = 0
    # The file's own name for the column, and what stands over it or in brackets after it.
    name: str = ""
    group: str = ""


def targets() -> dict[str, str]:
    """Everything that a column can be read as, with its label."""
    labels = {name: str(field.label) for name, field in FIELDS.items()}
    for name, kind in LISTS.items():
        labels |= {
            f"{name}:{code}": f"{labels[name]}: {each}" for code, each in kind.options.items()
        }
    return labels | {name: str(label) for name, label in PARTS.items()}


def answered(title: str, header: Header, answers: Answers, extra: Collection[str] = ()) -> Header:
    """The header as a person says that it is read, or else as it was recognised."""
    chosen = answers.get(f"column:{title}")
    if chosen is None:
        return header._replace(target=title if title in extra else _usual_target(title, header))
    if chosen not in (*NOT_READ, header.target) and chosen not in targets():
        raise Problem(gettext("There is no field called “%(name)s”.") % {"name": chosen})
    unit = header.unit if chosen == header.target else units.in_header(f"{header.group} {title}")
    return header._replace(target=chosen, unit=unit, rank=CHOSEN)


def _usual_target(title: str, header: Header) -> str:
    if title in _refusal_titles():
        return ""
    if surveys.is_bookkeeping(tidy(title)):
        return BOOKKEEPING
    return header.target or UNREAD


@cache
def _refusal_titles() -> set[str]:
    return set(in_every_language(WHY_REFUSED))


@lru_cache(maxsize=4096)
def recognise(header: str) -> Header:
    """A blank target means that the header is not one of ours."""
    text = tidy(header[:LONGEST])
    return _named(text) or _option(text) or _in_a_group(text) or Header("")


@cache
def _known() -> dict[str, Header]:
    spelt = [(name, name) for name in (*FIELDS, *PARTS)]
    for name, field in FIELDS.items():
        spelt += [(label, name) for label in in_every_language(field.label)]
    spelt += [(each, name) for name, known in _SPELLINGS.items() for each in known.split("|")]
    for name, kind in LISTS.items():
        spelt += [(each, f"{name}:{code}") for each, code in kind.codes.items() if code != "none"]
    ranked = reversed(list(enumerate(spelt)))
    return {key(spelling): Header(name, rank=rank) for rank, (spelling, name) in ranked}


def _spelt(text: str) -> Header | None:
    return _known().get(key(text)) or _known().get(key(text).removesuffix("s"))


def _named(text: str) -> Header | None:
    subject = surveys.subject(text)
    return _plain(text) or (_plain(subject) if subject not in ("", text) else None)


def _plain(text: str) -> Header | None:
    if text in FIELDS:
        return Header(text)
    unit = units.in_header(text)
    name = units.IN_HEADER.sub("", text).strip("_ ")
    if marker := markers.marker_named(name):
        return Header(marker, unit, group=markers.qualifier(name))
    if found := _spelt(text) or _spelt(name):
        return found._replace(unit=unit)
    if subject := re.fullmatch(r"(.+?)[ _(]*(units?|单位|単位)\)?", text):
        marker = markers.marker_named(subject[1])
        return Header(f"unit:{marker}") if marker else None
    return _with_brackets(text)


def _with_brackets(text: str) -> Header | None:
    """A known header, then brackets that hold a unit, a format or the other language."""
    name, _bracket, inside = text.partition("(")
    found = _spelt(name)
    if not found or found.target not in FIELDS:
        return None
    if (same := _spelt(inside)) and same.target == found.target:
        return found
    kind = FIELDS[found.target].kind
    if isinstance(kind, Number):
        return found._replace(unit=inside.rstrip(") "))
    if isinstance(kind, Day) and re.fullmatch("[ymd年月日]+", key(inside)):
        order = "".join(dict.fromkeys(key(inside).translate(str.maketrans("年月日", "ymd"))))
        return found._replace(unit=order if len(order) == 3 and order[0] != "y" else "")
    # Any other words could change the meaning, as in "Name (doctor)" or "Smoking (1 = no)".
    return found if re.fullmatch(r"yesno|yn|mf|malefemale|是否|男女|有无", key(inside)) else None


def _option(text: str) -> Header | None:
    for question, option in surveys.question_and_option(text):
        asked = _named(question) or _in_a_group(question)
        if asked and asked.target in LISTS and (code := LISTS[asked.target].code_of(option)):
            return Header(f"{asked.target}:{code}")
    return None


def _in_a_group(text: str) -> Header | None:
    group, name = surveys.group_and_name(text)
    found = _named(name) if group and not _named(group) else None
    return found._replace(group=group) if found else None
