/** What the manual says in prose of sets of runs. */
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { at, column, done, range, read, refused, run, SMALL, table, write } from "./command";

describe("sweeps.md", () => {
  const sweep = `sweep ${SMALL} --grid entropyCoef=0,0.1 --grid 2:learningRate=0.001,0.002 --seeds 1 --steps 2 --jobs 1`;

  it("varies a setting from a step on, maps two settings, redraws, and names a damaged record", async () => {
    await done(sweep);
    for (const name of "steps.csv runs.csv summary.csv outcomes.csv sweep.json".split(" "))
      expect(existsSync(at(`sweep/${name}`)), name).toBe(true);
    expect(readdirSync(at("sweep/figures")).sort()).toEqual(["curves.svg", "finals.svg", "map.svg"]);
    expect(table("sweep/runs.csv")).toMatchObject(Array(4).fill({ seed: 1, status: "finished" }));
    const rows = table("sweep/steps.csv");
    const values = (step, key) =>
      column(
        rows.filter((row) => row.step === step),
        key,
      );
    expect(values(1, "actor/grad_norm")[0]).toBe(values(1, "actor/grad_norm")[1]);
    // The last step is measured, though no probe is due.
    expect(new Set(values(2, "probe/entropy").filter(Number.isFinite)).size).toBeGreaterThan(2);

    const [steps, curves] = [read("sweep/steps.csv"), read("sweep/figures/curves.svg")];
    const record = join("runs", readdirSync(at("sweep/runs"))[1]);
    write(`sweep/${record}`, "damaged");
    expect(await refused(sweep)).toContain(record);
    rmSync(at(`sweep/${record}`));
    const again = await done(`${sweep} --metric actor/grad_norm`);
    expect(again.stderr).toContain("after 3 already");
    expect(again.stdout).toMatch(/^arm +actor\/grad_norm\n/);
    expect([read("sweep/steps.csv") === steps, read("sweep/figures/curves.svg") === curves]).toEqual([
      true,
      false,
    ]);
  });

  it("writes every file though a run fails, and warns of arms that would train alike", async () => {
    write(
      "fails.js",
      `import { defineMetric } from "collapse-lab";
       export default defineMetric({ name: "fails", measure(_, { config }) { if (config["filter.value"] === 0.5) throw Error("oops"); return 1; } });`,
    );
    const { status, stderr } = await run(
      `sweep ${SMALL} --plugin fails.js --grid filter.value=0.5,0.6 --seeds 1 --steps 1 --jobs 1 --out failing`,
    );
    expect([status, stderr]).toEqual([1, expect.stringMatching(/warning: .*filter\.value/)]);
    expect(table("failing/runs.csv")).toMatchObject([
      { status: "failed", error: expect.stringContaining("oops"), "reward/mean": null },
      { status: "finished", "reward/mean": expect.any(Number) },
    ]);
  });
});

it("compare.md: an arm's own value wins, and it inherits nothing from the baseline", async () => {
  const { stdout } = await done(
    `compare --preset echo-trap ${SMALL} --plugin now.js --set clipHigh=0.3 --baseline Wide:clipHigh=0.5 --arm Mine:advantage=rloo ` +
      "--seeds 2 --steps 1 --jobs 1 --metric custom/now --json",
  );
  const { seeds, differences } = JSON.parse(stdout);
  expect(seeds).toEqual([101, 102]);
  expect(differences.at(-1)).toMatchObject({ metric: "custom/now", difference: expect.closeTo(-0.2) });
});

it.each([
  ["sweep --grid groups=2,4 --seeds 5001", /limit is 10,000/],
  ["sweep --grid groups=2,4 --steps 100001", /100,000/],
  ["sweep --grid groupSize=4,1", /at least 2/],
  ["sweep --grid groups=2,4 --shard 1/2 --force", /--force.*--shard|--shard.*--force/],
  [
    `compare ${range(32)
      .map((arm) => `--arm klCoef=${arm + 1}e-3`)
      .join(" ")}`,
    /33 arms; the limit is 32/,
  ],
  ["train --steps 100001", /at most 100,000 steps/],
])("a limit is refused before anything is written (%#)", async (line, message) => {
  expect(await refused(`${line} --out never`)).toMatch(message);
  expect(existsSync(at("never"))).toBe(false);
});
