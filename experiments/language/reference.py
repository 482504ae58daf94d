"""Scores passages and takes a gradient with transformers and PEFT. `check.ts` and `fixtures.ts` write its jobs."""

import json
import sys

import torch
from peft import LoraConfig, PeftModel, get_peft_model, set_peft_model_state_dict
from transformers import AutoConfig, AutoModelForCausalLM

job = json.load(open(sys.argv[1]))
torch.set_num_threads(1)

if "folder" in job:
    base = AutoModelForCausalLM.from_pretrained(job["folder"], dtype=torch.float32)
else:
    base = AutoModelForCausalLM.from_config(AutoConfig.for_model(**job["config"]), dtype=torch.float32)
    assert set(job["tensors"]) == set(dict(base.named_parameters()))
    for name, weight in base.named_parameters():
        stored = bytearray.fromhex(job["tensors"][name])
        weight.data.copy_(torch.frombuffer(stored, dtype=torch.bfloat16).view(weight.shape))

flat = torch.tensor(job["weights"])
matrices = {each["name"]: flat[each["offset"] :][: each["shape"][0] * each["shape"][1]].view(each["shape"]) for each in job["matrices"]}
if "adapter" in job:
    model = PeftModel.from_pretrained(base, job["adapter"], is_trainable=True).eval()
else:
    shape, layers = job["shape"], base.config.num_hidden_layers
    lora = LoraConfig(
        r=shape["rank"],
        lora_alpha=shape["rank"] * shape["scale"],
        target_modules=[f"{name}_proj" for name in ["q", "k", "v", "o", "gate", "up", "down"]],
        layers_to_transform=list(range(layers - shape["trainedBlocks"], layers)),
    )
    model = get_peft_model(base, lora).eval()
    assert not set_peft_model_state_dict(model, matrices).unexpected_keys
critic = flat[-base.config.hidden_size - 1 :].clone().requires_grad_()


def scores(passage):
    """A row for each token of the reply: its log-probability, the entropy and the value."""
    output = model(torch.tensor([passage["prompt"] + passage["tokens"]]), output_hidden_states=True)
    before = slice(len(passage["prompt"]) - 1, -1)
    logits, hidden = output.logits[0, before] / job["temperature"], output.hidden_states[-1][0, before]
    rows = []
    for token, choice, z, h in zip(passage["tokens"], passage["choices"], logits, hidden.detach()):
        if choice == "forced":
            rows.append(torch.zeros(3))
            continue
        allowed = list(range(len(z)))
        if choice != "any":
            allowed = choice["among"] if "among" in choice else sorted(set(allowed) - set(choice["except"]))
        log_p = z[allowed].double().log_softmax(0).float()
        rows.append(torch.stack([log_p[allowed.index(token)], -(log_p.exp() * log_p).sum(), h @ critic[:-1] / h.norm() + critic[-1]]))
    return torch.stack(rows)


result = {"logProbs": [], "entropies": [], "values": [], "referenceLogProbs": []}
for passage in job["passages"]:
    scored = scores(passage)
    (scored * torch.tensor([passage[by] for by in ["byLogProb", "byEntropy", "byValue"]]).T).sum().backward()
    for name, column in zip(["logProbs", "entropies", "values"], scored.T):
        result[name] += column.tolist()
    with torch.no_grad(), model.disable_adapter():
        result["referenceLogProbs"] += scores(passage)[:, 0].tolist()

parameters = dict(model.named_parameters())
gradients = [parameters[name.replace(".weight", ".default.weight")].grad.flatten() for name in matrices]
result["gradient"] = torch.cat([*gradients, critic.grad]).tolist()
json.dump(result, open(sys.argv[2], "w"))
