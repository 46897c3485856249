"""The tables that the checks learn from training pairs."""

from guji_hf.corpus.check_tables import Uses, as_module, count_uses


def test_a_string_counts_once_for_each_pair_that_has_it():
    uses = count_uses(["渡河，渡河。"] * 3 + ["黄河"], ["渡过黄河"] * 4)
    assert (uses["河"], uses["黄河"], uses["渡河"]) == (Uses(4, 4, 4), Uses(1, 4, 1), Uses(3, 0, 0))
    assert "河渡" not in uses


def test_what_is_copied_is_a_name_and_what_is_added_is_a_word():
    tables = {}
    exec(as_module(["楚王，常济河，召昉，欲之。"] * 20, ["楚王，常常渡过黄河，召昉，主张如此。"] * 20), tables)
    dynasties = {name for name in tables["NAMES"] if name[0] in "前后北南东西"}
    assert {"北周", "东晋"} <= dynasties  # though no pair has them
    assert (tables["NAMES"] - dynasties, tables["WORDS"], tables["KEPT"]) == ({"楚王"}, {"常常", "主张"}, {"昉"})
