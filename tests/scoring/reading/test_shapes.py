import io
import zipfile
from datetime import date

import pytest
import xlwt

from scoring.problems import Problem
from scoring.reading.formats.number_formats import shown
from scoring.reading.questions import Ambiguous
from scoring.tables import Table
from tests.scoring.reading.helpers import read, values, workbook


@pytest.mark.parametrize(
    ("text", "code", "expected"),
    [
        ("123", "00000", "00123"),
        ("5.7", '">"0.0', ">5.7"),
        ("1.5", r"\<0.00", "<1.5"),
        ("3.886", "0.00_);[Red](0.00)", "3.886"),
        ("1234.5", "#,##0", "1234.5"),
        ("10", '0.0" pg/mL"', "10 pg/mL"),
        ("0.2", '[<0.5]"<0.5";0.0', "<0.5"),
        ("0.7", '[<0.5]"<0.5";0.0', "0.7"),
        ("2", '[=1]"男";[=2]"女"', "女"),
        ("0.35", "0%", "35%"),
        ("1971-06-01", "mmm-yy", "1971-06"),
        ("1971-06-01", "dd/mm/yy", "1971-06-01"),
        ("7", "General", "7"),
    ],
)
def test_a_number_format_adds_what_it_shows_and_never_rounds(text, code, expected):
    assert shown(text, code) == expected


def test_a_sheet_that_starts_away_from_the_corner_keeps_formats_merges_and_comments():
    rows = [[], ["", "id", "age", "symptoms"], ["", 7, 55, "melaena"], ["", 8, 56]]
    data = workbook(rows, merged=[(2, 3, 3, 3)], formats={(2, 1): "000"}, comments={(3, 2): "Call"})
    assert [row.record for row in read(data)[1]] == [
        {"patient_id": "007", "age": "55", "symptoms": "melaena"},
        {"patient_id": "8", "age": "56", "symptoms": "melaena", "remark": "Call"},
    ]


def test_an_old_workbook_keeps_formats_merges_dates_and_errors():
    book, file = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("A")
    for at, title in enumerate(["g17", "symptoms", "dob"]):
        sheet.write(0, at, title)
    sheet.write(1, 0, 5.7, xlwt.easyxf(num_format_str='">"0.0'))
    sheet.write(1, 2, date(1970, 6, 15), xlwt.easyxf(num_format_str="dd/mm/yy"))
    sheet.write_merge(1, 2, 1, 1, "melaena")
    sheet.row(2).set_cell_error(0, "#REF!")
    book.save(file)
    first, second = read(file.getvalue())[1]
    assert first.record == {"g17": ">5.7", "symptoms": "melaena", "birth_date": "1970-06-15"}
    assert (second.record, "#REF!" in second.problems[0]) == ({"symptoms": "melaena"}, True)


def test_html_spans_line_breaks_and_titles():
    page = """<h2>2026-03-31</h2><table><tr><th>id<th colspan=2>症状
        <tr><td>1<td rowspan=2>黑便<br>呕血<td><tr><td>2<td>腹痛</table>"""
    assert values(page.encode("gbk"), "symptoms") == [
        "melaena|haematemesis",
        "melaena|haematemesis|abdominal_pain",
    ]
    assert list(read(page)[0].questions["screening_date"][1].options) == ["2026-03-31"]
    with pytest.raises(Problem, match="cut short"):
        read(page.removesuffix("</table>"))


def test_excel_2003_xml_skips_merges_and_formats():
    cell = '<Cell {}><Data ss:Type="{}">{}</Data></Cell>'.format
    rows = [
        "".join(cell("", "String", title) for title in ("id", "age", "symptoms")),
        cell('ss:StyleID="a"', "Number", 7)
        + cell('ss:Index="3" ss:MergeDown="1"', "String", "黑便"),
        cell("", "Number", 8) + cell("", "Number", 55),
    ]
    space = '"urn:schemas-microsoft-com:office:spreadsheet"'
    text = f"""<?xml version="1.0"?><Workbook xmlns={space} xmlns:ss={space}><Styles>
        <Style ss:ID="a"><NumberFormat ss:Format="000"/></Style></Styles><Worksheet ss:Name="A">
        <Table><Row>{"</Row><Row>".join(rows)}</Row></Table></Worksheet></Workbook>"""
    assert [row.record for row in read(text)[1]] == [
        {"patient_id": "007", "symptoms": "melaena"},
        {"patient_id": "8", "age": "55", "symptoms": "melaena"},
    ]


def test_open_document_keeps_hidden_digits_and_passes_over_empty_rows():
    urn = "urn:oasis:names:tc:opendocument:xmlns"
    content = f"""<o:document xmlns:o="{urn}:office:1.0" xmlns:t="{urn}:table:1.0">
        <t:table t:name="A">
        <t:table-row><t:table-cell><p>pgr</p></t:table-cell></t:table-row>
        <t:table-row>
        <t:table-cell o:value-type="float" o:value="3.886"><p>&gt;3.89</p></t:table-cell>
        </t:table-row><t:table-row t:number-rows-repeated="1048574">
        <t:table-cell t:number-columns-repeated="16384"/></t:table-row></t:table></o:document>"""
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("content.xml", content)
    assert values(file.getvalue(), "pg_ratio") == [">3.886"]


