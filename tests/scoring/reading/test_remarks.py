import pytest

from scoring import options
from scoring.reading import remarks
from scoring.reading.text import in_every_language
from scoring.reading.words import spellings_of
from scoring.rules.assessment import ALARM_SYMPTOMS, is_alarming
from tests.scoring.reading.helpers import read, values


def fate(header, cell, answers=None):
    (row,) = read(f'age,sex,{header}\n45,f,"{cell}"\n', answers)[1]
    if is_alarming(row.record):
        return "urgent"
    return "held" if row.is_held else "remark" if "remark" in row.record else "nothing"


# fmt: off
FATES = {
    "urgent": [
        "无明显诱因出现黑便3天", "无法吞咽", "No appetite and weight loss", "否认腹痛 有黑便",
        "无腹痛，但有黑便", "无腹痛，黑便", "无腹痛出现黑便", "无腹痛伴黑便", "no pain, melaena",
        "no pain has melaena", "no pain melaena", "no pain and dysphagia", "not sure about melena",
        "大便发黑", "吞嚥困難", "體重明顯下降", "lost 6 kg", "stools are black", "vomited blood",
        "can't swallow", "Anaemic", "黑便无好转", "no symptoms\nblack stool", "吃饭咽不下去",
    ],
    "held": [
        "正在服用奥美拉唑", "on lansoprazole", "no symptoms on PPI", "未空腹", "Not fasting",
        "胃癌术后", "消化道出血", "无黑便，有腹痛", "无黑便，建议复查", "No symptoms; call after 5",
        "标本溶血", "pregnant", "no appetite", "黑 便", "H2RA", "服用PPI", "ppi20", "no fasting",
    ],
    "remark": [
        "建议复查", "健康体检", "胃癌筛查", "空腹", "无黑便", "未服用PPI", "无呕血、黑便",
        "否认黑便及呕血", "患者无明显消瘦", "无黑便，无呕血", "No melaena or weight loss",
        "黑便(-)",
        "denies dysphagia, melaena or vomiting", "melaena: no", "no history of anaemia", "#REF!",
        "kolkwasser im Stuhl", "√", "!!", "??", "+", "ŻѪ",
    ],
    "nothing": ["", "-", "N/A", "7", "2026年3月1日", "+86 138 0000 0000"],
}
# fmt: on


@pytest.mark.parametrize("header", ["备注", "Anything else", ""])
@pytest.mark.parametrize("expected", FATES)
def test_what_becomes_of_words_under_any_header(header, expected):
    cells = [cell for cell in FATES[expected] if header or expected != "nothing"] or [""]
    assert {cell: fate(header, cell) for cell in cells} == dict.fromkeys(cells, expected)


@pytest.mark.parametrize(
    ("header", "cell", "expected"),
    [
        ("Tarry stool (last month)", "yes", "urgent"),
        ("Tarry stool (last month)", "no", "remark"),
        ("近期是否有柏油样便或呕血", "1", "urgent"),
        ("Weight loss in kg", "6", "held"),
        ("Stool colour", "black", "held"),
        ("Taking omeprazole", "yes", "held"),
        ("Taking omeprazole", "no", "remark"),
        ("Able to swallow", "no", "held"),
        ("Asymptomatic", "no", "held"),
        ("No weight loss", "yes", "held"),
        ("大便发黑", "否", "remark"),
        ("近期是否服用胃药", "否", "remark"),
        ("是否已停用PPI", "否", "held"),
        ("Stopped omeprazole", "no", "held"),
        ("Appetite", "none", "held"),
        ("Blood taken fasting?", "no", "held"),
        ("备注", "无", "nothing"),
        ("Notes", "none", "nothing"),
        ("Notes", "Hb85", "remark"),
        ("Notes", "-8kg", "remark"),
        ("Anything else", "无", "remark"),
        ("Anything else", "5.6 mmol/L", "nothing"),
        ("Anything else", "A0012", "nothing"),
        ("工作单位", "市肿瘤医院", "nothing"),
        ("住址", "吐鲁番市高昌区 12号", "nothing"),
        ("住址", "东村 黑便", "urgent"),
        ("name", "张三黑便", "urgent"),
        ("name", "Ann Lee - melena", "urgent"),
        ("name", "张三 大便不对劲", "remark"),
        ("name", "Ann Lee (white tablets)", "remark"),
        ("name", "Mary Ann Pain", "nothing"),
        ("name", "张 三", "nothing"),
        ("name", "佐藤 健太郎", "nothing"),
        ("name", "阿依古丽·买买提", "nothing"),
        ("patient_id", "P9 黑便", "urgent"),
        ("电话", "黑便", "urgent"),
        ("hp_regimen", "omeprazole, amoxicillin", "nothing"),
        ("Non-fasting", "yes", "held"),
        ("主诉", "无", "remark"),
        ("主诉", "无黑便", "remark"),
        ("Family cancer history", "no", "remark"),
        ("Something new", "1", "remark"),
        ("Symptoms (choice=Hiccups)", "Checked", "held"),
        ("Symptoms (choice=Hiccups)", "Unchecked", "nothing"),
        ("Fasting glucose", "5", "nothing"),
        ("CKD-EPI", "90", "nothing"),
        ("_status", "submitted_via_web", "nothing"),
        ("来源", "黑便", "urgent"),
    ],
)
def test_a_header_may_be_the_question(header, cell, expected):
    assert fate(header, cell) == expected


