"""Someone who is waiting gets the first sentence before the network has seen the others."""

from books import long_book

from guji_hf.core.decode.decoding import Decoding


def test_the_first_sentence_of_a_paragraph_comes_alone_and_all_are_as_usual(translator, monkeypatch):
    text, decoded, render = "".join(long_book(12).split()), [], Decoding.render
    expected = translator.translate(text)
    monkeypatch.setattr(Decoding, "render", lambda self, texts: decoded.extend(texts) or render(self, texts))
    stream = translator.stream([text])
    _, first = next(stream)
    assert len(decoded) == 1
    assert first.text + "".join(sentence.text for _, sentence in stream) == expected.text
