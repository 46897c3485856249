"""Help for someone who reads a sentence: alignment, alternatives, pinyin and the parse."""
