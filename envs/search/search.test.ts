import { expect, it } from "vitest";
import { stream } from "../../src/rl/random";
import { range } from "../chance";
import { search } from ".";
import { act, ANSWERS, answerSought, personSought, question, start } from "./library";

const env = search.create();
const random = stream(1, "search");

it("of 1,000 questions, each can be answered from the text of two searches", () => {
  for (const quest of range(1000).map(() => start("heldOut", random))) {
    const [, role, book, link] = /the (\w+) of (\w+) (\w+)\?/.exec(question(quest));
    const first = act(quest, `search[${book}]`).state;
    const person = first.results
      .find((text) => text.includes(role === "author" ? "wrote" : "translated"))
      .split(" ")[0];
    const second = act(first, `SEARCH [ ${person}'s life? ]`).state;
    const fact = second.results
      .find((text) => text.includes(link))
      .split(" ")
      .at(-1);
    expect(second.results.length).toBeLessThanOrEqual(5);
    expect(env.observe(second)[4 + 3 * quest.role + quest.link]).toBe(answerSought(quest));
    expect(act(second, `finish[${fact}]`)).toMatchObject({ reward: 1, status: "solved" });
  }
});

it("shows the policy nothing that it has not looked up", () => {
  const quest = start("train", random);
  expect(env.observe(act(quest, "search[nonsense]").state).slice(3)).toEqual(Array(6).fill(-1));
});

it.each([
  ["finish[The TRUTH!]", 1],
  ["TRUTH", 1],
  ["finish[probably in TRUTH]", 0.5],
  ["finish[I would say it is surely TRUTH]", 0],
  ["finish[Atlantis]", 0],
])("grades %s as %d", (action, reward) => {
  const quest = start("train", random);
  const outcome = act(quest, action.replace("TRUTH", ANSWERS[answerSought(quest)].toUpperCase()));
  expect(outcome).toMatchObject({ reward, status: reward > 0 ? "solved" : "failed" });
});

it("never trains on a held-out chain of facts", () => {
  const chain = (quest) => `${question(quest)} ${personSought(quest)} ${answerSought(quest)}`;
  const heldOut = new Set(range(1000).map(() => chain(start("heldOut", random))));
  expect(range(1000).some(() => heldOut.has(chain(start("train", random))))).toBe(false);
});
