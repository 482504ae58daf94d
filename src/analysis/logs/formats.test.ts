import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { PbfWriter } from "pbf";
import { describe, expect, it } from "vitest";
import { scalarsEvent } from "./formats/events";
import { readLog } from "./folder";
import { parseMapping } from "./keys";
import { asJsonLines, logOf, reportOf, sourceOf, stepsOf } from "./testing";

const steps = async (files, mapping?) => stepsOf(await logOf(files, mapping));
const real = (name) => readFileSync(`tests/trl/run/${name}`);
const EVENTS = "events.out.tfevents.1798312530.sample";

describe("what TRL really wrote", () => {
  const history = JSON.parse(real("trainer_state.json").toString()).log_history;
  const trained = history.filter((entry) => "reward" in entry);
  const evaluated = history.filter((entry) => "eval_reward" in entry);
  const THEIRS = {
    "reward/mean": "reward",
    "actor/entropy": "entropy",
    "actor/kl_loss": "kl",
    "actor/grad_norm": "grad_norm",
    "response_length/mean": "completions/mean_length",
    "rollout/tied_group_ratio": "frac_reward_zero_std",
  };

  it.each(["trainer_state.json", "console.log", EVENTS])(
    "is read from %s, in pieces of any size",
    async (name) => {
      for (const [bytes, size] of [
        [real(name), 53],
        [gzipSync(real(name)), 5000],
      ]) {
        const log = await readLog([sourceOf(name, bytes, size)]);
        const got = stepsOf(log);
        expect(got.map(({ step }) => step)).toEqual(trained.map(({ step }) => step));
        for (const [ours, theirs] of Object.entries(THEIRS))
          got.forEach((step, index) =>
            expect(step[ours]).toBeCloseTo(trained[index][theirs], ours.endsWith("length/mean") ? 1 : 2),
          );
        for (const { step, eval_reward } of evaluated)
          expect(got[step - 1]["val/reward"]).toBeCloseTo(eval_reward, 3);
        expect(log.notes).toEqual([]);
        expect(reportOf(log)).toMatchObject({ trainer: "TRL", caveats: [] });
      }
    },
  );

  it.each(["trainer_state.json", EVENTS])(
    "keeps the steps before the place where %s is cut",
    async (name) => {
      const log = await logOf({ [name]: real(name).subarray(0, real(name).length >> 1) });
      expect(stepsOf(log)[3]["reward/mean"]).toBeCloseTo(trained[3].reward, 6);
      expect(log.notes).toEqual([expect.stringContaining("cut short")]);
    },
  );
});

describe("TRL's console", () => {
  const dict = (reward) => `{'loss': 0.0, 'reward': ${reward}, 'reward_std': 0.1, 'epoch': 0.01}\n`;
  const bar = (step, total = 30) => `\r ${step}%|##| ${step}/${total} [00:10<00:20, 1.00s/it]`;
  const rewards = async (text) =>
    (await steps({ "out.log": text })).map((step) => [step.step, step["reward/mean"]]);

  it("takes its steps from the trainer's bar, and from no other", async () => {
    const other = `${bar(4, 4)}\rProcessed prompts: 100%|##| 30/30 [00:01<00:00]\r`;
    const end = "{'train_runtime': 3.0, 'reward': 9, 'epoch': 1.0}\n";
    expect(await rewards(`${bar(10)}${dict(1)}${bar(20)}${other}${dict(2)}${end}`)).toEqual([
      [10, 1],
      [20, 2],
    ]);
  });

  it("counts lines that a buffer held back until after the bars, and says so", async () => {
    const text = `${bar(10)}${bar(20)}${bar(30)}\n${dict(1)}${dict(2)}${dict(3)}`;
    expect(await rewards(text)).toEqual([
      [10, 1],
      [20, 2],
      [30, 3],
    ]);
    expect((await logOf({ text })).notes).toEqual([expect.stringContaining("counted as 10 steps")]);
  });
});

