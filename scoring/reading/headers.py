"""What a column holds, from its header."""

import re
from functools import cache
from typing import NamedTuple

from django.utils.translation import gettext_lazy as _

from scoring.fields import FIELDS
from scoring.kinds import Choices, Number
from scoring.reading import markers, units
from scoring.reading.text import in_every_language, key, tidy

LONGEST = 200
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
    "|病人id|病人编号|病历号|病案号|门诊号|体检号|体检编号|受检者编号|受診者コード|受診者id|id|编号",
    "name": "patient name|full name|pat name|姓名|患者姓名|病人姓名|受检者姓名|氏名",
    "national_id": "resident id|id card|身份证号|身份证号码|身份证|证件号码|证件号",
    "phone": "mobile|telephone|tel|phone number|手机号|手机号码|手机|联系电话|电话|電話番号",
    "sex": "gender|pat sex|patient sex|性别|性別",
    "birth_date": "date of birth|dob|birthday|出生日期|出生年月日|生日|生年月日",
    "screening_date": "visit date|date of screening|筛查日期|体检日期|检查日期|就诊日期"
    "|受診日付|受診日|collection date|sample date|采样日期|采样时间|采血日期|采集时间|採血日"
    "|test date|检验日期|検査日|date|日期",
    "age": "pat age|app pat age|patient age|age years|年龄|年齢|年齡|受診時年齢",
    "consent": "知情同意",
    "symptoms": "symptom|alarm symptoms|症状|报警症状|消化道症状|自覚症状",
    "exclusions": "exclusion|exclusion criteria|排除标准|排除条件",
    "acid_suppressant": "ppi|ppi use|on ppi|acid suppressants|proton pump inhibitor|抑酸药|抑酸剂"
    "|服用抑酸药|质子泵抑制剂",
    "pickled_food": "pickled|pickled foods|pickles|腌制食品|腌制食物|腌菜|漬物",
    "fried_food": "fried|fried foods|油炸食品|油炸食物|煎炸食品|揚げ物",
    "family_history": "家族史|胃癌家族史|家族歴",
    "high_incidence_area": "高发区|胃癌高发区",
    "smoking": "smoker|吸烟|吸烟史|喫煙",
    "alcohol": "drinking|饮酒|饮酒史|飲酒",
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
    unit: str = ""
    rank: int = 0


def targets() -> dict[str, str]:
    """Everything that a column can be read as, with its label."""
    labels = {name: str(field.label) for name, field in FIELDS.items()}
    for name, field in FIELDS.items():
        if isinstance(field.kind, Choices):
            labels |= {
                f"{name}:{code}": f"{field.label}: {label}"
                for code, label in field.kind.options.items()
                if code != "none"
            }
    return labels | {name: str(label) for name, label in PARTS.items()}


@cache
def _known() -> dict[str, Header]:
    spelt = [(name, name) for name in (*FIELDS, *PARTS)]
    for name, field in FIELDS.items():
        spelt += [(label, name) for label in in_every_language(field.label)]
    spelt += [(each, name) for name, known in _SPELLINGS.items() for each in known.split("|")]
    for name, field in FIELDS.items():
        if isinstance(field.kind, Choices):
            codes = field.kind.codes.items()
            spelt += [(each, f"{name}:{code}") for each, code in codes if code != "none"]
    ranked = reversed(list(enumerate(spelt)))
    return {key(spelling): Header(name, rank=rank) for rank, (spelling, name) in ranked}


def recognise(header: str) -> Header:
    """A blank target means that the header is not one of ours."""
    text = tidy(header[:LONGEST])
    if text in FIELDS:
        return Header(text)
    unit = units.in_header(text)
    name = units.IN_HEADER.sub("", text).strip("_ ")
    if marker := markers.marker_named(name):
        return Header(marker, unit)
    if found := _known().get(key(text)) or _known().get(key(name)):
        return found._replace(unit=unit)
    if subject := re.fullmatch(r"(.+?)[ _(]*(units?|单位|単位)\)?", text):
        marker = markers.marker_named(subject[1])
        return Header(f"unit:{marker}" if marker else "")
    return _with_remark(text)


def _with_remark(text: str) -> Header:
    """A known header, then a remark in brackets: a unit, a format or the other language."""
    name, _bracket, remark = text.partition("(")
    found = _known().get(key(name))
    if not found or found.target not in FIELDS:
        return Header("")
    if _known().get(key(remark), Header("")).target == found.target:
        return found
    if isinstance(FIELDS[found.target].kind, Number):
        return found._replace(unit=remark.rstrip(") "))
    # Any other remark could change the meaning, as in "Name (doctor)" or "Smoking (1 = no)".
    is_format = re.fullmatch(r"[ymd年月日]+|yesno|yn|mf|malefemale|是否|男女|有无", key(remark))
    return found if is_format else Header("")
