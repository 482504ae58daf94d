import { expect, it } from "vitest";
import { range } from "../../../../envs/chance";
import { stream } from "../../../rl/random";
import { deal, scoresOf } from "./matching";

const crossOf = (size, logProb) => ({
  problems: range(size),
  rows: range(4 * size).map((i) => ({
    problem: i % size,
    logProbs: range(size).map((j) => logProb(i % size, j)),
  })),
});

it("gives full marks to a policy that names its problem, and counts only the rounds played", () => {
  const rounds = deal(
    crossOf(16, (i, j) => -Math.abs(i - j)),
    stream(1, "deal"),
  );
  for (const { row, candidates } of rounds) {
    expect(new Set(candidates).size).toBe(4);
    expect(candidates).toContain(row.problem);
  }
  const picks = [
    rounds[0].row.problem,
    rounds[1].candidates.find((problem) => problem !== rounds[1].row.problem),
  ];
  expect(scoresOf(rounds, picks)).toEqual({ you: 1, policy: 2, chance: 0.5 });
});

it("leaves a policy that ignores the problem at chance", () => {
  const rounds = range(200).flatMap((game) =>
    deal(
      crossOf(16, () => -3),
      stream(1, "deal", game),
    ),
  );
  const { policy, chance } = scoresOf(
    rounds,
    rounds.map(() => 0),
  );
  expect(Math.abs(policy - chance) / rounds.length).toBeLessThan(0.04);
});

it("raises chance where there are fewer than four problems", () => {
  expect(
    scoresOf(
      deal(
        crossOf(2, () => 0),
        stream(1, "deal"),
      ),
      [0],
    ).chance,
  ).toBe(0.5);
});