describe("each trainer's lines", () => {
  it.each([
    ["verl", "step:7 - critic/score/mean:0.25 - actor/entropy_loss:0.5 - actor/grad_norm:2.0\n"],
    ["ms-swift", '{"reward": 0.25, "entropy/mean": 0.5, "grad_norm": 2, "global_step/max_steps": "7/547"}\n'],
    [
      "ms-swift",
      "{'loss': 0.1, 'reward': 0.25, 'entropy/mean': 0.5, 'grad_norm': 2, 'global_step/max_steps': '7/547'}\n",
    ],
    [
      "OpenRLHF",
      "(PPOTrainer pid=1) ✨ Global step 7: {'reward': np.float64(0.25), 'entropy_loss': 0.5, 'actor_grad_norm': 2}\n",
    ],
    [
      "slime",
      "rollout 7: {'rollout/raw_reward': 0.25}\nstep 28: {'train/entropy_loss': 0.5, 'train/grad_norm': 1}\nstep 29: {'train/entropy_loss': 0.5, 'train/grad_norm': 3}\n",
    ],
    [
      "SkyRL",
      "INFO | Step 7: \n(pid=1) {'policy/grad_norm': '2.0000',\n(pid=1)  'policy/policy_entropy': '0.5000',\n(pid=1)  'reward/avg_raw_reward': '0.2500'}\n",
    ],
    [
      "prime-rl",
      "SUCCESS Step 7 | 4.0s | Reward 0.2500 | Turns 1.0\nSUCCESS Step 7 | 2s | Loss 0.1 | Entropy: 0.5 | Grad. Norm 2.0\n",
    ],
    [
      "prime-rl",
      '{"step": 7, "train/agg/all/reward/mean": 0.25, "train/agg/effective/reward/mean": 9, "entropy/all/mean": 0.5, "optim/grad_norm": 2}\n',
    ],
    [
      "TRL",
      "_step,train/global_step,train/reward,train/reward_std,train/entropy,train/grad_norm\n14,7,0.25,1,0.5,2\n",
    ],
    [
      "verl",
      "run_id,key,value,step,timestamp\na,critic/score/mean,0.25,7,1\na,actor/entropy,0.5,7,1\na,actor/grad_norm,2,7,1\n",
    ],
    [undefined, '[{"iteration": 7, "train": {"reward": 0.25, "entropy": 0.5, "grad_norm": 2}}]'],
  ])("of %s give our keys", async (trainer, text) => {
    const log = await logOf({ text });
    expect(stepsOf(log)).toMatchObject([
      { step: 7, "reward/mean": 0.25, "actor/entropy": 0.5, "actor/grad_norm": 2 },
    ]);
    expect([reportOf(log).trainer, reportOf(log).caveats, log.notes]).toEqual([trainer, [], []]);
  });

  it("of Tinker give the share of tied groups", async () => {
    const text =
      '{"step": 0, "env/all/reward/total": -1, "env/all/correct": 0.5, "env/all/by_group/frac_mixed": 0.81}\n';
    expect(await steps({ text })).toMatchObject([
      { "reward/mean": -1, "train/success": 0.5, "rollout/tied_group_ratio": 0.19 },
    ]);
  });

  it.each([
    [
      "rollout 7: {'rollout/zero_std/count_0.0': 3, 'rollout/zero_std/count_1.0': 2}",
      "rollout/filter_zero_count",
      5,
    ],
    ["Global step 7: {'rollout/truncated_rate': 0.25}", "response_length/clip_ratio", 0.25],
    ["step:7 - train/Toy/manager_invalid_action:0.75", "train/format_valid", 0.25],
    ["step:7 - val-aux/riddles/score/mean@8:-1", "val/reward", -1],
  ])("such as %s give %s", async (line, key, value) => {
    expect((await steps({ text: `${line}\n` }))[0][key]).toBe(value);
  });

  it("are not mixed with what an agent prints", async () => {
    const text =
      'Step 1 | reward 9 |\n{"step": 2, "reward": 9}\nstep:1 - critic/score/mean:0.5 - actor/entropy:1\n';
    expect((await steps({ text })).map((step) => step["reward/mean"])).toEqual([0.5]);
  });

  it("give a validation score as success only if it lies in 0 to 1", async () => {
    const [share] = await steps({ text: "step:1 - val/test_score/openai/gsm8k:0.5\n" });
    const [score] = await steps({ text: "step:1 - val-core/a/reward/mean@1:-0.5\n" });
    expect([share["val/success"], score["val/success"], score["val/reward"]]).toEqual([0.5, undefined, -0.5]);
  });

  it.each([
    [{}, "reward/mean"],
    [{ "rollout/filter_kept_ratio": 1, "train/Toy/episodic_return": 0 }, "reward/mean"],
    [{ "rollout/filter_kept_ratio": 0.5 }, "reward/kept_mean"],
    [{ "rollout/in_group_std": 1, "rollout/chosen_in_group_std": 2 }, "reward/kept_mean"],
  ])("speak of kept groups only under a filter: %o", async (more, key) => {
    const data = { "critic/score/mean": 0.5, "actor/entropy": 1, ...more };
    const report = reportOf(
      await logOf({ text: asJsonLines([1, 2, 3, 4, 5].map((step) => ({ step, data }))) }),
    );
    expect(report.sources).toEqual({ [key]: ["critic/score/mean"] });
    expect(/kept/.test(report.caveats.join())).toBe(key !== "reward/mean");
  });
});

