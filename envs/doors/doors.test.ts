import { expect, it } from "vitest";
import { stream } from "../../src/rl/random";
import { doors } from ".";

const env = doors.create();
const hall = { doors: [3, 0, 6, 1], sign: 6, poster: 0, room: 0 };
const after = (start, ...actions) =>
  actions.reduce(({ state }, action) => env.act(state, action), { state: start });

it("pays for the door that has the sign's picture, and for no other", () => {
  const outcomes = [1, 2, 3, 4].map((door) => after(hall, "Walk", "Walk", `Door ${door}`));
  expect(outcomes.map(({ reward }) => reward)).toEqual([0, 0, 1, 0]);
  expect(outcomes.map(({ status }) => status)).toEqual(["failed", "failed", "solved", "failed"]);
});

it("opens no door from afar", () => {
  expect(after(hall, "Door 3")).toEqual({ state: hall, reward: 0, status: "ongoing" });
});

it("shows the clue in the first turn alone", () => {
  const looks = (walks) =>
    [hall, { ...hall, sign: 3 }]
      .map((each) => after(each, ...Array(walks).fill("Walk")).state)
      .map((state) => JSON.stringify([env.observe(state), env.describe(state), env.draw(state)]));
  expect([0, 1, 2].map((walks) => new Set(looks(walks)).size)).toEqual([2, 1, 1]);
});

it("lets neither a door's place nor the poster give the answer away", () => {
  const random = stream(1, "halls");
  const halls = Array.from({ length: 4000 }, () => env.start("heldOut", random));
  const guesses = [(each) => each.poster, ...[0, 1, 2, 3].map((door) => (each) => each.doors[door])];
  for (const guess of guesses)
    expect(halls.filter((each) => guess(each) === each.sign).length / 4000).toBeCloseTo(0.25, 1);
});
