"""Use a repository as someone without guji-hf does: python stranger.py REPO SCRATCH_FOLDER TEXTS_AS_JSON"""

import json
import sys

sys.modules["guji_hf"] = None

from transformers import (  # noqa: E402
    AutoModel,
    AutoModelForSeq2SeqLM,
    AutoModelForSequenceClassification,
    AutoTokenizer,
    pipeline,
)

repo, scratch, texts = sys.argv[1], sys.argv[2], json.loads(sys.argv[3])
model, loading = AutoModel.from_pretrained(repo, trust_remote_code=True, output_loading_info=True)
found = {"missing": [*loading["missing_keys"], *loading["unexpected_keys"]], "model": model.translate(texts)}
found["heavy"] = [name for name in ("spacy", "torch_geometric", "ctranslate2") if name in sys.modules]
found["genres"] = [one.genre for one in model.classify(texts[:2])]
found["pipeline"] = pipeline("translation", model=repo, trust_remote_code=True)(texts)

tokenizer = AutoTokenizer.from_pretrained(repo, trust_remote_code=True)
batch = tokenizer(texts[:2], padding=True, return_tensors="pt")
translator = AutoModelForSeq2SeqLM.from_pretrained(repo, trust_remote_code=True)
found["alone"] = tokenizer.batch_decode(translator.generate(**batch), skip_special_tokens=True)
found["losses"] = [
    translator(**tokenizer([texts[0]], text_target=[target], return_tensors="pt")).loss.item()
    for target in found["alone"]
]
classifier = AutoModelForSequenceClassification.from_pretrained(repo, trust_remote_code=True)
found["labels"] = [classifier.config.id2label[label] for label in classifier(**batch).logits.argmax(dim=-1).tolist()]

model.save_pretrained(scratch)
found["saved"] = AutoModel.from_pretrained(scratch, trust_remote_code=True).translate(texts)
print(json.dumps(found))
