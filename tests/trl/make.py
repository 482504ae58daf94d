"""Makes the samples in `run` by training with TRL's own GRPOTrainer for a few steps, on the CPU.

    pip install torch trl tensorboard wandb
    python tests/trl/make.py

The tests read the samples, and never run this. Weights & Biases stays offline.
"""
import contextlib, os, re, shutil, tempfile
from pathlib import Path

os.environ.update(WANDB_MODE="offline", WANDB_SILENT="true", WANDB_CONSOLE="off", WANDB_ERROR_REPORTING="false")

import torch, wandb
from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer
from trl import GRPOConfig, GRPOTrainer

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SAMPLES = Path(__file__).resolve().parent / "run"
CAPITALS = dict(France="Paris", Japan="Tokyo", Egypt="Cairo", Peru="Lima", Kenya="Nairobi", Norway="Oslo",
                Cuba="Havana", Italy="Rome", Canada="Ottawa", Spain="Madrid", Greece="Athens", Poland="Warsaw")


def correct(completions, capital, **_):
    return [float(city in reply[0]["content"]) for reply, city in zip(completions, capital)]


def brief(completions, **_):
    return [0.25 * (len(reply[0]["content"]) <= 40) for reply in completions]


def train():
    model = AutoModelForCausalLM.from_pretrained(MODEL, dtype=torch.float32)
    model.requires_grad_(False).model.layers[-2:].requires_grad_(True)
    questions = [
        dict(prompt=[dict(role="system", content="Be brief."), dict(role="user", content=f"Which city governs {land}?")], capital=city)
        for land, city in CAPITALS.items()
    ]
    config = GRPOConfig(
        output_dir="out", use_cpu=True, bf16=False, gradient_checkpointing=False, seed=1, max_steps=12,
        per_device_train_batch_size=16, per_device_eval_batch_size=16, num_generations=4, max_completion_length=14,
        learning_rate=3e-4, beta=0.02, logging_steps=1, eval_strategy="steps", eval_steps=6, save_strategy="no",
        log_completions=True, num_completions_to_print=1, report_to=["tensorboard", "wandb"], disable_tqdm=False,
    )
    trainer = GRPOTrainer(
        model=model, processing_class=AutoTokenizer.from_pretrained(MODEL), reward_funcs=[correct, brief], args=config,
        train_dataset=Dataset.from_list(questions[:8]), eval_dataset=Dataset.from_list(questions[8:]),
    )
    with open("console.log", "w") as console, contextlib.redirect_stdout(console), contextlib.redirect_stderr(console):
        trainer.train()
    trainer.save_state()
    wandb.finish()


def keep():
    shutil.rmtree(SAMPLES, ignore_errors=True)
    shutil.copytree("out/completions", SAMPLES / "completions")
    shutil.copy("out/trainer_state.json", SAMPLES)
    shutil.copy("console.log", SAMPLES)
    # An event file is named after the machine that wrote it.
    events = next(Path("out").rglob("events.out.tfevents.*"))
    shutil.copy(events, SAMPLES / re.sub(r"(tfevents\.\d+).*", r"\1.sample", events.name))
    tables = SAMPLES.parent / "wandb"
    shutil.rmtree(tables, ignore_errors=True)
    tables.mkdir()
    for table in sorted(Path("wandb").glob("offline-run-*/files/media/table/*.table.json"), key=os.path.getmtime)[:3]:
        shutil.copy(table, tables)


with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
    train()
    keep()
