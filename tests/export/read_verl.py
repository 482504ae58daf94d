"""Stands in for `python3 -m verl.trainer.main_ppo`, which needs GPUs. It prints what verl would make of its overrides."""

import asyncio
import importlib.util
import json
import runpy
import sys
from pathlib import Path

from datasets import load_dataset
from hydra import compose, initialize_config_dir
from omegaconf import OmegaConf
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForCausalLM

# Hydra refuses any key that verl's own files lack.
with initialize_config_dir(str(Path(importlib.util.find_spec("verl").origin).parent / "trainer/config"), version_base=None):
    config = compose("ppo_trainer", sys.argv[sys.argv.index("verl.trainer.main_ppo") + 1 :])

row = load_dataset("parquet", data_files=config.data.train_files)["train"][0]
named = config.reward.custom_reward_function
compute_score = runpy.run_path(named.path)[named.name]
key = row["reward_model"]["ground_truth"]
given = {"data_source": row["data_source"], "ground_truth": key, "extra_info": row["extra_info"]}
scores = [asyncio.run(compute_score(solution_str=reply, **given)) for reply in [key, ""]]

model = config.actor_rollout_ref.model
lora = LoraConfig(r=model.lora_rank, target_modules=list(model.target_modules), exclude_modules=model.exclude_modules)
trained = get_peft_model(AutoModelForCausalLM.from_pretrained(model.path), lora).targeted_module_names
chosen = {name: OmegaConf.select(config, name) for name in ["actor_rollout_ref.actor.optim.lr", "trainer.nnodes"]}
print(json.dumps({"row": row, "scores": scores, "trained": trained, "chosen": chosen}))