describe("trackers", () => {
  it("have a metric in each file's name", async () => {
    const table = (value) => `Wall time,Step,Value\n1700000000.5,3,${value}\n`;
    const store = (value) => `1700000000000 ${value} 3\n`;
    const expected = [{ step: 3, "reward/mean": 0.25, "val/success": 0.5 }];
    expect(
      await steps({
        "run-a-tag-critic_score_mean.csv": table(0.25),
        "run-a-tag-val-env_Lake_success.csv": table(0.5),
      }),
    ).toMatchObject(expected);
    expect(
      await steps({
        "mlruns/0/f/metrics/critic/score/mean": store(0.25),
        "mlruns/0/f/metrics/critic/rewards/mean": store(9),
        "mlruns/0/f/metrics/val-core/a/acc/mean_at_1": store(0.5),
      }),
    ).toMatchObject(expected);
    for (const text of [table(0.25), store(0.25)]) {
      await expect(logOf({ "export.csv": text })).rejects.toThrow('"Value"');
      expect(await steps({ "export.csv": text }, { "reward/mean": "value" })).toMatchObject([
        { "reward/mean": 0.25 },
      ]);
    }
  });

  it("may give a scalar as a tensor, beside records too large to hold", async () => {
    const record = (write) => {
      const pbf = new PbfWriter();
      write(pbf);
      const event = pbf.finish();
      const framed = Buffer.alloc(event.length + 16);
      framed.writeBigUInt64LE(BigInt(event.length));
      framed.set(event, 12);
      return framed;
    };
    const inside = (pbf, field, write) => pbf.writeMessage(field, (_, inner) => write(inner), {});
    const scalar = (tag, writeTensor) =>
      record((pbf) => {
        pbf.writeVarintField(2, 7);
        inside(pbf, 5, () =>
          inside(pbf, 1, () => (pbf.writeStringField(1, tag), inside(pbf, 8, writeTensor))),
        );
      });
    const events = Buffer.concat([
      record((pbf) => pbf.writeStringField(3, "brain.Event:2")),
      scalar("reward", (pbf) => pbf.writePackedFloat(5, [0.1])),
      record((pbf) => pbf.writeBytesField(4, new Uint8Array(2e6))),
      scalar(
        "entropy",
        (pbf) => (
          pbf.writeVarintField(1, 1),
          pbf.writeBytesField(4, new Uint8Array(Float32Array.of(0.7).buffer))
        ),
      ),
    ]);
    expect(await steps({ events })).toMatchObject([{ step: 7, "reward/mean": 0.1, "actor/entropy": 0.7 }]);
  });
});

describe("home-made columns", () => {
  const FILES = ["Round;My gain\n3;0,25\n", '{"Round": 3, "My gain": 0.25}\n'];

  it.each(FILES)("are listed, and read once they are mapped", async (text) => {
    await expect(logOf({ text })).rejects.toMatchObject({ columns: ["Round", "My gain"] });
    const mapping = parseMapping(["step=round", "reward=my gain"]);
    expect(await steps({ text }, mapping)).toMatchObject([{ step: 3, "reward/mean": 0.25 }]);
    await expect(logOf({ text }, { ...mapping, "actor/entropy": "H" })).rejects.toThrow(
      'There is no column "H"',
    );
  });

  it("outrank a column of our name", async () => {
    expect(await steps({ text: "step,reward/mean,true\n1,9,2\n" }, { "reward/mean": "true" })).toMatchObject([
      { "reward/mean": 2 },
    ]);
  });

  it.each([
    ["reward", "takes KEY=COLUMN"],
    ["rewrd=x", 'knows no key "rewrd"'],
  ])("refuse --map %s", (pair, cause) => expect(() => parseMapping([pair])).toThrow(cause));
});

