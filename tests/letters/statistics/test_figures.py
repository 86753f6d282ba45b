"""Every chart of the letters page, against a plain computation."""

import random
from collections import Counter
from datetime import date, timedelta

import numpy as np
import pytest

from tests.support.charts import Dashboard
from tests.support.records import add

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("engine")]

TITLES = {
    "关于小区停车的问题": ["小区", "停车"],
    "地铁和小区噪音": ["地铁", "小区", "噪音"],
    "请问公积金": ["公积金"],
    "你好吗": [],
}
PETITIONS = {
    "a": "我们是花园里的住户，楼下的工地每天夜里都在施工，老人和孩子都无法休息，请有关部门尽快来现场查看并处理。",
    "b": "从村口到镇上的班车已经停开半年了，上学和看病都只能步行很远，希望能够早日恢复，或者增开一条新的线路。",
}
BANDS = {"0": (0, 0), "1": (1, 1), "2 to 3": (2, 3), "4 to 7": (4, 7), "8 to 15": (8, 15), "16 to 30": (16, 30)}
BANDS |= {"31 to 60": (31, 60), "61 or more": (61, 999)}


def some_letter(rng, number):
    sent = date(2024, 1, 1) + timedelta(rng.randrange(120))
    petition = rng.choice([None, None, None, "a", "a", "b"])
    own = "".join(chr(rng.randrange(0x4E00, 0x9000)) for _ in range(40))
    letter = {
        "url": f"https://letters.example/{number}",
        "title": rng.choice(list(TITLES)),
        "question": PETITIONS[petition] + own[:3] if petition else own,
        "petition": petition,
        "category": rng.choice([None, "咨询", "建议", "投诉"]),
        "agency": rng.choice([None, "交通委", "交通委", "住建委", "民政局"]),
        "published_at": rng.choice([None, *[sent] * 9]),
        "reply": rng.choice([None, "已办理", "已办理", "已办理"]),
    }
    return letter | {"replied_at": letter["reply"] and sent + timedelta(int(rng.expovariate(1 / 15)) - 2)}


def ranked(values):
    return dict(sorted(Counter(filter(None, values)).items(), key=lambda pair: (-pair[1], pair[0])))


@pytest.mark.parametrize(
    ("parameters", "matches"),
    [
        ({}, lambda letter: True),
        (
            {"topic": "小区", "agency": ["交通委", "住建委"]},
            lambda letter: "小区" in letter["title"] and letter["agency"] in ("交通委", "住建委"),
        ),
    ],
)
def test_each_chart_equals_a_plain_computation_and_each_bar_opens_its_records(reader, parameters, matches):
    rng = random.Random(0)
    every = [some_letter(rng, number) for number in range(150)]
    add("letter", *({name: str(v) for name, v in row.items() if v and name != "petition"} for row in every))
    letters, board = list(filter(matches, every)), Dashboard(reader, "letters", **parameters)

    sent, replied = (Counter(str(x[name])[:7] for x in letters if x[name]) for name in ("published_at", "replied_at"))
    board.check("over-time", {month: [sent[month], replied[month]] for month in sorted(sent | replied)})

    for name, column in {"types": "category", "agencies": "agency"}.items():
        waiting = Counter(letter[column] for letter in letters if not letter["reply"])
        counts = ranked(letter[column] for letter in letters)
        board.check(name, {v: [n, n - waiting[v], waiting[v], waiting[v] / n] for v, n in counts.items()})
        assert f"Records: {sum(counts.values())}." in board.basis(name)

    dated = [letter for letter in letters if letter["published_at"] and letter["replied_at"]]
    waits = [(x["agency"], days) for x in dated if (days := (x["replied_at"] - x["published_at"]).days) >= 0]
    bands = {label: sum(low <= days <= high for _, days in waits) for label, (low, high) in BANDS.items()}
    board.check("days", {label: [count, count / len(waits)] for label, count in bands.items()})
    by_agency = {agency: [days for a, days in waits if a == agency] for agency in ranked(a for a, _ in waits)}
    by_agency = dict(sorted(by_agency.items(), key=lambda pair: (len(pair[1]) < 10, -np.median(pair[1]))))
    board.check("agency-days", {a: [len(days), *np.percentile(days, [50, 90])] for a, days in by_agency.items()})
    unanswered = sum(not letter["reply"] for letter in letters)
    assert board.basis("days") == (
        f"Records: {len(waits)}. Left out: {unanswered} not answered; "
        f"{len(letters) - unanswered - len(waits)} with a date missing or out of order."
    )
    figures = [len(letters), unanswered, *np.percentile([days for _, days in waits], [50, 90])]
    assert list(map(float, board.figures.values())) == pytest.approx(figures, abs=0.051)

    about = [TITLES[letter["title"]] for letter in letters if TITLES[letter["title"]]]
    board.check("topics", {w: [n, n / len(about)] for w, n in ranked(w for words in about for w in words).items()})

    firsts = {letter["petition"]: letter["title"] for letter in reversed(every)}
    shown = [
        (row.css("th::text").get(), int(row.css("a::text").get())) for row in board.page.css("#chart-alike tbody tr")
    ]
    assert shown == [(firsts[name], count) for name, count in ranked(x["petition"] for x in letters).items()]
    board.check_links()


def test_private_numbers_stay_masked_everywhere(reader):
    letter = {"title": "请回电13812345678", "question": PETITIONS["a"], "agency": "张科长13812345678", "reply": "好"}
    add("letter", *(letter | {"url": f"https://letters.example/{number}"} for number in range(2)))
    board = Dashboard(reader, "letters")
    files = [board.download(name, ending).text for name in ("alike", "agencies") for ending in ("csv", "svg")]
    for text in (board.page.get(), *files):
        assert "138****5678" in text and "12345678" not in text
    board.check_links()
