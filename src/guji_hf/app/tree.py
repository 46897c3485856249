"""A dependency tree as phrases within phrases, which wrap like text on a narrow screen."""

from collections import defaultdict
from dataclasses import dataclass

from ..study.parse import Parse

_RELATIONS = {
    "nsubj": ("主语", "subject"),
    "csubj": ("主语", "subject"),
    "dobj": ("宾语", "object"),
    "obj": ("宾语", "object"),
    "iobj": ("间接宾语", "indirect object"),
    "ccomp": ("宾语从句", "object clause"),
    "xcomp": ("补足语", "complement"),
    "advmod": ("状语", "adverbial"),
    "advcl": ("状语从句", "adverbial clause"),
    "obl": ("状语", "adverbial"),
    "amod": ("定语", "modifier"),
    "nmod": ("定语", "modifier"),
    "det": ("限定", "determiner"),
    "acl": ("定语从句", "relative clause"),
    "nummod": ("数量", "number"),
    "clf": ("量词", "measure"),
    "conj": ("并列", "coordinate"),
    "parataxis": ("承接", "next clause"),
    "cc": ("连词", "conjunction"),
    "case": ("介词或助词", "particle"),
    "mark": ("标记", "marker"),
    "aux": ("助动词", "auxiliary"),
    "cop": ("系词", "copula"),
    "discourse": ("语气", "mood"),
    "vocative": ("呼语", "address"),
    "dislocated": ("话题", "topic"),
    "appos": ("同位", "apposition"),
    "expl": ("复指", "resumptive"),
    "list": ("列举", "list"),
}
_OTHER, _CLAUSE = ("相关", "related"), ("句", "clause")
_NEXT = _RELATIONS["parataxis"]
_ONE_WORD = ("inword", "flat", "compound", "fixed")


@dataclass(frozen=True)
class Phrase:
    role: tuple[str, str]  # in the phrase around it, in Chinese and in English
    parts: list[str | Phrase]  # its head word and what depends on that, in the order of the source


def phrases(parse: Parse) -> list[Phrase]:
    """A phrase for each clause. The parts of a name or a compound are one word."""
    relations = {edge.dependent: edge.relation.partition(":")[0] for edge in parse.edges}
    dependents = defaultdict[int, list[int]](list)
    for edge in parse.edges:
        dependents[edge.head].append(edge.dependent)

    def phrase(head: int, role: tuple[str, str]) -> list[Phrase]:
        """A chain of clauses comes out side by side, not each within the last."""
        word, others = [head], list[int]()
        for member in word:  # it grows
            for place in dependents[member]:
                (word if relations[place] in _ONE_WORD else others).append(place)
        parts: list[str | Phrase] = []
        for place in sorted(word + others):
            if place in others:
                parts += phrase(place, _RELATIONS.get(relations[place], _OTHER))
            elif parts and isinstance(last := parts[-1], str):
                parts[-1] = last + parse.characters[place]
            else:
                parts.append(parse.characters[place])
        following: list[Phrase] = []
        while role in (_CLAUSE, _NEXT) and isinstance(last := parts[-1], Phrase) and last.role == _NEXT:
            following.insert(0, last)
            parts.pop()
        return [Phrase(role, parts), *following]

    roots = (place for place in range(len(parse.characters)) if place not in relations)
    return [clause for root in roots for clause in phrase(root, _CLAUSE)]
