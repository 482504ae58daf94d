"""Trains with TRL's GRPOTrainer as a run of Collapse Lab did, on the same prompts, rewards and adapter shape.

    pip install "trl[peft]"
    python train.py                           # or: accelerate launch train.py
    python train.py --max_steps 1000          # any flag of TRL's GRPOConfig or ModelConfig
    python train.py --adapter path/to/adapter # go on from an adapter, such as the one beside this file
"""

# The settings of the lab that this script leaves out:
NOT_CARRIED_OVER = []

import json
import sys
from dataclasses import dataclass
from pathlib import Path

import torch
from datasets import Dataset
from peft import PeftModel
from transformers import AutoModelForCausalLM, AutoTokenizer
from trl import GRPOConfig, GRPOTrainer, ModelConfig, TrlParser, get_peft_config

import reward

HERE = Path(__file__).resolve().parent

# The defaults of the flags.
SETTINGS = {}

# The revision that the lab read. It holds only for the model above.
REVISION = None

# For a model that has no chat template.
PLAIN_TEMPLATE = ""


@dataclass
class AdapterConfig:
    # How many of the top blocks are trained.
    trained_blocks: int = 1
    # A folder to go on from. It brings its own blocks and rank.
    adapter: str | None = None


def rows_of(name, fewest=1):
    """TRL makes no batch of fewer prompts than a step takes, so a short file is repeated."""
    rows = [json.loads(line) for line in (HERE / name).read_bytes().splitlines()]
    return Dataset.from_list(rows * -(-fewest // len(rows)))


def main():
    parser = TrlParser((GRPOConfig, ModelConfig, AdapterConfig))
    on_cpu = not torch.accelerator.is_available()
    # As text, a whole number is given its flag's type, and some flags insist on a float.
    defaults = {name: str(value) if type(value) is int else value for name, value in SETTINGS.items()}
    defaults = {"output_dir": str(HERE / "output"), "use_cpu": on_cpu, "bf16": not on_cpu} | defaults
    unknown = parser.set_defaults_with_config(**defaults)
    if unknown:
        sys.exit(f"This version of TRL lacks {', '.join(unknown[::2])}. Upgrade it, or take them out of SETTINGS.")
    args, model_args, own = parser.parse_args_and_config()
    for line in NOT_CARRIED_OVER:
        print(f"Not carried over: {line}", file=sys.stderr)

    name = model_args.model_name_or_path
    revision = model_args.model_revision or (REVISION if name == SETTINGS["model_name_or_path"] else None)
    tokenizer = AutoTokenizer.from_pretrained(name, revision=revision, padding_side="left")
    tokenizer.chat_template = tokenizer.chat_template or PLAIN_TEMPLATE
    model = AutoModelForCausalLM.from_pretrained(
        name, revision=revision, dtype=model_args.dtype, attn_implementation=model_args.attn_implementation
    )
    lora = None if own.adapter else get_peft_config(model_args)
    if own.adapter:
        model = PeftModel.from_pretrained(model, own.adapter, is_trainable=True)
    elif lora:
        lora.layers_to_transform = list(range(model.config.num_hidden_layers))[-own.trained_blocks :]
        lora.layers_pattern = "layers"

    args.reward_weights = args.reward_weights or list(reward.WEIGHTS.values())
    trainer = GRPOTrainer(
        model=model,
        args=args,
        peft_config=lora,
        processing_class=tokenizer,
        reward_funcs=reward.FUNCTIONS,
        train_dataset=rows_of("train.jsonl", args.generation_batch_size // args.num_generations),
        eval_dataset=rows_of("test.jsonl"),
    )
    trainer.train(resume_from_checkpoint=args.resume_from_checkpoint)
    trainer.save_model(args.output_dir)
    # With the lab's settings beside it, collapse-lab eval gives the result the prompt that it was trained on.
    for kept in [HERE / "adapter/adapter_prompt.json", HERE / "adapter/adapter_settings.json"]:
        if args.should_save and kept.exists():
            Path(args.output_dir, kept.name).write_bytes(kept.read_bytes())


if __name__ == "__main__":
    main()
