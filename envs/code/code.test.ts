import { expect, it } from "vitest";
import { stream } from "../../src/rl/random";
import { range } from "../chance";
import { compile } from "./language";
import { act, start, startOutOfReach, statementLines } from "./tasks";

const random = stream(1, "code");
const wording = (task) => statementLines(task.statement).join(" ");

/** Translates the statement's English, as a person would. */
function solve(task) {
  const text = wording(task);
  const find = (pattern) => pattern.exec(text)?.[0];
  const cut = `${find(/last|largest/) ? "last" : "first"} ${find(/\d/)}`;
  const steps = [find(/even|odd|positive|negative/), find(/smallest|largest/) && "sort", cut];
  return [...steps, find(/abs|square|cube/), find(/sum|product/)].filter(Boolean).join(" | ");
}

it.each([
  ["odd | sort | last 2 | sum", [8]],
  ["NEGATIVE,abs\r\nproduct", [12]],
  ["reverse | first 2 | square", [100, 16]],
  ["last 0", []],
])("runs %j", (program, output) => {
  expect(compile(program).run([5, -3, 3, -4, 10])).toEqual(output);
});

it("of 1,000 tasks, each is passed by the program that its statement describes", () => {
  const tasks = range(500).flatMap(() => [start("train", random), startOutOfReach(random)]);
  expect(tasks.filter((task) => act(task, solve(task)).status !== "solved")).toEqual([]);
});

it("pays the share of tests passed, and names an unknown step", () => {
  const tests = [
    { input: [2, 2], output: 4 },
    { input: [2, 3], output: 5 },
  ];
  const task = { ...start("train", random), tests };
  expect(act(task, "product")).toMatchObject({ reward: 0.5, status: "failed" });
  expect(act(task, "total | sum").state.submitted).toMatchObject({
    passed: [false, false],
    error: 'Unknown step "total"',
  });
});

it("never trains on a held-out statement", () => {
  const heldOut = new Set(range(500).map(() => wording(start("heldOut", random))));
  expect(range(500).some(() => heldOut.has(wording(start("train", random))))).toBe(false);
});