@pytest.mark.parametrize(
    "data",
    [
        b"%PDF-1.7\n1,2",
        b"\x89PNG\r\n",
        b'[{"age": 55}]',
        b"<html><p>Sign in</p>",
        b"Dear doctor\nSee below",
        bytes(range(32)) * 9,
    ],
)
def test_a_file_that_is_no_table_is_told_so(data):
    with pytest.raises(Problem, match="cannot be read as a table"):
        read(data)[0].require("age")


def test_a_small_page_cannot_span_gigabytes():
    with pytest.raises(Problem, match="more than"):
        Table(b"<table><tr><td colspan=900 rowspan=900000>age</table>")


@pytest.mark.parametrize("mark", ['"', "〃", "同上", "ditto", "''", '-"-'])
def test_a_ditto_mark_repeats_the_cell_above(mark):
    text = f"age,symptoms,sex\n55,melaena,m\n56,{mark},f\n57,{mark},f\n58,none,f\n"
    assert values(text, "symptoms") == ["melaena", "melaena", "melaena", "none"]


def test_stray_quotation_marks_never_swallow_rows():
    with pytest.raises(Problem, match="Row 2 has a quotation mark"):
        read('age,sex,notes\n55,m,"see\n56,f,\n57,f,above"\n')


def test_short_rows_wait_for_a_word_and_a_last_delimiter_on_every_row_is_none():
    assert read("age,sex,g17\n55,m\n")[1][0].problems
    assert not read("age,sex,g17\n55,m\n", {"short_rows": "blank"})[1][0].problems
    assert not any(row.problems for row in read("age,g17\n55,3,\n56,4,\n")[1])
    assert read(workbook([["age", "g17"], [55, 3, 2]]))[1][0].problems


@pytest.mark.parametrize(
    "line",
    ["Grand total,2,", ",合 计,2", "共2人,,", "Mean,55.5,3", "n = 2,,", "3,小计：,", "TOTAL: 2,,",
     "本页合计,55,3", "Clinic A total,55,3", "Mean ± SD,55,3"],
)  # fmt: skip
def test_totals_are_skipped_and_said_to_be(line):
    reading, rows = read(f"id,age,g17\n1,55,3\n2,56,3\n{line}\n")
    assert (len(rows), reading.notes) == (2, ["Skipped, row 4: Totals"])


@pytest.mark.parametrize("label", ["全院,", "Insgesamt,", "Ward 1,", ",", ",全体"])
def test_totals_under_any_other_label_are_never_scored(label):
    lines = ["id,name,sex,age", "P1,Ann,f,55", f"{label},,55", f"{label},,56", "P2,Bo,,57"]
    rows = read("\n".join(lines) + "\n")[1]
    assert ["totals" in "".join(row.problems) for row in rows] == [False, True, True, False]


def test_a_last_number_that_may_be_cut_short_is_a_remark():
    assert "cut short" in values("age,g17\n55,3.2\n56,1", "remark")[1]
    assert values("age,g17\n55,3.2\n56,1.2", "remark") == [None, None]


def test_a_result_with_a_question_mark_is_refused():
    assert "Not a number" in read("age,g17\n55,1?\n")[1][0].problems[0]


def test_the_rows_of_one_merged_patient_share_their_warnings():
    rows = [["id", "age", "备注"], [1, 55, "复查"], ["", "", "头晕"], ["", "", "黑便"], [2, 55]]
    data = workbook(rows, merged=[(1, 0, 3, 0), (1, 1, 3, 1)])
    assert values(data, "symptoms") == ["melaena", "melaena", "melaena", None]


def test_a_line_of_words_belongs_to_the_row_above_or_is_reported():
    first, second, note = read("id,age,notes\n1,55,a\n,,黑便\n2,56,\n注：2号呕血,,\n")[1]
    assert (first.record["symptoms"], first.others, second.is_held) == ("melaena", [3], True)
    assert (note.record, "2号" in note.problems[0]) == ({"symptoms": "haematemesis"}, True)


def test_a_second_table_is_read_by_its_own_header():
    text = "id,pg1,pg2\n1,100,10\n\nWard B\n,上次,,本次,\nid,pg2,pg1,pg2,pg1\n2,1,2,20,60\n"
    assert values(text, "pg1") == ["100", "60"]


def test_a_second_header_that_we_do_not_know_ends_the_table():
    rows = read("id,age,pg1,pg2\n1,55,100,10\nNr,Alter,Zwei,Eins\n2,55,10,100\n")[1]
    assert "pg1" not in rows[1].record


