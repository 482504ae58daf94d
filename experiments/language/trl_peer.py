"""Times steps of TRL's GRPOTrainer, and counts the arithmetic of one. `againstTrl.ts` writes its job."""

import json
import resource
import statistics
import sys
import tempfile
import time

import torch
import trl
from datasets import Dataset
from peft import LoraConfig
from torch.utils.flop_counter import FlopCounterMode
from transformers import AutoModelForCausalLM, AutoTokenizer, TrainerCallback

TIMED_STEPS = 2
MICRO_BATCH = 8

job = json.load(open(sys.argv[1]))
torch.set_num_threads(job["threads"])
model = AutoModelForCausalLM.from_pretrained(job["folder"], dtype=getattr(torch, job["dtype"]))
shape, layers = job["shape"], model.config.num_hidden_layers


class Meter(TrainerCallback):
    """Counting slows a step, so the first step is counted and also warms up, and the others are timed."""

    def __init__(self):
        self.counter = FlopCounterMode(display=False)
        self.seconds = []

    def on_step_begin(self, args, state, control, **_):
        if state.global_step == 0:
            self.counter.__enter__()
        self.began = time.perf_counter()

    def on_step_end(self, args, state, control, **_):
        if state.global_step == 1:
            self.counter.__exit__(None, None, None)
        else:
            self.seconds.append(time.perf_counter() - self.began)


meter = Meter()
with tempfile.TemporaryDirectory() as scratch:
    settings = trl.GRPOConfig(
        output_dir=scratch,
        max_steps=1 + TIMED_STEPS,
        num_generations=job["groupSize"],
        max_completion_length=job["maxTokens"],
        generation_kwargs={"eos_token_id": job["lineEnds"]},
        per_device_train_batch_size=MICRO_BATCH,
        gradient_accumulation_steps=job["groups"] * job["groupSize"] // MICRO_BATCH,
        beta=0,
        use_cpu=True,
        bf16=False,
        gradient_checkpointing=False,
        save_strategy="no",
        report_to=[],
    )
    adapter = LoraConfig(
        task_type="CAUSAL_LM",
        r=shape["rank"],
        lora_alpha=shape["rank"] * shape["scale"],
        target_modules=[f"{name}_proj" for name in ["q", "k", "v", "o", "gate", "up", "down"]],
        layers_to_transform=list(range(layers - shape["trainedBlocks"], layers)),
    )
    trl.GRPOTrainer(
        model=model,
        args=settings,
        peft_config=adapter,
        processing_class=AutoTokenizer.from_pretrained(job["folder"]),
        train_dataset=Dataset.from_dict({"prompt": job["prompts"]}),
        # What a reply earns does not change the time, as long as it varies.
        reward_funcs=lambda completions, **_: [float(len(text) % 2) for text in completions],
        callbacks=[meter],
    ).train()

result = {
    "seconds": statistics.mean(meter.seconds),
    "gflop": meter.counter.get_total_flops() / 1e9,
    "peakBytes": 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss,
    "versions": f"TRL {trl.__version__}, PyTorch {torch.__version__}",
}
json.dump(result, open(sys.argv[2], "w"))
