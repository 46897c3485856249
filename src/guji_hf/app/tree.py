"""Draw the dependency tree of a sentence."""

from ..study.parse import Parse

_RELATIONS = {
    "nsubj": "主语",
    "csubj": "主语",
    "dobj": "宾语",
    "iobj": "间接宾语",
    "ccomp": "宾语从句",
    "xcomp": "补足语",
    "advmod": "状语",
    "advcl": "状语从句",
    "obl": "状语",
    "amod": "定语",
    "nmod": "定语",
    "det": "限定",
    "acl": "定语从句",
    "nummod": "数量",
    "clf": "量词",
    "conj": "并列",
    "parataxis": "承接",
    "cc": "连词",
    "case": "介词",
    "mark": "标记",
    "aux": "助动词",
    "cop": "系词",
    "discourse": "语气",
    "flat": "连用",
    "compound": "复合",
    "inword": "词内",
}


def draw_tree(parse: Parse, english: bool) -> str:
    """An SVG image, with the characters as they were typed. displaCy escapes them."""
    from spacy import displacy

    arcs = [
        {
            "start": min(edge.dependent, edge.head),
            "end": max(edge.dependent, edge.head),
            "dir": "left" if edge.dependent < edge.head else "right",
            "label": edge.relation if english else _RELATIONS.get(edge.relation.partition(":")[0], edge.relation),
        }
        for edge in parse.edges
    ]
    words = [{"text": character, "tag": ""} for character in parse.characters]
    options = {
        "distance": 76,
        "arrow_spacing": 8,
        "arrow_width": 5,
        "arrow_stroke": 1,
        "word_spacing": 26,
    }
    style = {"color": "currentColor", "bg": "transparent", "font": "inherit", "offset_x": 24}
    return str(displacy.render({"words": words, "arcs": arcs}, manual=True, jupyter=False, options=options | style))
