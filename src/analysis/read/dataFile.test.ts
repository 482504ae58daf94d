import { gzipSync, strToU8 } from "fflate";
import { parquetWriteBuffer } from "hyparquet-writer";
import { describe, expect, it } from "vitest";
import { dataTask } from "../../config/dataTask";
import { briefingOf, environmentOf } from "../../config/environment";
import { OWN_PRESET, presetConfig } from "../../config/presets";
import { BUILT_IN_REGISTRY, withDataFiles } from "../../config/registry";
import { looksLikeData, readDataFile } from "./dataFile";

const read = (contents, name = "f") => readDataFile(new Blob([contents]), name);
const lines = (rows) => rows.map((row) => JSON.stringify(row)).join("\n");
const taskOf = async (contents, choices) => dataTask(await read(contents), undefined, choices);
const asked = ({ dataset }, index = 0) => (({ prompt, answer }) => [prompt, answer])(dataset.row(index));
const numbered = (count, make) => Array.from({ length: count }, (_, n) => make(n));

async function configOf(contents, choices) {
  const file = await read(contents);
  const { settings } = dataTask(file, undefined, choices);
  return presetConfig(OWN_PRESET, settings, withDataFiles(BUILT_IN_REGISTRY, [file]));
}

describe("the same rows, however they were saved", () => {
  const ROWS = [
    { question: 'Café: "1, 2"?', answer: 3 },
    { question: "Two\nlines", answer: 40 },
  ];
  const CSV = 'question,answer\n"Café: ""1, 2""?",3\n"Two\nlines",40';
  const byColumn = (pack) => ({ question: pack(ROWS.map((row) => row.question)), answer: pack([3, 40]) });
  it.each(
    Object.entries({
      CSV,
      "CSV from Excel": `\uFEFFsep=;\r\nMy sums;\r\n;\r\nQuestion ;Answer\r\n"Café: ""1, 2""?";3\r\n;\r\n"Two\r\nlines";40\r\n`,
      "CSV with pandas' index": ',answer,question\n0,3,"Café: ""1, 2""?"\n1,40,"Two\nlines"\n',
      gzip: gzipSync(strToU8(CSV)),
      JSON: JSON.stringify(ROWS, null, 2),
      "JSON under a name": JSON.stringify({ version: 1, data: ROWS }),
      "JSON by column": JSON.stringify(byColumn((cells) => cells)),
      "JSON as pandas saves it": JSON.stringify(byColumn((cells) => ({ ...cells }))),
      "JSON by row number": JSON.stringify({ ...ROWS }),
      "JSON under a schema": JSON.stringify({ schema: { fields: [{ name: "question" }] }, data: ROWS }),
      Parquet: parquetWriteBuffer({
        columnData: [
          { name: "answer", data: [3n, 40n], type: "INT64" },
          { name: "question", data: ROWS.map((row) => row.question), type: "STRING" },
        ],
      }),
    }),
  )("%s", async (_, contents) => {
    const task = await taskOf(contents);
    expect([asked(task, 0), asked(task, 1)]).toEqual(ROWS.map((row) => [row.question, String(row.answer)]));
    expect(task.settings["data.digest"]).toBe((await read(lines(ROWS))).digest);
    expect(Object.values(task.dataset.row(1).columns)).toContain(40);
  });

  it("and no others have their hash", async () => {
    const edited = [CSV, CSV.replace("40", "41"), CSV.replace("Two", "two"), CSV.replace("answer", "label")];
    expect(new Set(await Promise.all(edited.map(async (text) => (await read(text)).digest))).size).toBe(4);
  });
});

const CHAT = [{ role: "user", content: "It's 2+2?" }];

