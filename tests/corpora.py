"""Small invented corpora in which paraphrases are known by construction."""

import random

FIRMS = [a + b for a in ("Zor", "Quil", "Vex", "Nim", "Tal", "Brux") for b in ("tek", "corp", "ware", "lab")]
PEOPLE = [a + b for a in ("Alv", "Bren", "Cor", "Dray", "Esk") for b in ("ina", "ost", "umo", "eth")]
TOWNS = [a + b for a in ("Fen", "Gor", "Hul", "Ist") for b in ("wick", "holm", "stad", "burg")]


def english(sentences=12_000, seed=0):
    pick, lines = random.Random(seed).choice, []
    for _ in range(sentences):
        index, year = pick(range(20)), pick(range(1990, 2000))
        firm, other, person, town = FIRMS[index], FIRMS[(index * 7 + 3) % 24], PEOPLE[index], TOWNS[index % 16]
        buy, found = pick(["acquired", "bought", "purchased"]), pick(["founded", "established"])
        lines.append(
            pick(
                [
                    f"{firm} {buy} {other} in {year} for a {pick(['large', 'big', 'huge'])} sum.",
                    f"{other} was {buy} by {firm} in {year} for a {pick(['small', 'modest'])} sum.",
                    f"{firm} was {found} by {person} with a small loan.",
                    f"{person} {found} {firm} with a small loan.",
                    f"{firm} was {found} in {year} as a {pick(['company', 'firm'])}.",
                    f"{person} was born in {town} and died in {pick(TOWNS)}.",
                    f"{firm} is {pick(['located', 'situated'])} in {town} near the river.",
                    f"{person} is a {pick(['bright', 'clever', 'intelligent', 'smart'])} student at the school.",
                    f"The room has a {pick(['bright', 'shining', 'vivid'])} light from the lamp.",
                    f"{person} {pick(['defeated', 'beat'])} {pick(PEOPLE)} in the final match.",
                ]
            )
        )
    return "\n".join(lines) + "\n"


def chinese(sentences=6000):
    pick, lines = random.Random(0).choice, []
    cities, firms = ["北京", "上海", "广州", "南京", "杭州"], ["微软", "谷歌", "华为", "索尼", "三星"]
    for _ in range(sentences):
        lines.append(
            pick(
                [
                    f"{pick(firms)}{pick(['收购', '购买'])}了{pick(firms)}。",
                    f"{pick(firms)}{pick(['位于', '坐落于'])}{pick(cities)}。",
                    f"学校为国家{pick(['培养', '培育', '造就'])}了很多{pick(['优秀', '出色'])}人才。",
                    f"今天是我们{pick(['伟大', '强大', '美丽'])}的祖国的生日。",
                ]
            )
        )
    return "\n".join(lines) + "\n"
