// Reads large files of rollouts: `node scripts/bench-rollouts.mjs`. Its flags are those of reading.mjs.
import { uniformFloat32 } from "pure-rand/distribution/uniformFloat32";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { benchReading } from "./reading.mjs";

const generator = xoroshiro128plus(1);
const random = () => uniformFloat32(generator);

/** As in a language, the n-th commonest of 20,000 words comes about 1/n as often as the first. */
const words = (count) =>
  Array.from({ length: count }, () => `w${Math.floor(20_000 ** random()).toString(36)}`).join(" ");
const TEMPLATE = words(400);

function batch(step, prompts, replies, write) {
  const questions = Array.from({ length: prompts }, () => `Problem ${words(6)}`);
  return Array.from({ length: prompts * replies }, (_, row) => ({
    step,
    prompt: questions[row % prompts],
    completion: `${write()}</think>4`,
    reward: Math.round(random()),
  }));
}

const usual = (step) => batch(step, 64, 8, () => words(400));
const asLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
const lines = (prompts, replies, write) => ["", (step) => asLines(batch(step, prompts, replies, write))];
const COLUMNS = ["step", "prompt", "completion", "reward"];
const asLists = (rows) => Object.fromEntries(COLUMNS.map((name) => [name, rows.map((row) => row[name])]));

await benchReading(
  {
    "64 × 8 replies of 400 words": ["", (step) => asLines(usual(step))],
    "the same, all one template": lines(64, 8, () => `${TEMPLATE} ${words(3)}`),
    "512 × 16 replies of 400 words": lines(512, 16, () => words(400)),
    "16 × 8 replies of 8,000 words": lines(16, 8, () => words(8000)),
    "64 × 8 replies of 5 words": lines(64, 8, () => words(5)),
    "one group of 8 a step, 40 words": lines(1, 8, () => words(40)),
    "2 × 2 replies a step, 60 words": lines(2, 2, () => words(60)),
    "ms-swift, a step a line": ["", (step) => asLines([asLists(usual(step))])],
    "one W&B table": [
      `{"columns":${JSON.stringify(COLUMNS)},"data":[`,
      (step) => `${step > 0 ? "," : ""}${usual(step).map((row) => JSON.stringify(Object.values(row)))}`,
      "]}",
    ],
    CSV: [
      `${COLUMNS}\n`,
      (step) =>
        usual(step)
          .map((row) => `"${Object.values(row).join('","')}"\n`)
          .join(""),
    ],
  },
  "20 s and 500 MB",
);
