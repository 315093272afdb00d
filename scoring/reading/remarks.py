"""Words that no field reads. All of them are kept; the lists here only add to their urgency."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from scoring import options
from scoring.fields import FIELDS, Values
from scoring.reading import markers, units
from scoring.reading.text import in_every_language, is_error, tidy
from scoring.reading.words import spellings_of, word
from scoring.rules.assessment import ALARM_SYMPTOMS

# A key beside the fields: the safety questions that a row's remarks may answer, joined by `|`.
WARNS = "!warns"
_NEAR = r"[^,;.|]{0,%d}?"
_ALARMS = {
    "abdominal_mass": rf"(abdom|epigastr|stomach|belly){_NEAR % 12}\b(mass|lump)"
    rf"|\b(mass|lump){_NEAR % 20}(abdom|epigastr|stomach|belly)|腹{_NEAR % 6}(包块|肿块|肿物|硬块)",
    "weight_loss": rf"weight.?los[st]|\b(los[st]|losing){_NEAR % 15}(weight|\d ?kg)|wt.? loss"
    rf"|体重{_NEAR % 6}(下降|减轻|减少|降低|↓)|瘦了|变瘦",
    "dysphagia": rf"dysphag|(difficult|trouble|unable|hard|can'?t|cannot){_NEAR % 10}swallow"
    rf"|swallow{_NEAR % 6}(difficult|problem)|(无法|不能|难以)(吞|下)咽|噎|[吞咽]不下"
    rf"|(吞咽|咽下|进食){_NEAR % 3}(困难|不畅|障碍|梗阻|费力)",
    "melaena": rf"mela?en[ai]|(black|tarry){_NEAR % 10}(stool|fa?eces|motion|poo)"
    rf"|stool{_NEAR % 15}(black|tarry)|柏油|黑色?(大|粪|稀)?[便粪]|便{_NEAR % 4}黑",
    "haematemesis": rf"ha?ematemes|(vomit|thr[eo]w){_NEAR % 12}blood|blood{_NEAR % 10}vomit"
    rf"|coffee.?ground|[呕吐]{_NEAR % 4}(血|咖啡)",
    "vomiting": r"vomit|呕吐",
    "anaemia": rf"\bana?emi[ac]|(血色素|血红蛋白){_NEAR % 2}低|low (hb|ha?emoglobin)",
}
_HINTS = {
    "symptoms": r"symptom|complain|alarm|red ?flag|swallow|bleed|bloody|occult blood|abdom|epigastr"
    r"|\bpain|ache\b|discomfort|appetite|reflux|belch|\bmass\b(?! index)|\blump"
    r"|dark stool|\bstick|stuck"
    r"|症状|主诉|吞咽|呕|出血|便.{0,3}血|血便|[潜隐]血|痛|疼|不适|不舒服|包块|肿块|食欲|纳差|胃胀|反流",
    "exclusions": r"exclusion|gastrectomy|resection|eradicat|pregnan|medical.?history|dialysis"
    r"|(gastric|stomach) (surgery|operation)|carcinoma|tumou?r(?! marker)|chemotherap"
    r"|cancer(?! screen| risk)|既往|(?<!家族)病史|手术|术后|切除|根除|除菌|杀菌|[四三]联"
    r"|孕|透析|洗肾|化疗|肾衰|毕.{1,2}式|billroth"
    r"|(肿瘤|癌症?+)(?!标|筛|早筛|风险|胚|家族|医院|防治)",
    "acid_suppressant": r"\bppis?(?![a-z])|proton.?pump|prazole|prazan|tidine|antacid"
    r"|acid.?suppress|h2.?(block|ra|recep)|medication|nexium|losec"
    r"|抑酸|制酸|质子泵|拉唑|替丁|拉生|胃药|洛赛克|耐信|用药"
    r"|[服停吃]药|服薬|沃克",
    "fasting": r"[非未不没]有?空腹|[餐饭]后|已进食|吃[了过]早?[饭餐]|(no[nt]?|un|n't).?fast"
    r"|post.?prandial|(had|ate|after) (breakfast|lunch|a meal|eating)",
    "g17_delayed": r"delay|ha?emoly|延迟|延误|超时|隔夜(?!菜)|溶血",
}
_ASKS_FASTING = re.compile(r"(fast(ing|ed)\b|空腹)(?!.*(glucose|sugar|insulin|糖|胰岛素|肽))")
# Under a heading that asks whether all is well, "no" is the harmful answer.
_ASKS_IF_WELL = re.compile(
    r"\b(no[nt]?|never|free|without|absen|den[iy]|able|can\b|normal|good|well|ok|stop|off\b|held"
    r"|withh|discontinu|wash|asympt|pain.?less|resolved|controlled|exclude|ruled|within|on time)"
    r"|appetite|(?<!有)无|未|没|否认|排除|能|正常|好|顺|停|缓解|消失|食欲|及时"
)
_SCORED = re.compile(
    r"pepsinogen|gastrin|pylori|\b(pg|hp|g.?17)|pickle|fried|\b(sex|gender|age)\b"
    r"|胃蛋白酶|胃泌素|幽门|ピロリ|ペプシノ|腌|油炸|性别|年龄"
)
# A plain denial holds a negation, names of things to deny, these fillers, and nothing else.
_DENIABLE = (
    r"(?:alarm )?symptom|complaint|red flag|pain|discomfort|bleeding|medication|medical history"
    r"|ppi|\w+prazole|cancer|(?:报警)?症状|主诉|不适|出血|便血|既往史?|病史|手术史?|[用服]药史?"
    r"|抑酸[药剂]|肿瘤|癌症"
)
_FILLER = re.compile(
    r"\b(patient|pt|has|have|had|reports?|history|of|recent(ly)?|known|family|taking|on|do|you|in"
    r"|the|last|past|month|year|ever)\b|是否有?|有无|患者|您|诉|近期|最近|目前|服用|出现|[均?]"
    r"|(?<=§) (?=§)"
)
_JOINER = re.compile(r"\b(or|nor|any|other)\b|明显|特殊|其他|上?腹部|消化道|[或及和与等史、/ ]")
# § stands for a name and ~ for a filler, which may not come between two names.
_DENIAL = re.compile(
    r"~*((no|not|nil|denies|denied|without|never|negativefor|无|否认|没有|未见|未|不伴)~*§+~*)+"
    r"|~*§+[~()]*[:(]"
    r"(-\)|(no|n|none|nil|false|0|denied|absent|negative"
    r"|unchecked|无|否|没有|阴性)\)?)"
    r"|§(denied|absent|无|阴性|なし)"
)
_SPACE_IN_CHINESE = re.compile(r"(?<=[^\0-~]) (?=[^\0-~])")
_CLAUSES = re.compile(rf"[,;|!]|\.(?!\d)| but |但|{_SPACE_IN_CHINESE.pattern}")
_NO_WORDS = re.compile(
    rf"^(n/?a|nan|null|\((空|跳过)\))$|\+(?=\d\d)|{units.IN_HEADER.pattern}"
    r"|(?<=\d)([年月日时分秒岁]| ?[ap]m\b)"
    r"|(?<=\d[- ])(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*(?=[- ]\d)"
)
_WORD = re.compile(r"[^\W\d_a-z]|(?<![a-z\d])[a-z]+(?![a-z\d])|\d[a-z]{3,}\b|[+√✓✔☑●○×±]|^[!?↑↓]+$")
_SERIAL = re.compile("[0-9]{3,}")
CORRECTION_STEMS = ("更正", "订正", "訂正", "修正", "correct", "amended")
_CORRECTION = re.compile(
    r"\(?(已|结果)?(更正|订正|修正|corrected|correction|amended)"
    r"(后|版|报告|结果| results?| report)?"
    r"(\)?$|[):,;. ])"
)


def read(text: str, heading: str = "", is_question: bool = False) -> Values:
    """A remark, its alarm symptoms and its warnings. The heading may be the question it answers."""
    found = {"remark": FIELDS["remark"].parse(f"{heading}: {text}" if heading else text)}
    heading = heading if is_question else ""
    tidied, asked = _tidy(text), _tidy(heading)
    warnings = warnings_in(f"{heading}: {text}") | warnings_of_heading(heading)
    is_harmful_no = is_nothing(text) and ("fasting" in warnings or _asks_if_well(asked))
    if (
        not warnings
        or _is_denial(f"{asked}:{tidied}")
        or (_is_denial(tidied) and not is_harmful_no)
    ):
        return found
    is_affirmed = word(text) in _answers("yes") and not re.search(r"\b(no|free)\b|^无", asked)
    if alarms := alarms_in(heading if is_affirmed else text):
        found["symptoms"] = "|".join(alarms)
    return found | {WARNS: "|".join(sorted(warnings))}


def among_titles(texts: Iterable[str]) -> str:
    """Those that hold a warning, as a remark. Most titles here mention cancer."""
    return FIELDS["remark"].parse("; ".join(t for t in texts if warnings_in(t) - {"exclusions"}))


def is_nothing(text: str) -> bool:
    return word(text) in _answers("none")


def has_words(text: str) -> bool:
    """Whether a cell is more than a number, a measurement, a date, a code or an empty mark."""
    rest = _NO_WORDS.sub("", tidy(text))
    if _WORD.search(rest) or is_error(text):
        return True
    return rest.islower() and _code_warns(_SERIAL.sub("000", text))


@lru_cache(maxsize=1024)
def _code_warns(code: str) -> bool:
    """As `PPI20` does. A column of codes differs only in its serial numbers."""
    return bool(warnings_in(code))


def warnings_in(text: str) -> set[str]:
    """The safety questions that some word of the text bears on, denied or not."""
    tidied = _SPACE_IN_CHINESE.sub("", _tidy(text))
    return {name for name, pattern in _warnings().items() if pattern.search(tidied)}


@cache
def warnings_of_heading(heading: str) -> frozenset[str]:
    asks_fasting = _ASKS_FASTING.search(_tidy(heading))
    return frozenset(warnings_in(heading) | ({"fasting"} if asks_fasting else set()))


def alarms_in(text: str) -> list[str]:
    """The alarm symptoms that the text names outside a plain denial."""
    clauses = [clause for clause in _clauses(_tidy(text)) if not _denies(clause)]
    return [code for code, pattern in _alarms().items() if any(map(pattern.search, clauses))]


def looks_like_an_input(heading: str) -> bool:
    is_scored = _SCORED.search(_tidy(heading)) and not markers.is_look_alike(heading)
    return bool(is_scored or warnings_of_heading(heading))


def marks_a_correction(text: str) -> bool:
    return bool(_CORRECTION.match(tidy(text)))


def _tidy(text: str) -> str:
    return tidy(text.strip().replace("\n", ";")).replace("_", " ")


def _asks_if_well(asked: str) -> bool:
    is_about_swallowing = re.search("swallow|吞咽", asked) and not alarms_in(asked)
    return bool(is_about_swallowing or _ASKS_IF_WELL.search(asked))


def _clauses(tidied: str) -> list[str]:
    # In "no pain, melaena or weight loss" the "or" shows that the "no" covers the whole list.
    listed = re.sub(r",(?=[^.;|]{0,200} n?or )", "/", tidied)
    return [clause.strip() for clause in _CLAUSES.split(listed) if clause.strip()]


def _is_denial(tidied: str) -> bool:
    return all(map(_denies, _clauses(tidied)))


def _denies(clause: str) -> bool:
    skeleton = _JOINER.sub("", _FILLER.sub("~", _deniable().sub("§", clause)))
    return is_nothing(clause) or bool(_DENIAL.fullmatch(skeleton))


@cache
def _answers(code: str) -> set[str]:
    return {word(spelling) for spelling in (code, *spellings_of(code))}


def _names(*codes: str) -> str:
    """A pattern for the usual names of symptoms or conditions, the longest first."""
    labels = options.SYMPTOMS | options.EXCLUSIONS
    spelt = {
        _tidy(spelling)
        for code in set(codes) - {"none"}
        for spelling in (code, *spellings_of(code), *in_every_language(labels[code]))
    }
    longest_first = sorted(spelt, key=len, reverse=True)
    return "|".join(rf"(?<![a-z]){re.escape(name)}(?!-epi)" for name in longest_first)


def _compiled(pattern: str) -> re.Pattern[str]:
    # So that an English word ends where Chinese begins, as in 服用PPI.
    return re.compile(pattern, re.ASCII)


@cache
def _alarms() -> dict[str, re.Pattern[str]]:
    codes = (code for code in options.SYMPTOMS if code in ALARM_SYMPTOMS)
    patterns = {code: f"{_ALARMS[code]}|{_names(code)}" for code in codes}
    return {code: _compiled(pattern) for code, pattern in patterns.items()}


@cache
def _warnings() -> dict[str, re.Pattern[str]]:
    more = {
        "symptoms": [*_ALARMS.values(), _names(*options.SYMPTOMS)],
        "exclusions": [_names(*options.EXCLUSIONS)],
    }
    return {name: _compiled("|".join([hint, *more.get(name, [])])) for name, hint in _HINTS.items()}


@cache
def _deniable() -> re.Pattern[str]:
    return _compiled(f"(?:{_names(*options.SYMPTOMS, *options.EXCLUSIONS)}|{_DENIABLE})s?")