it.each([
  ["verl's", lines([{ prompt: CHAT, reward_model: { ground_truth: "4" } }]), [CHAT, "4"]],
  [
    "verl's, through pandas",
    `prompt,reward_model\n"[{'content': ""It's 2+2?"", 'role': 'user'}]","{'ground_truth': '4', 'style': None}"`,
    [CHAT, "4"],
  ],
  ["a conversation's", lines([{ messages: [...CHAT, { role: "assistant", content: "4" }] }]), [CHAT, "4"]],
  ["TRL's", lines([{ prompt: CHAT, completion: [{ role: "assistant", content: "4" }] }]), [CHAT, "4"]],
  ["Alpaca's", lines([{ instruction: "Add.", input: "2 2", output: "4" }]), ["Add.\n2 2", "4"]],
  ["a spreadsheet's", "Nr.\tWord\tKind\n1\tcat\tanimal", ["cat", "animal"]],
  ["one with decimal commas", "prompt;answer\na;1,25\nb;1,125", ["a", "1.25"]],
  ["one with thousands", 'prompt,answer\na,"1,125"\nb,3', ["a", "1125"]],
  ["one with points between thousands", "prompt;answer\na;1.125\nb;1.250,5", ["a", "1125"]],
])("finds the prompt and the answer in %s rows", async (_, text, expected) => {
  expect(asked(await taskOf(text))).toEqual(expected);
});

it("takes the columns that the user names, and a file of prompts alone where functions pay", async () => {
  const given = { "data.prompt": "fr+hint", "data.answer": "EN" };
  expect(asked(await taskOf("fr,en,hint\nchat,cat,pet", { given }))).toEqual(["chat\npet", "cat"]);
  const alone = await taskOf("prompt\nWell, write\n", { rewarded: true });
  expect([asked(alone), alone.settings["data.grader"]]).toEqual([["Well, write", undefined], "none"]);
});

it("keeps worked solutions, each ending in its answer", async () => {
  const solutionOf = async (row) => (await taskOf(lines([row]))).dataset.row(0).solution;
  expect(await solutionOf({ question: "?", answer: "1 + 1 = 2\n#### 2" })).toBe("1 + 1 = 2\n#### 2");
  expect(await solutionOf({ problem: "?", solution: "$\\boxed{2}$ it is" })).toBe("$\\boxed{2}$ it is");
  expect(await solutionOf({ problem: "?", solution: "Add.", answer: 2 })).toBe("Add.\nAnswer: 2");
  expect(await solutionOf({ problem: "?", solution: "\\boxed{2}" })).toBeUndefined();
});

it.each([
  ["number", ["1", "-2.5", "$1,200", "x"]],
  ["choice", ["Yes", "no", "yes", "No"]],
  ["exact", ["Paris", "Rome", "Oslo", "Rome"]],
  ["pattern", ["/a+/", "^b$"]],
])("chooses the %s grader from the answers", async (grader, answers) => {
  const { settings, remarks } = await taskOf(
    lines(answers.map((answer, n) => ({ prompt: `p${n}`, answer }))),
  );
  expect(settings["data.grader"]).toBe(grader);
  expect(remarks.join(" ")).toContain(`The grader is ${grader}`);
});

it("says how it reads a number whose mark could be either", async () => {
  const said = async (text) => (await taskOf(text)).remarks.join(" ");
  expect(await said("prompt;answer\na;3\nb;1.250")).toContain('It reads "1.250" in row 3 of f as 1.25.');
  expect(await said("prompt;answer\na;3.5\nb;1.250")).not.toContain("It reads");
});

it("holds out a share by content, which neither order, copies nor new rows move", async () => {
  async function split(rows) {
    const { dataset } = await taskOf(lines(rows));
    return Object.values(dataset.splits).map((part) => new Set(part.map((at) => dataset.row(at).prompt)));
  }
  const rows = numbered(1000, (n) => ({ prompt: `Sum ${n}`, answer: n }));
  const [train, heldOut] = await split(rows);
  expect(Math.abs(heldOut.size - 200)).toBeLessThan(40);
  expect(train.size + heldOut.size).toBe(1000);
  expect(await split([...rows, ...rows].reverse())).toEqual([train, heldOut]);
  expect([...(await split(rows.slice(0, 300)))[1]].filter((prompt) => !heldOut.has(prompt))).toEqual([]);
  expect((await split(rows.slice(0, 4))).map(({ size }) => size)).toEqual([2, 2]);
});

it("holds out a test file in its place, and says which prompts are in both", async () => {
  const [data, test] = await Promise.all([
    read("prompt,answer\na,1\nb,2"),
    read("Answer,Prompt\n2,B\n3,c", "t"),
  ]);
  const { dataset, remarks } = dataTask(data, test);
  expect(dataset.splits).toEqual({ train: [0, 1], heldOut: [2, 3] });
  expect(dataset.row(3)).toMatchObject({ place: "row 3 of t", prompt: "c", answer: "3" });
  expect(remarks.at(-1)).toContain("have 1 of those prompts too");
});

