/** What the manual says in prose of diagnosing. */
import { resolve } from "node:path";
import { describe, expect, it } from "vitest";
import { column, done, range, read, refused, write } from "./command";

describe("logs.md and rollouts.md", () => {
  const diagnosed = async (flags) => JSON.parse((await done(`diagnose ${flags} --json`)).stdout).runs;
  const rewards = range(40).map((step) => (step < 25 ? 20 + 2 * step + (step % 3) : 5 + (step % 2)) / 100);
  const lines = (line) => rewards.map((reward, at) => `${line(at + 1, reward)}\n`).join("");
  const entries = rewards.map((reward, at) => ({
    step: at + 1,
    reward,
    loss: 0,
    "completions/mean_length": 9,
  }));
  const verl = (step, reward) =>
    `step:${step} - critic/score/mean:${reward.toFixed(3)} - actor/entropy:1.000`;
  const FORMS = {
    "console.log": lines(verl),
    "lines.jsonl": lines((step) => JSON.stringify(entries[step - 1])),
    "trainer_state.json": JSON.stringify({ global_step: 40, log_history: entries }, null, 2),
    "untidy.csv": `My run\r\n\r\n Step ; Reward \r\n${lines((step, reward) => ` ${step} ; ${String(reward).replace(".", ",")} \r`)}`,
    "notebook.ipynb": JSON.stringify(
      {
        cells: [
          {
            cell_type: "code",
            source: [],
            outputs: [{ output_type: "stream", name: "stdout", text: lines(verl).split(/(?<=\n)/) }],
          },
        ],
        nbformat: 4,
      },
      null,
      1,
    ),
    "kaggle.log": `[${rewards.map((reward, at) => JSON.stringify({ stream_name: "stdout", time: at, data: `${verl(at + 1, reward)}\n` })).join("\n,")}\n]`,
    "mlruns/0/run/metrics/reward": lines((step, reward) => `${1.7e12 + step} ${reward} ${step}`),
  };

  it.each(Object.entries(FORMS))("finds the same crash in %s", async (name, text) => {
    write(`logs/${name}`, text);
    const [found, ...others] = await diagnosed(`logs/${name.split("/")[0]}`);
    expect([found.outcome, others]).toEqual(["crashed", []]);
    expect(column(found.steps, "reward/mean")).toEqual(rewards);
    expect(found.findings.find(({ kind }) => kind === "reward-crash")).toMatchObject(
      Object.fromEntries(["step", "numbers", "evidence", "remedies"].map((key) => [key, expect.anything()])),
    );
    const fields = "name files summary diagnosis evidence missing keysToLog sources caveats";
    expect(Object.keys(found)).toEqual(expect.arrayContaining(fields.split(" ")));
  });

  it("reads what TRL wrote as one run, with its events and Parquet files", async () => {
    const runs = await diagnosed(resolve("tests/trl/run"));
    expect(runs).toMatchObject([{ trainer: "TRL" }]);
    expect(runs[0].files.join()).toMatch(/tfevents/);
    expect(runs[0].files.join()).toMatch(/parquet/);
  });

  it("names the line that has more cells than columns", async () => {
    write("wide.csv", "step,reward\n1,0.1\n2,0,2\n3,0.3\n");
    expect(await refused("diagnose wide.csv")).toMatch(/line 3/i);
  });

  it("replaces an earlier figure, and another file only with --force", async () => {
    write("curve.log", FORMS["console.log"]);
    write("curves.svg", "<svg>mine</svg>");
    const line = "diagnose curve.log --figure curves.svg";
    expect(await refused(line)).toContain("--force");
    expect(read("curves.svg")).toBe("<svg>mine</svg>");
    await done(`${line} --force`);
    expect(read("curves.svg")).not.toContain(">mine<");
    await done(line);
  });

  it("takes the step of rollouts from their paths, and counts groups that tie", async () => {
    const rows = range(16).map((row) => ({
      prompt: [{ role: "user", content: `Question ${row >> 1}` }],
      completion: [{ role: "assistant", content: `Reply ${row >> 1}` }],
      score: row < 4 ? row % 2 : 0,
    }));
    for (const step of [10, 20])
      write(`dump/${step}.jsonl`, rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
    const measures = {
      "groups/count": 8,
      "groups/tied_share": 0.75,
      "groups/would_keep": 2,
      "text/length": 7,
      "text/match": 1,
    };
    expect(await diagnosed("dump")).toMatchObject([
      { steps: [10, 20].map((step) => ({ step, ...measures })) },
    ]);
  });
});
