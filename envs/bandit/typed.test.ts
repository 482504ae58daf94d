import { describe, expect, it } from "vitest";
import { stream } from "../../src/rl/random";
import { range } from "../chance";
import { conformanceFaults } from "../conformance";
import { ownBandit } from "./own";
import { armsText, readPayoffs } from "./typed";

const ARMS = [
  ["Teacher", 0.1, 1],
  ["Day trader", 1, 0.25],
];

describe("typed arms", () => {
  it.each([
    "Teacher, 0.1\nDay trader, 1, 0.25",
    "Teacher,0.1,\r\n,,\r\nDay trader,1,25%\r\n",
    "Teacher; 0,1\nDay trader; 1; 0,25",
    "Teacher\t0,1\t\nDay trader\t1\t25 %",
    "Teacher, 0,1\nDay trader, 1, 0,25",
    "Teacher: 0.1\nDay trader: 25%",
    "Teacher = $0.10\nDay trader = 25%, $1",
    "Teacher, 0.1\nDay trader, 1, 1/4",
    "Teacher 0.1\nDay trader 25%",
    '"Teacher","0,1","1"\n"Day trader","1","0,25"',
    "\uFEFFWeek 3\n\nTeacher, 0.1\n# the risky one\nDay trader, 1, 25%",
    "Our arms, week 3\nNAME,PAYOFF,PROBABILITY\nTeacher,0.1,1\nDay trader,1,0.25",
    "Chance (%);Notes;Arm;Reward\n100;safe;Teacher;0,1\n25;;Day trader;1",
    "sep=;\nName;Gewinn;Wahrscheinlichkeit\nTeacher;0,1;1\nDay trader;1;0,25",
    "| Name | Pays | Chance |\n| --- | ---: | --- |\n| Teacher | 0.1 | |\n| Day trader | 1 | 25% |",
    "```\nChance, Pays,Name\n100%, 0.1,Teacher\n25%, 1,Day trader\nTotal, 1.1\n```",
    armsText(JSON.stringify(ARMS)),
  ])("reads %j", (text) => {
    expect(readPayoffs(text).arms).toEqual(ARMS);
  });

  it.each([
    ["Teacher,0,1\nTrader,1,25%", "Line 1: a comma between digits may be"],
    ["Teacher 0,1\nTrader 0,25", "Line 1: a comma between digits may be"],
    ["Teacher,0.1\nTrader,1,0,25", "Line 2: a comma between digits may be"],
    ["Name,Pays\nTeacher,0,1\nTrader,1", "Line 2: it has more columns than the header"],
    ["Teacher; 1,000\nTrader; 2", "may be 1000 or 1.000"],
    ["Teacher; 0,1\nTrader; 1.200", "may mark thousands"],
    ["Name,Pays,Chance\nTeacher,,1\nTrader,2,1", "Line 2: “Teacher” has no payoff"],
    [",0.1,1\n,1,0.25", "Line 1: the arm has no name"],
    ["A, 1\n".repeat(5000), "at most 20,000 characters"],
    ["Teacher, lots\nTrader, 1\nSpy, 2", "Line 1: “lots” is not a number"],
    ["Teacher, 0.1\nTrader", "Line 2: “Trader” has no payoff"],
    ["Teacher, 0.1\nTrader, 1, 25", "Line 2: a chance is from 0 to 1"],
    ["Teacher, 0.1\nTrader, 1/0", "Line 2: a payoff is at most"],
    ["Teacher, 0.1\nteacher, 1", "Line 2: “teacher” is there twice"],
    ["Teacher, 0.1\n</answer>, 1", "Line 2: a name cannot hold"],
    ['"Day\ntrader",1,25%\nTeacher,0.1', "Line 1: a quote does not close"],
    ["Teacher, 0.1", "at least two arms"],
    ["Teacher, 0.3\nTrader, 3, 10%", "nothing to learn"],
    [
      range(41)
        .map((arm) => `Arm ${arm}, ${arm}`)
        .join("\n"),
      "Line 41: there can be at most 40 arms",
    ],
  ])("says what is wrong (%#)", (text, message) => {
    expect(() => readPayoffs(text)).toThrow(message);
  });
});

describe("a bandit of the user's arms", () => {
  it("pays as typed, and counts the higher average as success whatever was paid", () => {
    const env = ownBandit(JSON.stringify(ARMS));
    const pull = (name, luck) => env.act({ arms: [1, 0] }, name, () => luck);
    expect(pull("Day trader", 0.24)).toMatchObject({ reward: 1, status: "solved" });
    expect(pull("Day trader", 0.26)).toMatchObject({ reward: 0, status: "solved" });
    expect(pull("Teacher", 0.99)).toMatchObject({ reward: 0.1, status: "failed" });
  });

  it("keeps the whole contract once it has pairs to hold out", () => {
    const env = ownBandit(
      readPayoffs(
        range(7)
          .map((arm) => `Arm ${arm}, ${arm}, 50%`)
          .join("\n"),
      ).stored,
    );
    expect(env.summary).toContain("It trains on 17 pairs");
    expect(conformanceFaults(env, (seed) => stream(seed, "conformance"))).toEqual([]);
  });

  it.each(["{", '[["A",1]]', '[["A",1,1],["B",1,7]]', '[["A",1,1]]'])(
    "refuses the stored value %s",
    (stored) => {
      expect(() => ownBandit(stored)).toThrow("bandit.arms");
    },
  );
});
