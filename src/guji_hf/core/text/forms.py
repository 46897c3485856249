"""Characters that PDFs, OCR and vertical print put for ordinary ones."""

import re
import unicodedata

from .characters import HAN

# Unicode's compatibility mappings cover the Kangxi radicals, but not the supplement that has the simplified ones.
_RADICALS = str.maketrans(
    "⺁⺇⺎⺏⺐⺒⺓⺛⺜⺝⺞⺟⺠⺩⺫⺮⺶⺼⺽⻁⻃⻄⻅⻆⻉⻊⻋⻑⻒⻓⻔⻗⻘⻙⻚⻛⻜⻝⻡⻢⻣⻤⻥⻦⻧⻨⻩⻪⻫⻬⻭⻮⻯⻰⻱⻲⻳",
    "厂几兀尣尢巳幺旡日月歺母民王目竹羊肉臼虎西西见角贝足车長長长门雨青韦页风飞食首马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀龟",
) | {code: ord(unicodedata.normalize("NFKC", chr(code))) for code in range(0x2F00, 0x2FD6)}
_VERTICAL = str.maketrans(
    "︐︑︒︓︔︕︖︗︘︙︱︵︶︷︸︹︺︻︼︽︾︿﹀﹁﹂﹃﹄﹇﹈",
    "，、。：；！？〖〗…—（）｛｝〔〕【】《》〈〉「」『』［］",
)
_ORDINARY = _RADICALS | _VERTICAL
_UNUSUAL = re.compile(f"[{''.join(map(chr, _ORDINARY))}々〻]")
_ITERATED = re.compile(f"([{HAN}]{{2}})[々〻]{{2}}|([{HAN}])([々〻]+)")


def ordinary(typed: str) -> str:
    """With 长 for the radical ⻓, ： for ︓, and 戚戚 for 戚々. The length does not change."""
    if not _UNUSUAL.search(typed):
        return typed
    return _ITERATED.sub(
        lambda found: 2 * found[1] if found[1] else found[2] * len(found[0]), typed.translate(_ORDINARY)
    )
