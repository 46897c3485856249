"""A Hugging Face Space: Classical Chinese in, modern Chinese out."""

import os

os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"

import gradio

from guji_hf import Translator

MOST_CHARACTERS = 20_000
translator = Translator()


def translate(text: str) -> tuple[str, str]:
    if len(text) > MOST_CHARACTERS:
        raise gradio.Error(f"一次最多 {MOST_CHARACTERS} 字。At most {MOST_CHARACTERS} characters at a time.")
    result = translator.translate(text)
    doubts = (
        f"{sentence.source.strip()} ({', '.join(sentence.flags)})" for sentence in result.sentences if sentence.flags
    )
    return result.text, "\n".join(doubts)


demo = gradio.Interface(
    translate,
    gradio.Textbox(label="文言文", lines=8),
    [gradio.Textbox(label="白话文", lines=8), gradio.Textbox(label="请核对 Sentences to check")],
    title="guji-hf",
    flagging_mode="never",
    analytics_enabled=False,
)

if __name__ == "__main__":
    demo.launch(run_history=False)
