"""Tokenizes, fills in chat templates and scores text with transformers. `fixturesOfText.ts` writes its job."""

import json
import sys
from datetime import datetime
from unittest.mock import Mock

import torch
import transformers

job = json.load(open(sys.argv[1]))
transformers.utils.chat_template_utils.datetime = Mock(now=lambda: datetime(2024, 7, 26))

result = {"transformers": transformers.__version__}
for name, folder in job["folders"].items():
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    model = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)

    def encode(text):
        return tokenizer.encode(text, add_special_tokens=False)

    def log_probs(prompt, reply):
        """The prompt and the reply are tokenized as one text."""
        ids, start = encode(prompt + reply), len(encode(prompt))
        assert ids[:start] == encode(prompt)
        rows = model(torch.tensor([ids])).logits[0].log_softmax(-1)
        return [round(rows[at - 1, ids[at]].item(), 4) for at in range(start, len(ids))]

    result[name] = {
        "ids": [" ".join(map(str, encode(text))) for text in job["texts"]],
        "chat": tokenizer.apply_chat_template(job["messages"], tokenize=False, add_generation_prompt=True),
        "logProbs": [log_probs(*pair) for pair in job["pairs"]],
    }
json.dump(result, open(sys.argv[2], "w"))
