import { expect, it } from "vitest";
import { advanceTo, testRun, UNMEASURED } from "../testing";

const SMALL = { ...UNMEASURED, groups: 16 };

async function gradientNorms(overrides, changes = []) {
  const run = await testRun("template-collapse", { ...SMALL, ...overrides }, changes);
  const reports = await advanceTo(run, 6);
  run.dispose();
  return reports.map(({ metrics }) => metrics["actor/grad_norm"]);
}

const near = (values) => values.map((value) => expect.closeTo(value, 5));

it("leaves GRPO as it is", async () => {
  expect(await gradientNorms({ matchScale: true })).toEqual(near(await gradientNorms({})));
});

it("takes a factor out of the advantage, whether the method or the reward brings it", async () => {
  const others = [{ advantage: "rloo" }, { advantage: "dr-grpo", "reward.taskWeight": 10 }];
  const plain = await gradientNorms({ advantage: "dr-grpo", matchScale: true });
  for (const other of others) {
    expect(await gradientNorms({ ...other, matchScale: true })).toEqual(near(plain));
    expect(await gradientNorms(other)).not.toEqual(near(plain));
  }
});

it("takes a factor out of a loss that has an aggregation of its own", async () => {
  // GSPO takes the mean of an episode's tokens, where the run asks for their sum.
  const summed = { aggregation: "seq-mean-token-sum", entropyCoef: 0, outOfReach: 0 };
  const [[grpo], [own], [matched]] = [
    await gradientNorms(summed),
    await gradientNorms({ ...summed, loss: "gspo" }),
    await gradientNorms({ ...summed, loss: "gspo", matchScale: true }),
  ];
  expect(own / grpo).toBeLessThan(0.2);
  expect(Math.abs(Math.log(matched / grpo))).toBeLessThan(0.3);
});

it("goes on from a checkpoint as it would have without one", async () => {
  const run = await testRun("template-collapse", { ...SMALL, algorithm: "ppo", matchScale: true });
  await advanceTo(run, 2);
  const checkpoint = await run.checkpoint();
  const straight = await advanceTo(run, 4);
  run.restore(checkpoint);
  expect(await advanceTo(run, 4)).toEqual(straight);
  run.dispose();
});
