"""Watches a live run of TRL's own GRPOTrainer, on the CPU, from its first line to a job that is stopped.

    pip install torch trl peft tensorboard
    npm run build && python tests/trl/live.py

The run is real, and is wrecked on purpose by a learning rate that jumps after step 14. The watch must be silent
until then, and exit with status 3 while the job still trains. Afterwards TensorBoard reads our events, and MI is
measured under the run's checkpoints.
"""
import json, subprocess, sys, tempfile, time
from pathlib import Path

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
CLI = ["node", str(Path(__file__).resolve().parents[2] / "dist" / "cli.js"), "diagnose"]
CAPITALS = dict(France="Paris", Japan="Tokyo", Egypt="Cairo", Peru="Lima", Kenya="Nairobi", Norway="Oslo",
                Cuba="Havana", Italy="Rome")
SOUND_STEPS, MOST_STEPS = 14, 60


def correct(completions, capital, **_):
    return [float(city in reply) for reply, city in zip(completions, capital)]


def train(folder):
    import torch
    from datasets import Dataset
    from peft import LoraConfig
    from transformers import AutoModelForCausalLM, AutoTokenizer, TrainerCallback
    from trl import GRPOConfig, GRPOTrainer

    class Wreck(TrainerCallback):
        def on_pre_optimizer_step(self, args, state, control, optimizer, **_):
            for group in optimizer.param_groups if state.global_step >= SOUND_STEPS else []:
                group["lr"] = 0.1

    config = GRPOConfig(
        output_dir=folder, use_cpu=True, bf16=False, gradient_checkpointing=False, seed=1, max_steps=MOST_STEPS,
        per_device_train_batch_size=16, num_generations=2, max_completion_length=6, learning_rate=1e-4,
        lr_scheduler_type="constant", logging_steps=1, save_steps=4, log_completions=True,
        num_completions_to_print=1, report_to=["tensorboard"], disable_tqdm=False,
    )
    questions = [dict(prompt=f"The capital of {land} is", capital=city) for land, city in CAPITALS.items()]
    GRPOTrainer(
        model=AutoModelForCausalLM.from_pretrained(MODEL, dtype=torch.float32), args=config, reward_funcs=[correct],
        processing_class=AutoTokenizer.from_pretrained(MODEL), train_dataset=Dataset.from_list(questions),
        peft_config=LoraConfig(r=4, target_modules=["q_proj", "v_proj"]), callbacks=[Wreck()],
    ).train()


def check(folder):
    run, board = folder / "run", folder / "board"
    flags = ["--watch", "--json", "--fail-on", "reward-crash", "--tensorboard", board, "--html", folder / "report.html"]
    run.mkdir()
    with open(run / "console.log", "w") as console:
        job = subprocess.Popen([sys.executable, "-u", __file__, run], stdout=console, stderr=console)
    watch = subprocess.Popen([*CLI, run, *flags], stdout=subprocess.PIPE, text=True)
    try:
        while watch.poll() is None and job.poll() is None:
            time.sleep(0.2)
        assert job.poll() is None, f"The job ended before the watch did:\n{(run / 'console.log').read_text()[-2000:]}"
    finally:
        for process in (job, watch):
            process.kill()
            process.wait()
    alarms = [json.loads(line) for line in watch.stdout]
    print("Announced:", [(alarm["kind"], alarm["at"]) for alarm in alarms])
    assert watch.returncode == 3
    assert len({alarm["kind"] for alarm in alarms}) == len(alarms)
    # Replies of six tokens are all cut off, which is a finding from the start.
    assert all(alarm["at"] > SOUND_STEPS for alarm in alarms if alarm["kind"] != "length-runaway")

    from huggingface_hub import snapshot_download
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    model = snapshot_download(MODEL, allow_patterns=["*.json", "*.safetensors"])
    [report] = json.loads(subprocess.check_output([*CLI, run, "--json", "--model", model]))["runs"]
    steps = {step["step"]: step for step in report["steps"]}
    events = EventAccumulator(str(board)).Reload().Scalars("collapse-lab/text/match")
    assert len(events) >= SOUND_STEPS
    assert all(abs(event.value - steps[event.step]["text/match"]) < 1e-6 for event in events)
    measured = {at: round(step["model/mi"], 2) for at, step in steps.items() if "model/mi" in step}
    print(f"TensorBoard read {len(events)} steps. MI under each step's checkpoint:", measured)
    assert measured[max(measured)] < measured[min(measured)] / 2


if len(sys.argv) > 1:
    train(sys.argv[1])
else:
    with tempfile.TemporaryDirectory() as scratch:
        check(Path(scratch))
