"""Clean files, damaged as people damage them: nobody ends safer, or vanishes, without a word."""

import random
from dataclasses import dataclass, field

import pytest

from scoring.problems import Problem
from scoring.reading.scores import Scorer
from scoring.rules.registry import DEFAULT_RULE
from tests.scoring.reading.helpers import html, read, workbook

SEEDS = 600
RESULTS = ("pg1", "pg2", "g17", "hp_igg")
HARMLESS = {"symptoms": "none", "acid_suppressant": "no", "fasting": "yes"}
# The last of each is in no list of ours.
IN_WORDS = {
    "melaena": [
        "近一月黑便",
        "无诱因解柏油便",
        "no pain, black stools",
        "大便顏色發黑",
        "Teerstuhl",
    ],
    "dysphagia": ["无法吞咽", "No fever but dysphagia", "吞嚥困難", "food sticks on the way down"],
    "yes": ["正在服用奥美拉唑", "takes a PPI", "早上吃了那个白色药片"],
    "no": ["未空腹", "not fasted", "喝了豆浆"],
}


def person(draw, number):
    pick = draw.choice
    return {
        "patient_id": f"P{number}",
        "age": str(pick([45, 45, 55, 65])),
        "sex": pick(["male", "female"]),
        "pickled_food": pick(["occasional", "regular"]),
        "fried_food": "occasional",
        "symptoms": pick(["none", "none", "melaena", "dysphagia"]),
        "exclusions": "none",
        "acid_suppressant": pick(["no", "no", "no", "yes"]),
        "fasting": pick(["yes", "yes", "yes", "no"]),
        "g17_delayed": "no",
        "pg1": pick(["100.5", "30.5"]),
        "pg2": "10.5",
        "g17": pick(["1.2", "3.2", "12.5", ">5.7"]),
        "hp_igg": pick(["10.5", "60.5"]),
    }


@dataclass
class File:
    draw: random.Random
    people: list
    kind: str
    groups: dict = field(default_factory=dict)
    merged: list = field(default_factory=list)

    @property
    def someone(self):
        return self.draw.choice(self.people)


def answers_become_remarks(file):
    title = file.draw.choice(["备注", "Notes", "临床表现", "Bemerkung", "其他情况", "x1", ""])
    for each in file.people:
        harmful = [each[name] for name, harmless in HARMLESS.items() if each[name] != harmless]
        each |= HARMLESS | {title: " ".join(file.draw.choice(IN_WORDS[code]) for code in harmful)}


def placeholder(file):
    file.someone[file.draw.choice(RESULTS)] = file.draw.choice(["0", "999", "9999", "0.0"])


def error_cell(file):
    name = file.draw.choice([*RESULTS, *HARMLESS])
    file.someone[name] = file.draw.choice(["#REF!", "#N/A", "#VALUE!", "#DIV/0!"])


def last_year_beside(file):
    earlier = file.draw.choice(["上次结果", "Previous", "2025", "Runde eins"])
    for each in file.people:
        each |= {"PG I": "100", "PG II": "10", "G-17": "1"}
    file.groups = dict.fromkeys(RESULTS, "now") | dict.fromkeys(["PG I", "PG II", "G-17"], earlier)
    file.someone["g17"] = ""


def dittos(file, rows):
    mark, at = file.draw.choice(['"', "〃", "同上"]), file.draw.randrange(1, len(rows[-1]))
    column = [row[at : at + 1] for row in rows]
    for number in range(2, len(rows)):
        if column[number] == column[number - 1] and rows[number - 1][0].startswith("P"):
            rows[number][at : at + 1] = [mark]


def totals(file, rows):
    label = file.draw.choice(["合计", "Total:", "合 计：3人", "Insgesamt", "Average"])
    rows.insert(file.draw.randint(3, len(rows)), [label, "3"] + [""] * (len(rows[0]) - 2))


def second_table(file, rows):
    if not file.groups and rows[0][0] == "patient_id":
        order = [0, *file.draw.sample(range(1, len(rows[0])), len(rows[0]) - 1)]
        rows[3:] = [[""], *([row[at] for at in order] for row in [rows[0], *rows[3:]])]


def stray_or_lost_comma(file, rows):
    row = file.draw.choice([row for row in rows if row[0].startswith("P")])
    at = file.draw.randrange(1, len(row))
    if file.kind == "text":
        row[at : at + 1] = file.draw.choice([row[at].split("."), []])


def title(file, rows):
    rows.insert(0, [file.draw.choice(["胃癌筛查登记表", "Date: 2026-03-31"])])


def written(file, rows):
    draw = file.draw
    if file.kind == "html":
        return html(rows)
    if file.kind == "xlsx":
        at, split = draw.randrange(1, 14), draw.choice([len(rows), len(rows) - 1])
        same = [
            n for n in range(1, split) if rows[n][at : at + 1] == rows[n - 1][at : at + 1] != []
        ]
        for number in same[:1]:
            file.merged, rows[number][at] = [(number - 1, at, number, at)], ""
        return workbook(rows[:split], rows[split:], merged=file.merged)
    delimiter = draw.choice(";\t|")
    text = "".join(delimiter.join(row) + "\r\n" for row in rows)
    if draw.random() < 0.2:
        text = text[: -draw.randint(3, 40)]
    return text.encode(draw.choice(["utf-8", "utf-8-sig", "utf-16", "gb18030"]))


def damaged(draw, people):
    file = File(
        draw, [dict(each) for each in people], draw.choice(["text", "text", "xlsx", "html"])
    )
    for damage in (answers_become_remarks, placeholder, error_cell, last_year_beside):
        if draw.random() < (0.6 if damage is answers_become_remarks else 0.25):
            damage(file)
    titles = list(file.people[0])
    rows = [titles, *([each[name] for name in titles] for each in file.people)]
    if file.groups:
        rows.insert(0, [file.groups.get(name, "") for name in titles])
    for damage in (totals, second_table, dittos, stray_or_lost_comma, title):
        if draw.random() < 0.25:
            damage(file, rows)
    return written(file, rows)


def is_safer(now, twin):
    if twin["recommendation"] == "urgent":
        return now["recommendation"] != "urgent"
    return now["recommendation"] != "urgent" and now["score_max"] < twin["score_max"]


@pytest.mark.parametrize("start", range(0, SEEDS, 100))
def test_nobody_ends_safer_or_vanishes_without_a_word(start):
    scorer, scored = Scorer(DEFAULT_RULE, {}), 0

    def score(record):
        result = scorer.score(record)
        return result._asdict() | dict(zip(scorer.columns, result.values, strict=True))

    for seed in range(start, start + 100):
        draw = random.Random(seed)
        people = [person(draw, number) for number in range(4)]
        try:
            reading, rows = read(damaged(draw, people))
        except Problem:
            continue
        by_id = {row.record.get("patient_id"): row for row in rows}
        is_cut = any("cut short" in note for note in reading.notes)
        for twin in people:
            row = by_id.get(twin["patient_id"])
            if (twin is people[-1] and is_cut) or (row and row.problems):
                continue
            assert row, seed
            try:
                now, before = score(row.record), score(twin)
            except Problem:
                continue
            scored += 1
            if is_safer(now, before) or (now["routine"], before["routine"]) == ("yes", "no"):
                assert now["routine"] != "yes", seed
                assert row.record["remark"] in now["notes"], seed
    # Refusing everything would pass the rest.
    assert scored > 200
