"""What a user of transformers tries after loading: python conventions.py REPO. It prints what it finds as JSON."""

import json
import sys

sys.modules["guji_hf"] = None

import transformers  # noqa: E402
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer, pipeline  # noqa: E402

repo, found = sys.argv[1], {"version": transformers.__version__}
translate = pipeline("translation", model=repo, trust_remote_code=True)
found["pipeline"] = translate("帝还京师。", num_beams=2, max_length=3)[0]["translation_text"]

tokenizer = AutoTokenizer.from_pretrained(repo, trust_remote_code=True)
text = "他说：“卒于1368年（洪武元年）。”A BC𠀀"
batch = tokenizer([text], text_target=[text], return_tensors="pt")
found["round trips"] = [
    tokenizer.decode(batch[side][0], skip_special_tokens=True) == text for side in ("input_ids", "labels")
]

model = AutoModelForSeq2SeqLM.from_pretrained(repo, trust_remote_code=True)
output = model(**batch, output_hidden_states=True)
found["layers"] = [len(output.encoder_hidden_states) - 1, len(output.decoder_hidden_states) - 1]

plain = tokenizer(["帝还京师。"], return_tensors="pt")
found["generated"] = tokenizer.batch_decode(model.generate(**plain), skip_special_tokens=True)
tokenizer.add_tokens(["<note>"])
found["rows"] = [len(model.resize_token_embeddings(len(tokenizer)).weight), model(**batch).logits.shape[-1]]
found["tokens"] = len(tokenizer)
found["generated"] += tokenizer.batch_decode(model.generate(**plain), skip_special_tokens=True)
print(json.dumps(found))
