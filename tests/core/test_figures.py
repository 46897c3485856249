import pytest

from guji_hf.core.text.figures import changes_figure


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("二十有三年", "二十三年"),
        ("百二十人", "一百二十人"),
        ("万二千里", "一万两千里"),
        ("百十二户", "一百一十二户"),
        ("二万三百人", "二万零三百人"),
        ("二万零三千人", "二万零三千人"),
        ("存者十一", "活下来的有十分之一"),
    ],
)
def test_a_figure_may_be_said_the_modern_way(source, target):
    assert not changes_figure(source, target)


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("十一年春", "十年春天"),
        ("立二十年", "在位二十一年"),
        ("户六十一万", "六十万户"),
        ("六十一万九千", "六十一万零九千"),
        ("三百五十人", "三百零五十人"),
    ],
)
def test_a_lost_one_or_a_stray_zero_changes_it(source, target):
    assert changes_figure(source, target)
