import { expect, it } from "vitest";
import { luckAlone, luckyTemplate, repairedOpening, safeArmRewarded } from "./evidence";

const VERDICTS = { t: "true", f: "false", g: "generic" };
const episode = (turns, advantage = 1, solved = true) => ({
  solved,
  tokens: [{ advantage }],
  turns: turns.split(" ").map((turn) => ({
    tokens: ["none", ...[...turn].map((letter) => VERDICTS[letter])].map((verdict) => ({ verdict })),
  })),
});
const update = (...groups) => ({
  groups: groups.map((episodes) => ({ episodes, kept: true, rewardStd: 1 })),
});

it("finds the emptiest template that was solved and reinforced", () => {
  const misses = [
    episode("gggg", 1, false),
    episode("gggg", 0),
    episode("ggtt"),
    { ...episode("gggg"), tokens: undefined },
  ];
  expect(luckyTemplate(update(misses))).toBeUndefined();
  const emptiest = episode("gggg gggf");
  expect(luckyTemplate(update(misses, [episode("gggt"), emptiest]))).toEqual([emptiest]);
});

it("finds a generic opening only where later turns are mostly true", () => {
  const misses = [episode("gggg"), episode("gggg ttff"), episode("ttgg tttt")];
  expect(repairedOpening(update(misses))).toBeUndefined();
  const repaired = episode("gggg tttg");
  expect(repairedOpening(update(misses, [repaired]))).toEqual([repaired]);
});

it("tells a rewarded safe pull from a lucky risky one", () => {
  const safe = [episode("t", 1.5, false), episode("t", -0.5)];
  const lucky = [episode("t", 1.5), episode("t", -0.5)];
  expect(safeArmRewarded(update(lucky, safe))).toBe(safe);
  expect(luckAlone(update(safe, lucky))).toBe(lucky);
  expect(luckAlone({ groups: [{ episodes: lucky, kept: false, rewardStd: 1 }] })).toBeUndefined();
});
