"""A made-up language pair that a tiny model learns in seconds, in the layouts of the real data."""

import json
import random
from itertools import count, islice
from pathlib import Path

from guji_hf.corpus.splits import split_of

RECIPE = Path(__file__).with_name("data") / "tiny.toml"
PEOPLE = ["李昉", "张謇", "刘晏", "陈骙", "赵鼎", "杨炯"]
VERBS = {"伐": "攻打", "守": "防守", "至": "到达", "如": "前往", "去": "离开"}
PLACES = "秦楚齐燕鲁卫蜀越"
ENDINGS = {"克之": "获得胜利", "乃还": "于是返回", "不利": "未能成功", "遂卒": "随后去世"}
ENDINGS_OF = {"宋史": ["克之", "乃还"], "笔记": ["不利", "遂卒"]}


def chapter(rng, lines, book="宋史"):
    """The person is named in full once. After that it is mostly the translator who gives the surname."""
    name = rng.choice(PEOPLE)
    pairs = [(f"{name}，{(home := rng.choice(PLACES))}人也。", f"{name}，是{home}地人。")]
    for _ in range(lines - 1):
        verb, ending = rng.choice(list(VERBS)), rng.choice(ENDINGS_OF[book])
        places = "、".join(rng.sample(PLACES, 2))
        called = name if rng.random() < 0.2 else name[1]
        pairs.append((f"{called}{verb}{places}，{ending}。", f"{name}{VERBS[verb]}{places}，{ENDINGS[ending]}。"))
    return pairs


def write_chapter(root, book, name, pairs):
    folder = root / "双语数据" / book / name
    folder.mkdir(parents=True)
    for side, file in enumerate(("source.txt", "target.txt")):
        (folder / file).write_bytes("".join(pair[side] + "\n" for pair in pairs).encode())


def chapter_names(book, split, how_many):
    return islice((name for number in count() if split_of(book, name := f"列传/卷{number}") == split), how_many)


def write_corpus(root):
    rng = random.Random(0)
    for book in ("宋史", "笔记"):
        for split, how_many in (("train", 40), ("validation", 1), ("test", 1)):
            for name in chapter_names(book, split, how_many):
                write_chapter(root, book, name, chapter(rng, 20, book))


def write_verse(root):
    root.mkdir(parents=True)
    row = {"translation": "明亮的月光照着大江。", "choices": ["孤舟过小溪", "明月照大江"], "answer": 1}
    held_out = {"translation": "孤独的小舟驶过小溪。", "choices": row["choices"], "answer": 0}
    for name, rows in (("train", [row, held_out]), ("valid", [held_out])):
        (root / f"{name}.jsonl").write_text("".join(json.dumps(one) + "\n" for one in rows), encoding="utf-8")


def write_treebank(root):
    root.mkdir(parents=True)
    rng = random.Random(0)
    for split in ("train", "dev", "test"):
        lines = []
        for number in range(60):
            words = [
                (rng.choice(PEOPLE), "PROPN", 2, "nsubj"),
                (rng.choice(list(VERBS)), "VERB", 0, "root"),
                (rng.choice("秦楚齊魯衛"), "PROPN", 2, "obj"),
            ]
            lines += [f"# newdoc id = {split}{number}"] * (number % 10 == 0)
            lines += [
                f"{n}\t{w}\t{w}\t{tag}\t{tag}\t_\t{head}\t{rel}\t_\t_" for n, (w, tag, head, rel) in enumerate(words, 1)
            ]
            lines.append("")
        (root / f"lzh_kyoto-ud-{split}.conllu").write_text("\n".join(lines) + "\n", encoding="utf-8")


def write_bert(root):
    """Its vocabulary has an order of its own, traditional forms for some characters, and nothing for others."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    tokens = [*"越蜀衛魯燕齊楚秦。，", "[UNK]", "[SEP]", "[PAD]", "[CLS]", "[MASK]", *"伐守至攻打防"]
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(tokens), hidden_size=24, num_hidden_layers=1, num_attention_heads=2, intermediate_size=8
    )
    BertModel(config).save_pretrained(root)
    BertTokenizer(vocab={token: number for number, token in enumerate(tokens)}).save_pretrained(root)
