"""Passages to try."""

from typing import NamedTuple


class Example(NamedTuple):
    chinese_name: str
    english_name: str
    text: str


EXAMPLES = [
    Example(
        "史传",
        "History",
        "廉颇者，赵之良将也。赵惠文王十六年，廉颇为赵将，伐齐，大破之，取阳晋，拜为上卿，以勇气闻于诸侯。\n"
        "蔺相如者，赵人也，为赵宦者令缪贤舍人。\n"
        "赵惠文王时，得楚和氏璧。秦昭王闻之，使人遗赵王书，愿以十五城请易璧。",
    ),
    Example(
        "诸子",
        "Philosophy",
        "孟子曰：“天时不如地利，地利不如人和。三里之城，七里之郭，环而攻之而不胜。得道者多助，失道者寡助。”",
    ),
    Example(
        "诗",
        "Verse",
        "空山新雨后，天气晚来秋。\n明月松间照，清泉石上流。\n竹喧归浣女，莲动下渔舟。\n随意春芳歇，王孙自可留。",
    ),
    Example(
        "繁体白文",
        "Unpunctuated",
        "諸葛亮字孔明琅邪陽都人也漢司隸校尉諸葛豐後也父珪字君貢漢末為太山郡丞亮少孤從父玄為袁術所署豫章太守玄將亮及亮弟均之官",
    ),
]