def test_every_name_of_a_symptom_or_condition_is_a_warning():
    for code, label in (options.SYMPTOMS | options.EXCLUSIONS).items():
        for name in (*spellings_of(code), *in_every_language(label)) if code != "none" else ():
            assert remarks.warnings_in(name), name
            assert code in remarks.alarms_in(name) or code not in ALARM_SYMPTOMS, name


def test_a_column_that_someone_ignores_says_nothing():
    assert fate("备注", "黑便", {"column:备注": ""}) == "nothing"


def test_a_warning_holds_only_its_own_row():
    rows = read("age,Notes,Clinic note\n55,on omeprazole,x-ray\n56,call,\n")[1]
    assert [row.is_held for row in rows] == [True, False]
    assert rows[0].record["remark"] == "on omeprazole | Clinic note: x-ray"


def test_a_warning_that_the_row_itself_states_holds_nothing():
    rows = read("age,ppi,Notes\n55,yes,on omeprazole\n55,no,on omeprazole\n")[1]
    assert [row.is_held for row in rows] == [False, True]


def test_a_person_says_what_a_remark_means():
    text = "age,ppi,symptoms,Notes\n55,no,none,on omeprazole for pain\n"
    (row,) = read(text, {"row:2": "acid_suppressant|abdominal_pain"})[1]
    assert (row.record["acid_suppressant"], row.record["symptoms"]) == ("yes", "abdominal_pain")
    (row,) = read(text, {"row:2": "none"})[1]
    assert (list(row.problems), row.record["remark"]) == ([], "on omeprazole for pain")


def test_words_about_another_test_are_a_remark():
    text = "id,test,result\n1,PGI,50\n1,ALT,20\n1,大便颜色,黑色\n"
    assert values(text, "remark") == ["大便颜色: 黑色"]


def test_a_warning_in_a_title_or_after_a_name_is_a_remark():
    assert values("以下人员均未空腹\nage,sex\n55,m\n", "remark") == ["以下人员均未空腹"]
    assert values("胃癌高危人群\nage,name\n55,张三\n56,李四（黑便）\n", "symptoms") == [
        None,
        "melaena",
    ]


def test_a_column_after_a_question_about_the_sample_is_not_its_unit():
    assert values("age,fasting,单位\n55,yes,黑便\n", "symptoms") == ["melaena"]


@pytest.mark.parametrize("layout", ["{0}\n{1}", "{1}{0},\n", "{1}\n{0},\n"])
@pytest.mark.parametrize(
    ("note", "remarked", "held"),
    [
        ("注：P1 吃不下饭", ["P1"], []),
        ("Note: P1 has melaena", ["P1"], ["P1"]),
        ("注：2026号服用胃药", ["2026"], ["2026"]),
        ("注：2026年标本均未空腹", ["P1", "2026", "P12"], []),
        ("Printed 2026-11-03", [], []),
    ],
)
def test_a_title_or_footnote_reaches_the_rows_that_it_is_about(layout, note, remarked, held):
    rows = read(layout.format(note, "id,age\nP1,55\n2026,56\nP12,57\n"))[1][:3]
    assert [row.record["patient_id"] for row in rows if "remark" in row.record] == remarked
    assert [row.record["patient_id"] for row in rows if row.is_held] == held
    assert not any(is_alarming(row.record) for row in rows)


@pytest.mark.parametrize("aside", ["P3,on omeprazole", "王五,黑便", "注意,王五有黑便"])
def test_a_warning_in_a_list_beside_the_table_reaches_the_patient_whom_it_names(aside):
    table = f"id,name,age,,人员,情况\nP1,张三,55,,{aside}\nP2,李四,56,,,\nP3,王五,57,,,\n"
    _beside, other, named = read(table)[1]
    assert named.is_held
    assert aside.partition(",")[2] in named.record["remark"]
    assert "remark" not in other.record


def test_a_warning_that_names_its_own_patient_is_said_once():
    assert values("id,age,备注\nP1,55,P1 has melaena\n", "remark") == ["P1 has melaena"]


def test_so_does_a_list_whose_heading_is_the_warning():
    rows = read("id,name,age,,服用抑酸药人员\nP1,张三,55,,王五\nP2,李四,56,,\nP3,王五,57,,\n")[1]
    assert [row.is_held for row in rows] == [True, False, True]
