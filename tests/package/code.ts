/** Runs a block of code of the manual. One that nothing here knows is a failure. */
import { expect } from "vitest";
import { follow } from "./commands";
import { jsonLines, type Desk } from "./desk";

const DEFINE = "defineAdvantage, defineController, defineFilter, defineLoss, defineMetric, defineRewardTerm";

/** Trains with a plugin that consists of `entry`, and gives the lines. */
async function trainWith(desk: Desk, entry: string, flags: string): Promise<Record<string, number>[]> {
  desk.write("shown.js", `import { ${DEFINE} } from "collapse-lab";\nexport default ${entry}`);
  return jsonLines((await follow(desk, `collapse-lab train --plugin shown.js ${flags}`))!.stdout);
}

async function program(desk: Desk, code: string): Promise<string> {
  for (const [, name] of code.matchAll(/from "\.\/(.*)"/g)) desk.provide(name);
  desk.write("program.js", code);
  return (await desk.run(process.execPath, ["program.js"])).stdout.trim();
}

/** The first whose pattern is in the code applies. */
const BLOCKS: [RegExp, (desk: Desk, code: string) => Promise<unknown>][] = [
  [
    /\bloadModel\(/,
    async (desk, code) => {
      await follow(desk, "collapse-lab train --preset lm-collapse --adapter-out adapter");
      const whole = code.includes("import") ? code : `import { loadModel } from "collapse-lab";\n${code}`;
      expect(await program(desk, whole)).toMatch(/^\[\s+-\d/);
    },
  ],
  [
    /reward\/term\/honest/,
    async (desk, code) => {
      const [step, success, term] = (await program(desk, code)).split("\n").at(-1)!.split(" ").map(Number);
      expect([step, success > 0.95, term > 0]).toEqual([30, true, true]);
    },
  ],
  [
    /^settings: { power/,
    async (desk, code) => {
      const entry = `defineMetric({ name: "own", ${code}, measure: (_, { settings }) => settings.power })`;
      expect((await trainWith(desk, entry, "--set own.power=3 --steps 1"))[1]["custom/own"]).toBe(3);
    },
  ],
  [
    /^defineLoss\(/,
    async (desk, code) => {
      const flags = `--set loss=${/name: "(.*)"/.exec(code)![1]} --set minibatchSize=32 --set entropyCoef=0 --steps 1`;
      expect((await trainWith(desk, code, flags))[1]["actor/grad_norm"]).toBeGreaterThan(0);
    },
  ],
  [
    /^defineController\(\{\s+name: "rescue"/,
    async (desk, code) => {
      const lines = await trainWith(desk, code, "--set rescue.enabled=true --set entropyCoef=0.2 --steps 40");
      const fallen = lines.find((line) => line["probe/mi"] < 0.8 * lines[0]["probe/mi"])!;
      expect(lines.find((line) => line["setting/filter.enabled"])!.step).toBe(fallen.step + 1);
    },
  ],
];

/** Text that is no code is tried where it shows a file that a flag reads. */
const FILES: [RegExp, flag: string][] = [
  [/^#+\n#.*@/m, "--levels"],
  [/^Name, Pays/, "--payoffs"],
];

export async function tryCode(desk: Desk, code: string, language: string, lead: string): Promise<void> {
  // The commands that follow it on its page put it to work.
  const name = /\bas `([\w-]+\.\w+)`/.exec(lead)?.[1];
  if (name) return desk.write(name, code);
  if (/^(js|ts|javascript|typescript)$/.test(language)) {
    const [, attempt] = BLOCKS.find(([pattern]) => pattern.test(code)) ?? [];
    if (!attempt) throw new Error(`No test knows this code:\n${code}`);
    return void (await attempt(desk, code));
  }
  for (const [, flag] of FILES.filter(([pattern]) => pattern.test(code))) {
    desk.write("shown.txt", code);
    await follow(desk, `collapse-lab train ${flag} shown.txt --steps 1`);
  }
}