it("reads past JSON that is nested too deeply to print", async () => {
  for (const deep of ["[".repeat(1e5) + "]".repeat(1e5), `${'{"a":'.repeat(1e5)}1${"}".repeat(1e5)}`]) {
    const lines = [
      `{"step":${deep},"kl":1}`,
      `{"step":1,"reward/mean":${deep}}`,
      '{"step":2,"reward/mean":0.5}',
    ];
    for (const text of [`${lines.join("\n")}\n`, `[${lines}]`])
      expect(await steps({ text })).toEqual([{ step: 2, "reward/mean": 0.5 }]);
  }
});

describe("what notebooks and boxed consoles show", () => {
  const STEPS = [1, 2, 3];
  const each = (write) => STEPS.map((step) => write(step, step / 4)).join("");
  const row = (tag, cells) => `<tr>\n${cells.map((cell) => `  <${tag}>${cell}</${tag}>\n`).join("")}</tr>\n`;
  const html = `<progress></progress><table border="1"><thead>${row("th", ["Step", "Training Loss", "reward", "completions / mean_length"])}</thead><tbody>${each((step, reward) => row("td", [step, "No log", reward, 90]))}</tbody></table><p>`;
  const printed = each(
    (step, reward) =>
      `\r ${step}/3 [00:01<00:01]\r{'loss': '0.1', 'reward': '${reward}', 'completions/mean_length': '90'}\n`,
  );
  const notebook = (output) =>
    JSON.stringify(
      {
        cells: [
          { cell_type: "markdown", source: [] },
          { cell_type: "code", outputs: [output] },
        ],
      },
      null,
      1,
    );
  const SHAPES = {
    "a notebook's table": notebook({ data: { "text/html": html.split(/(?<=\n)/) } }),
    "a notebook's console": notebook({ text: printed }),
    "Kaggle's log": JSON.stringify(
      printed.match(/[^]{1,50}/g).map((data) => ({ stream_name: "stdout", time: 1, data })),
    ),
    "headers with spaces": `Step,reward,completions / mean_length\n${each((step, reward) => `${step},${reward},90\n`)}`,
    "AReaL's tables": each(
      (step, reward) =>
        `INFO: Epoch 1/1 Step ${step}/3 Train step ${step}/3 done.\n╒══╤══╕\n│ ppo_actor/task_reward/avg │ ${reward.toExponential(4)} │ ppo_actor/seq_len/avg │ 9.0000e+01 │\n`,
    ),
    "NeMo-RL's bullets": each(
      (step, reward) =>
        `===== Step ${step}/3 =====\n📊 Training Results:\n  • Avg Reward: ${reward}\n  • Mean Generation Length: 90.0\n📊 Validation Results:\n  • Accuracy: 0.5\n`,
    ),
  };

  it.each(Object.keys(SHAPES))("is read from %s, however it is saved", async (shape) => {
    for (const text of [SHAPES[shape], `\uFEFF${SHAPES[shape].replaceAll("\n", "\r\n")}`]) {
      const log = await readLog([sourceOf("run.ipynb", text, 7), sourceOf("model.pt", "")]);
      expect(
        stepsOf(log).map((step) => [
          step.step,
          step["reward/mean"],
          step["response_length/mean"],
          step["train/success"],
        ]),
      ).toEqual(STEPS.map((step) => [step, step / 4, 90, undefined]));
      expect(log.notes).toEqual([]);
    }
  });

  it("is not read from the store of Weights & Biases, which splits its records", () =>
    expect(logOf({ "run.wandb": ":W&B\0step:1 - reward/mean:0.5\n" })).rejects.toThrow("own store"));
});

it("writes events at rising times, by which Weights & Biases orders them", () => {
  const times = Array.from({ length: 200 }, (_, step) =>
    new DataView(scalarsEvent(step, [["a", 1]]).buffer).getFloat64(13, true),
  );
  expect(times.filter((time, at) => time <= times[at - 1])).toEqual([]);
});
