/** The manual, done with the installed package. `scripts/check-package.mjs` runs this. */
import { once } from "node:events";
import { cpSync, readdirSync, utimesSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { resolve } from "node:path";
import { text } from "node:stream/consumers";
import { chromium, expect as expectOfPage } from "@playwright/test";
import { describe, expect, it } from "vitest";
import { findBrowser } from "../../scripts/browser.mjs";
import { tryCode } from "./code";
import { FLAGS_RUN, follow, perform, serving } from "./commands";
import { Desk, jsonLines, PROGRAM } from "./desk";
import { manual } from "./pages";

/** `npm run test:slow` has this one, which needs a minute on a machine that does nothing else. */
const WHOLE_BENCHMARK = /collapse-lab bench( --json)?$/;

const words = (line: string): string[] => line.split(" ");

describe.concurrent("each page, from top to bottom in a new folder", () => {
  it.for([...manual()])("%s", async ([, examples], { expect }) => {
    const desk = new Desk();
    const faults: string[] = [];
    for (const example of examples) {
      if ("command" in example && WHOLE_BENCHMARK.test(example.command)) continue;
      const [shown, attempt] =
        "command" in example
          ? [example.command, follow(desk, example.command)]
          : [example.code.split("\n")[0], tryCode(desk, example.code, example.language, example.lead)];
      await attempt.catch((error: Error) => faults.push(`${shown}\n  ${error.message}`));
    }
    expect(faults.join("\n")).toBe("");
  });

  it("the example environment learns as much as is said", async () => {
    const { stdout } = (await follow(new Desk(), "collapse-lab train --env thermostat.js --steps 30"))!;
    const success = jsonLines(stdout).map((line) => line["val/success"]);
    expect([success[0] < 0.75, success.at(-1)! > 0.95]).toEqual([true, true]);
  });

  it("a plugin that throws keeps its run, which goes on once it is mended", async () => {
    const desk = new Desk();
    const plugin = (last: number): string =>
      `import { defineMetric } from "collapse-lab";
       export default defineMetric({ name: "own", measure(_, { step }) { if (step > ${last}) throw Error("oops"); return 1; } });`;
    desk.write("own.js", plugin(2));
    const broken = await desk.try(PROGRAM, words("train --plugin own.js --steps 4 --out run.json"));
    expect(broken).toMatchObject({ status: 1, stderr: expect.stringMatching(/step 3.*oops/) });
    desk.write("own.js", plugin(9));
    const mended = await perform(
      desk,
      words("train --resume run.json --plugin own.js --steps 4 --out run.json"),
    );
    expect(jsonLines(mended.stdout).map(({ step }) => step)).toEqual([3, 4]);
  });

  it("an output that holds other work is refused, unless it is forced", async () => {
    const desk = new Desk();
    for (const command of [
      "train --steps 0 --out run.json",
      "sweep --grid groups=2,4 --jobs 1 --out results",
    ]) {
      await follow(desk, `collapse-lab ${command}`);
      const { status, stderr } = await desk.try(PROGRAM, words(`${command} --seed 2`));
      expect([status, stderr]).toEqual([1, expect.stringContaining("--force")]);
      await follow(desk, `collapse-lab ${command} --seed 2 --force`);
    }
  });

  it.each([
    ["sweep --grid groups=2,4 --seeds 2 --steps 2", "runs.csv"],
    ["compare --arm dapo --preset bandit-lock-in --seeds 2 --steps 2", "differences.csv"],
    ["reproduce headline-demo --seeds 2 --steps 10", "headline-demo"],
  ])("%s goes on after kill -9", async (command, result) => {
    const desk = new Desk();
    const args = words(`${command} --jobs 1 --out kept`);
    const child = desk.start(PROGRAM, args);
    child.stderr.on("data", (text) => /\b[1-9]\d*\/\d+ runs/.test(text) && child.kill("SIGKILL"));
    await once(child, "close");
    // In place of waiting until the lock is stale.
    for (const name of readdirSync(desk.at("kept")))
      if (name.endsWith(".lock")) utimesSync(desk.at("kept", name), 0, 0);
    expect((await perform(desk, args)).stderr).toMatch(/after \d+ already/);
    expect(readdirSync(desk.at("kept")).join()).toContain(result);
  });

  it("the flags that no page puts in a whole command", async () => {
    const desk = new Desk();
    for (const line of [
      "train --backend wasm-plain --set groups=2 --set metrics.validationSize=2 --steps 0",
      "compare --task lock-in --baseline dr-grpo --arm rloo --metric val/success --json",
      "diagnose examples/logs/ragen2-top-p.csv --json",
      "train --data problems.jsonl --test-data test.jsonl --column prompt=question --grader exact --steps 0",
    ])
      await follow(desk, `collapse-lab ${line}`);
    const piped = await desk.run("bash", ["-c", "collapse-lab diagnose - < examples/logs/ragen2-top-p.csv"]);
    expect(piped.stdout).toMatch(/^The run improved/);
  });

  it("diagnose shares what it finds, in every way at once", async () => {
    const posted: string[] = [];
    const hook = createServer(async (request, response) => {
      posted.push(JSON.parse(await text(request)).text);
      response.end();
    });
    await once(hook.listen(0, "127.0.0.1"), "listening");
    const logs = "examples/logs/ragen2-no-filter.csv --baseline examples/logs/ragen2-top-p.csv";
    const address = `http://127.0.0.1:${(hook.address() as AddressInfo).port}/`;
    const ways = `--serve --port 0 --fail-on any --html report.html --tensorboard events --webhook ${address}`;
    await perform(new Desk(), words(`diagnose ${logs} ${ways}`)).finally(() => hook.close());
    expect(posted.join()).toMatch(/crashed/);
  });

  it("a TypeScript user compiles against the shipped types, and runs", async () => {
    const desk = new Desk();
    cpSync("tests/package/user.ts", desk.at("user.ts"));
    const flags = words("--strict --module nodenext --target es2023 --outDir out user.ts");
    expect(
      (await desk.try(process.execPath, [resolve("node_modules/typescript/bin/tsc"), ...flags])).stdout,
    ).toBe("");
    expect((await desk.run(process.execPath, ["out/user.js"])).stdout).toBe("0 1 2\n");
    const deep =
      'for (const path of ["dist/cli.js", "package.json"]) require.resolve(`collapse-lab/${path}`)';
    await desk.run(process.execPath, ["-e", deep]);
  });

  it("serve --env trains the example in the page", () =>
    serving(new Desk(), words("serve --env examples/thermostat.js"), async (url) => {
      const browser = await chromium.launch({ executablePath: await findBrowser() });
      try {
        const page = await browser.newPage();
        await page.goto(url);
        await page.getByText("The room is at").first().waitFor({ timeout: 120_000 });
        await page.getByRole("button", { name: "Play", exact: true }).click();
        await expectOfPage(page.getByTestId("step")).toHaveText(/\d\d/, { timeout: 120_000 });
      } finally {
        await browser.close();
      }
    }));
});

it("no flag of any command has been left out", async () => {
  const help = async (...command: string[]): Promise<string> =>
    (await new Desk().run(PROGRAM, [...command, "--help"])).stdout;
  const commands = (await help()).split("Commands:")[1].match(/(?<=^ {2})(?!help)\w+/gm)!;
  const flags = (await Promise.all(commands.map((name) => help(name))))
    .join("")
    .match(/(?<=^ {2})--[\w-]+/gm)!;
  expect(flags.filter((flag) => !FLAGS_RUN.has(flag))).toEqual([]);
});

it.each(["collapse-lab publish run.json", "collapse-lab train | head", "python train.py"])(
  "a page that showed `%s` would fail",
  (command) => expect(follow(new Desk(), command)).rejects.toThrow("No test knows"),
);
