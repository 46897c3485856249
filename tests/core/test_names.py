"""The remembered surnames, and the check that a source supports each name."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from guji_hf.core.decode.check_tables import NAMES
from guji_hf.core.decode.name_checks import unsupported_names
from guji_hf.core.stages.name_memory import NameMemory
from guji_hf.core.text.units import Title

OTHER = "是岁大旱，民多流亡。"
_texts = st.lists(st.sampled_from([*sorted(NAMES)[::97], *"李张王郡人，。的"]), max_size=12).map("".join)


@pytest.fixture
def memory(translator):
    memory = NameMemory(translator.components.name_weights)
    memory.complete("李广者，陇西成纪人也。")
    return memory


@pytest.mark.parametrize("surname", ["徐", "王", "乐", "何", "夏侯"])
@pytest.mark.parametrize("before", ["", "\U00100000", "明日，"])
def test_a_surname_is_not_spliced_into_another_name(memory, before, surname):
    text = f"{before}{surname}广曰：可。"
    assert memory.complete(text) == text


@pytest.mark.parametrize("text", ["广曰：可。", "上封广为侯。"])
def test_a_given_name_alone_is_completed(memory, text):
    assert memory.complete(text) == text.replace("广", "李广")


def test_a_person_lasts_while_they_are_mentioned_and_no_longer(memory):
    for gap, expected in [(20, "李广曰：可。")] * 3 + [(40, "广曰：可。"), (0, "广曰：可。")]:
        for _ in range(gap):
            memory.complete(OTHER)
        assert memory.complete("广曰：可。") == expected
    memory.complete("李广为将军。")
    assert memory.complete("广曰：可。") == "李广曰：可。"


def test_a_heading_ends_the_passage(translator):
    *_, before, _, after = translator.translate_each(
        ["杜玢，京兆人也。", "帝召玢问之。", Title("卷二"), "帝召玢问之。"]
    )
    assert ("杜玢" in before.text, "杜玢" in after.text) == (True, False)


@settings(derandomize=True)
@given(_texts, _texts)
def test_a_copy_is_supported_and_what_is_pinned_is_in_the_source(source, output):
    assert not list(unsupported_names(source, source))
    assert all(pin in source for pin in unsupported_names(source, output))
