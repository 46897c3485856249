from guji_hf.evaluation.canon import outside_the_canon


def test_a_piece_of_the_anthology_is_left_out_of_a_test_set():
    sources = ["帝还京师。", "", "与朋友交而不信乎？", "传不习乎？", "王曰：善。"]
    assert outside_the_canon(sources) == [0, 1, 4]
