"""The tree as phrases."""

from hypothesis import given
from hypothesis import strategies as st

from guji_hf.app.tree import Phrase, phrases
from guji_hf.core.stages.edges import Edge
from guji_hf.study.parse import Parse


def outline(part):
    return part if isinstance(part, str) else (part.role[1], *map(outline, part.parts))


def text_of(part):
    return "".join(map(text_of, part.parts)) if isinstance(part, Phrase) else part


def test_a_name_is_one_word_and_clauses_stand_side_by_side():
    edges = [(0, 2, "nsubj"), (1, 0, "flat"), (3, 2, "dobj"), (4, 2, "parataxis"), (5, 4, "parataxis")]
    assert list(map(outline, phrases(Parse(list("廉頗伐齊勝還"), [Edge(*edge) for edge in edges])))) == [
        ("clause", ("subject", "廉頗"), "伐", ("object", "齊")),
        ("next clause", "勝"),
        ("next clause", "還"),
    ]


@given(st.data(), st.permutations(range(12)))
def test_any_tree_shows_each_character_once(data, order):
    relations = st.sampled_from(["nsubj", "flat", "parataxis", "obl:tmod", "unheard-of"])
    edges = [Edge(order[n], data.draw(st.sampled_from(order[:n])), data.draw(relations)) for n in range(2, len(order))]
    characters = list("子丑寅卯辰巳午未申酉戌亥")
    assert sorted("".join(map(text_of, phrases(Parse(characters, edges))))) == sorted(characters)
