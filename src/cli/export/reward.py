"""The rewards of a run of Collapse Lab: `FUNCTIONS` and `WEIGHTS` for TRL, and `compute_score` for verl."""

import asyncio
import functools
import importlib.util
import inspect
import json
import subprocess
import sys
import types
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE))

from lab_graders import answer_in, is_right

GRADER = "none"

CHOICES = []

# A reply's reward is the sum of each function's value times its weight.
WEIGHTS = {}

# Your own files, each with the one function to take from it, if one was named.
FILES = []


def text_of(completion):
    """The whole reply. TRL may have split a reasoning off it."""
    if isinstance(completion, str):
        return completion
    thought, content = completion[-1].get("reasoning_content"), completion[-1].get("content") or ""
    return f"<think>{thought}</think>{content}" if thought else content


def grader(completions, answer, **_):
    return [float(is_right(GRADER, text_of(each), key, CHOICES)) for each, key in zip(completions, answer)]


def format_penalty(completions, **_):
    return [0.0 if answer_in(text_of(each)) else -1.0 for each in completions]


@functools.cache
def module_at(path):
    sys.path.insert(0, str(path.parent))
    spec = importlib.util.spec_from_file_location(path.stem, path)
    module = importlib.util.module_from_spec(spec)
    sys.modules.setdefault(spec.name, module)
    spec.loader.exec_module(module)
    return module


def from_python(function):
    """It gets each row as your file has it, and so a completion as text where the prompt is text."""
    parameters = inspect.signature(function).parameters
    takes_any = any(each.kind is each.VAR_KEYWORD for each in parameters.values())

    def pay(completions, row, prompts=None, answer=None, **from_trainer):
        rows = [json.loads(each) for each in row]
        names = {name for each in rows for name in each["columns"]} - {"prompt", "completion"}
        keywords = {name: [each["columns"].get(name) for each in rows] for name in names} | from_trainer
        keywords["prompts"] = [each["prompt"] for each in rows]
        keywords["completions"] = [
            text if isinstance(prompt, str) else [{"role": "assistant", "content": text}]
            for prompt, text in zip(keywords["prompts"], map(text_of, completions))
        ]
        return function(**{key: value for key, value in keywords.items() if takes_any or key in parameters})

    async def pay_later(**keywords):
        return await pay(**keywords)

    return pay_later if inspect.iscoroutinefunction(function) else pay


def from_javascript(name, paths):
    def pay(completions, row, **_):
        tries = [json.loads(each) | {"completion": text} for each, text in zip(row, map(text_of, completions))]
        command = ["node", HERE / "reward.mjs", name, *paths]
        return json.loads(subprocess.run(command, input=json.dumps(tries).encode(), stdout=subprocess.PIPE, check=True).stdout)

    return pay


def function_called(name):
    if name in ("built-in", "format penalty"):
        return grader if name == "built-in" else format_penalty
    paths = [HERE / path for path, only in FILES if only == name] or [HERE / path for path, only in FILES if not only]
    modules = [module_at(path) for path in paths if path.suffix == ".py"]
    found = [getattr(module, name) for module in modules if callable(getattr(module, name, None))]
    scripts = [path for path in paths if path.suffix == ".mjs"]
    if not found and not scripts:
        sys.exit(f"None of the reward files has the function {name}.")
    pay = from_python(found[0]) if found else from_javascript(name, scripts)
    pay.__name__ = name
    return pay


FUNCTIONS = [function_called(name) for name in WEIGHTS]


async def compute_score(solution_str, ground_truth, extra_info, **_):
    """verl says nothing of a reply's tokens or of the step, so your functions get no tokens, and step 0."""
    given = {"completions": [solution_str], "answer": [ground_truth], "row": [extra_info["row"]], "completion_ids": [[]]}
    given["trainer_state"] = types.SimpleNamespace(global_step=0)
    given["log_metric"] = given["log_extra"] = lambda *_, **__: None
    values = {}
    for name, function in zip(WEIGHTS, FUNCTIONS):
        paid = await asyncio.to_thread(function, **given)
        values[name] = float((await paid if inspect.isawaitable(paid) else paid)[0] or 0)
    score = sum(WEIGHTS[name] * value for name, value in values.items())
    return values | {"score": score, "acc": grader(**given)[0]}
