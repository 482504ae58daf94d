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
    "Name,Payout,Odds\nTeacher,0.1,100%\nDay trader,1,25%",
    "Name,Payout,Win rate\nTeacher,0.1,1\nDay trader,1,0.25",
    "Arm,Expected value,Payoff,Probability\nTeacher,0.1,0.1,1\nDay trader,0.25,1,0.25",
    ",Job,Reward std,Reward,Reward probability\n0,Teacher,0,0.1,1\n1,Day trader,0.43,1,0.25",
    "Payoffs, spring term\nName,Pays,Chance\nTeacher,0.1,1\nDay trader,1,0.25",
    armsText(JSON.stringify(ARMS)),
  ])("reads %j", (text) => {
    expect(readPayoffs(text).arms).toEqual(ARMS);
  });

  it("keeps a semicolon in a name, and a percentage under Pays", () => {
    for (const header of ["", "Name, Pays, Chance\n"]) {
      const { arms } = readPayoffs(`${header}Savings, 0.2\nShares; bonds, 1, 50%`);
      expect(arms[1]).toEqual(["Shares; bonds", 1, 0.5]);
    }
    expect(readPayoffs("Name,Pays,Chance\nBond,5%,1\nShare,2,0.5").arms[0]).toEqual(["Bond", 0.05, 1]);
  });

  it("names every line and column that it skips", () => {
    const { notes } = readPayoffs("Week 3\nName,Pays,Chance,Cost\nA,1,1,7\nB,3,0.5,8\nTotal,4,,15");
    expect(notes.slice(0, 3)).toEqual([
      "Line 1, “Week 3”, is skipped as a title.",
      "Line 5, “Total,4,,15”, is skipped as a total.",
      "The column “Cost” is not used.",
    ]);
  });

  it.each([
    ["name,mean,std\nA,1,0.5\nB,2,0.1", "Line 1: the column “std” is not understood"],
    ["Name,Pays,How often\nA,1,1 in 2\nB,2,1 in 9", "the column “How often” is not understood"],
    ["Name,Pays,Chance of losing\nA,1,10%\nB,2,90%", "“Chance of losing” is not understood"],
    ["Name,Expected value,Chance\nA,1,1\nB,2,0.1", "“Expected value” is not understood"],
    ["Name,Pays,\nA,1,1\nB,2,0.1", "column 3 is not understood"],
    ["Name,Payout,Odds\nA,1,1/4\nB,2,1/2", "“Odds” may hold chances or betting odds"],
    ["Name,Value,Payoff\nA,1,2\nB,2,3", "both “Value” and “Payoff” may be the payoff"],
    ["Pays,Chance\n1,1\n3,0.5", "no column holds the arms' names"],
    ["Blue 2 70%\nRed, 1, 50%\nGreen, 3, 10%", "Line 1: “Blue 2 70%” looks like an arm"],
    ["Blue,2,0.7\nName,Pays,Chance\nRed,1,1\nTan,3,1", "Line 1: it looks like an arm, but stands above"],
    ["A, 1\nB, \x1b[2J", "Line 2: “\uFFFD[2J” is not a number"],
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

  it("keeps the whole contract once it has pairs to hold out", async () => {
    const env = ownBandit(
      readPayoffs(
        range(7)
          .map((arm) => `Arm ${arm}, ${arm}, 50%`)
          .join("\n"),
      ).stored,
    );
    expect(env.summary).toContain("It trains on 17 pairs");
    expect(await conformanceFaults(env, (seed) => stream(seed, "conformance"))).toEqual([]);
  });

  it.each(["{", '[["A",1]]', '[["A",1,1],["B",1,7]]', '[["A",1,1]]'])(
    "refuses the stored value %s",
    (stored) => {
      expect(() => ownBandit(stored)).toThrow("bandit.arms");
    },
  );
});
