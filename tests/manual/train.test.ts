/** What the manual says in prose of one run, and of serving the page. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { expect, it } from "vitest";
import { at, done, program, range, read, refused, SMALL, trained, USER_FOLDER, write } from "./command";

it("swapped-reasoning.md: the measurement adds its metric, and changes no other", async () => {
  const swapped = await trained("--steps 1 --set metrics.swapReasoning=true");
  expect(swapped[0]["val/success_swapped"]).toEqual(expect.any(Number));
  expect(swapped).toMatchObject(await trained("--steps 1"));
});

it("levels.md: reads levels and arms in every notation, and says why it leaves a level out", async () => {
  const carried = async (flag, path, name, text) => {
    write(name, text);
    const line = `train ${flag} ${name} ${SMALL} --steps 0 --out ${name}.json`;
    const { stderr } = await done(line, { COLLAPSE_LAB_CACHE: undefined, XDG_CACHE_HOME: at("xdg") });
    return { stderr, value: JSON.parse(read(`${name}.json`)).experiment.config[path] };
  };
  const levels = await carried(
    "--levels",
    "sokoban.levels",
    "levels.xsb",
    "; One\n5#|#@$.#|5#\n\nTwo\n  #####\n  #PXO#\n  #####\n\n######\n#@$$.#\n#   .#\n######\n\n#######\n#@ $ .#\n#######\n",
  );
  expect(levels.stderr).toMatch(
    /^Level “Two”.*repeats level “One”.*\nLevel 3.*2 boxes.*\nLevel 4.*7 wide.*\nLoaded 1 of 4 levels/,
  );
  const arms = await carried(
    "--payoffs",
    "bandit.arms",
    "arms.csv",
    "# Mine\nProbability;Arm;Reward\n1/4;Shares;1,5\n100%;Savings;0,2\n",
  );
  expect(arms.value).toBe('[["Shares",1.5,0.25],["Savings",0.2,1]]');
  // The warm start is kept under XDG_CACHE_HOME.
  expect(readdirSync(at("xdg/collapse-lab"))).not.toEqual([]);
  write(
    "many.csv",
    range(41)
      .map((arm) => `Arm ${arm}x, ${arm + 1}, 50%\n`)
      .join(""),
  );
  expect(await refused("train --payoffs many.csv")).toMatch(/\b40\b/);
});

it("COLLAPSE_LAB_DEBUG adds the stack to an error", async () => {
  expect(await refused("train --preset nothing", { COLLAPSE_LAB_DEBUG: "1" })).toMatch(
    /preset must be[^]*\n +at /,
  );
});

it.runIf(USER_FOLDER)("sharing.md: serve sends the headers that threads need", async () => {
  const server = spawn(process.execPath, [program, "serve", "--port", "0"]);
  try {
    const [, port] = /localhost:(\d+)/.exec(String(await once(server.stdout, "data")));
    expect(Object.fromEntries((await fetch(`http://127.0.0.1:${port}/`)).headers)).toMatchObject({
      "cross-origin-opener-policy": "same-origin",
      "cross-origin-embedder-policy": "require-corp",
    });
  } finally {
    server.kill();
  }
});