it("shows the model only training rows as examples, and puts no row in the settings", async () => {
  const config = await configOf(
    lines(numbered(40, (n) => ({ word: `word${n}`, kind: n % 2 ? "odd" : "even" }))),
  );
  const env = environmentOf(config);
  const trained = env.problems("train").map(env.describe);
  expect(briefingOf(config).instruction).toBe("Reply with one of: even, odd.");
  const { examples } = env.briefing;
  expect(examples.filter(({ problem }) => !trained.includes(problem))).toEqual([]);
  expect(new Set(examples.slice(0, 2).map(({ answer }) => answer))).toEqual(new Set(["odd", "even"]));
  expect(JSON.stringify(config)).not.toMatch(/word\d|odd/);
  expect([env.act({ row: 1 }, "Odd.").reward, env.act({ row: 2 }, "Odd.").reward]).toEqual([1, 0]);
});

it("shows worked solutions as the examples of a sum, and never a bare number", async () => {
  const examplesOf = async (answer) =>
    environmentOf(await configOf(lines(numbered(20, (n) => ({ prompt: `Sum ${n}`, answer }))))).briefing
      .examples;
  expect((await examplesOf("1 + 1 = 2\n#### 2"))[0].answer).toBe("1 + 1 = 2 #### 2");
  expect(await examplesOf(2)).toEqual([]);
});

it.each([
  ["", "f: It is empty."],
  ["prompt,answer\n", "f: It has no rows."],
  ["[]", "f: It has no rows."],
  ["a,b\n1,2", 'f has no column that is known to hold the prompt. Its columns are "a", "b".'],
  ['{"prompt":"a"}', "no column that is known to hold the answer"],
  ["prompt,answer\na,1\nb, ", 'Row 3 of f has no answer in the column "answer".'],
  ['{"prompt":"a","answer":0}\n\n{"prompt":"b","answer":NaN}', "Line 3 of f has no answer"],
  ['{"prompt":"a"}\n{"prompt":"b","answer":1}', "Line 1 of f has no answer"],
  ['{"prompt":"a","answer":0}\n{"answer":1}', "Line 2 of f has no prompt"],
  ['{"prompt":"a","answer":0}\n{"prompt":"b","ans', "Line 2 is not one whole JSON object."],
  ['[{"prompt":"a","answer":0},{"prompt":"b","ans', "cut short or damaged near row 1"],
  ['[{"prompt":"a","answer":0},"b"]', "Row 2 is not a JSON object."],
  ['prompt,answer\na,1\n"b,2\nc,3\n', "near row 3. Look for an open quote"],
  ["prompt,answer\na, b,1", "Line 2 has 3 cells"],
  ["prompt,answer,Answer\na,1,2", 'Two columns are named "Answer"'],
  ["prompt,answer\na,/(/", 'Row 2 of f has the answer "/(/", which is no regular expression.'],
  [lines([{ prompt: "a", answer: { value: 1 } }]), "has an answer that is not text"],
  [lines([{ prompt: [{ role: "tool", content: "a" }], answer: 1 }]), 'has a message from "tool"'],
  [Buffer.from("prompt,answer\ncafé,1", "latin1"), "nor text in UTF-8"],
  [Buffer.from("prompt,answer\na,1", "utf16le"), "nor text in UTF-8"],
  ["PAR1 and no more", "Parquet file that is damaged"],
])("refuses %j, and names the row or the cause", async (contents, message) => {
  await expect(taskOf(contents)).rejects.toMatchObject({
    name: "InputError",
    message: expect.stringContaining(message),
  });
});

it.each([
  ["word,kind\ncat,animal", true],
  [lines([{ prompt: CHAT, reward_model: { ground_truth: "4" } }]), true],
  [lines([{ input: "a", output: "b", score: 1 }]), false],
  ["question,answer,reward\na,b,1", false],
  ["step,loss\n1,0.5", false],
])("tells whether %j is data, and not a log", async (text, isData) => {
  expect(await looksLikeData(new Blob([text]), "dropped.csv")).toBe(isData);
});