@pytest.mark.parametrize(
    "header", ["age,PGI (2025),G-17 (2025),PGI (2026)", ",2025,,2026\nage,PGI,G-17,PGI"]
)
def test_results_of_two_rounds_are_asked_about(header):
    with pytest.raises(Ambiguous, match="2025, 2026"):
        read(f"{header}\n55,100,1,\n")
    assert read(f"{header}\n55,100,1,\n", {"round": "2026"})[1][0].record == {"age": "55"}


def test_another_sheet_is_asked_about_if_it_could_matter():
    main = [["id", "age", "g17"], [1, 55, 3]]
    assert "“Sheet2” was not read" in read(workbook(main, [["From the county"]]))[0].notes[0]
    with pytest.raises(Ambiguous, match="Sheet2"):
        read(workbook(main, [["No. 1 has melaena"]]))
    assert values(workbook(main, [*main]), "age", {"sheet": "*"}) == ["55", "55"]


def test_a_bound_in_the_column_of_flags_counts():
    assert values("age,G-17,提示\n55,5.7,>\n55,9,↑\n", "g17") == [">5.7", "9"]


@pytest.mark.parametrize("order", [1, -1])
def test_a_correction_replaces_its_row(order):
    lines = ["1,55,100,10,10,melaena,", "1,55,30,10,,none,更正"][::order]
    (row,) = read("\n".join(["id,age,pg1,pg2,pgr,symptoms,状态", *lines]))[1]
    assert (row.corrects, row.record["pg1"], row.record["symptoms"]) == (True, "30", "melaena")
    assert "pg_ratio" not in row.record
    assert values("id,test,result,flag\n1,PGI,100,\n1,PGI,30,更正\n", "pg1") == ["30"]


@pytest.mark.parametrize(
    ("header", "row", "record"),
    [
        (
            "年齡|性別|醃製食品|幽門桿菌抗體",
            "55|女性|經常|陰性",
            ("55", "female", "regular", "negative"),
        ),
        ("Q1. How old are you?,What is your sex?", "55,Women", ("55", "female")),
        ("3、您的年龄：,您是否经常吃油炸食品？", "55,B.每周3-4次", ("55", "regular")),
        ("record_id,symptoms___melaena,symptoms___none", "7,1,0", ("7", "melaena")),
        ("_id,a/b/age,safety/symptoms/dysphagia", "9,55,1", ("55", "dysphagia")),
        ("年龄,6、您有无以下症状？(黑便)", "55,1", ("55", "melaena")),
    ],
)
def test_other_peoples_headers_and_answers(header, row, record):
    assert tuple(read(f"{header}\n{row}\n")[1][0].record.values()) == record


@pytest.mark.parametrize(
    ("born", "ages"),
    [("1966", ("59", "60")), ("1966年3月", ("59", "60")), ("Feb 1966", ("60", None)),
     ("196612", ("59", None)), ("1966.1", ("59", "60")), ("Feb-66", ("60", None)),
     ("66年12月", ("59", None)), ("民國55年", ("59", "60"))],
)  # fmt: skip
def test_a_birth_year_or_month_gives_a_range_of_ages(born, ages):
    (row,) = read(f"出生年月,date\n{born},2026-03-15\n")[1]
    assert (row.record["age"], row.record.get("age_max")) == ages


def test_two_digit_years():
    assert values("dob,date\n15/06/71,23/11/26\n", "screening_date") == ["2026-11-23"]
    assert "date_order:screening_date" in read("age,date\n55,23/11/26\n")[0].questions
    assert "either century" in read("dob\n15-Jun-20\n")[1][0].problems[0]


@pytest.mark.parametrize("cell", ["0", "0.00", "999", "999.9", "99999", "999 pg/mL"])
def test_a_placeholder_is_no_result(cell):
    assert read(f"age,g17\n55,{cell}\n")[1][0].record == {"age": "55", "placeholders": "g17"}


def test_a_person_can_say_that_a_placeholder_is_real_and_that_samples_were_sound():
    answers = {"placeholders": "real", "samples": "sound"}
    text = "age,g17,fasting\n55,0,\n55,>999,no\n55,,\n"
    assert values(text, "g17", answers) == ["0", ">999", None]
    assert values(text, "fasting", answers) == ["yes", "no", None]


@pytest.mark.parametrize("blank", ["NA", "NaN"])
def test_a_blank_from_r_or_pandas_is_nobodys_id(blank):
    text = f"patient_id,national_id,specimen_id,phone,name,age\n{f'{blank},' * 4}Na,55\n"
    assert read(text)[1][0].record == {"name": "Na", "age": "55"}


@pytest.mark.parametrize("cell", ["13800000001", "13800000001.0", '"13,800,000,001"'])
def test_a_phone_that_was_saved_as_a_number_keeps_its_digits(cell):
    assert values(f"age,phone\n55,{cell}\n", "phone") == ["13800000001"]


def test_a_code_is_a_remark_only_if_it_warns():
    cells = ["TJ0000001", "PPI2026", "TJ0000002", "omeprazole100mg"]
    found = values("age,other\n" + "".join(f"55,{cell}\n" for cell in cells), "remark")
    assert [bool(each) for each in found] == [False, True, False, True]
