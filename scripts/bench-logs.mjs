// Reads large logs of metrics: `node scripts/bench-logs.mjs`. Its flags are those of reading.mjs.
import { benchReading } from "./reading.mjs";

const FEW = [
  "val-env/Sokoban/success",
  "train/Sokoban/episodic_return",
  "collapse_first_turn_sample/mi_seq_estimate",
  "collapse_first_turn_sample/conditional_entropy_est",
];
const SAMPLED = ["mi_estimate", "mi_zscore", "mi_zscore_ema", "marginal_std", "retrieval_accuracy"];
const GRADIENTS = ["task", "entropy", "kl", "regulariser", "signal", "noise", "snr"];
/** 300 keys, of which 56 are read. */
const MANY = [
  ...FEW,
  ...["first_turn", "trajectory"].flatMap((from) => SAMPLED.map((key) => `collapse_${from}_sample/${key}`)),
  ...[1, 2, 3, 4, 5, 6].flatMap((bucket) => GRADIENTS.map((key) => `grad_norm/bucket_${bucket}/${key}`)),
  ...Array.from({ length: 244 }, (_, index) => `timing_s/part_${index}`),
];
const READ = MANY.slice(0, 56);
const PANEL = [1, 2, 3].flatMap((run) => FEW.map((key) => `run ${run} - ${key}`));

const long = (step, column) => 0.5 + 0.4 * Math.sin(step * (column + 1));
const short = (step, column) => long(step, column).toFixed(3);
const pairs = (keys, step) => Object.fromEntries(keys.map((key, column) => [key, long(step, column)]));
const cells = (keys, step, write = short) => keys.map((_, column) => write(step, column));
const printed = (keys, step) =>
  `\x1b[36m(TaskRunner pid=1)\x1b[0m step:${step} - ${keys.map((key, column) => `${key}:${short(step, column)}`).join(" - ")}\n`;
const quoted = (row) => `"${row.join('","')}"\n`;
const CHATTER = "(WorkerDict pid=2) <think>My next step is to push the box.</think>\nProgress: 5%|#  |\r";

/** Each log's first lines, and then its text for a step. */
const LOGS = {
  "console, mostly other text": ["", (step) => CHATTER.repeat(300) + printed(MANY, step)],
  "console, 4 keys a step": ["", (step) => printed(FEW, step)],
  "console, 300 keys a step": ["", (step) => printed(MANY, step)],
  "console, one huge line": [printed(FEW, 0), () => "x".repeat(1e5)],
  "JSON lines, 4 keys a step": ["", (step) => `${JSON.stringify({ step, data: pairs(FEW, step) })}\n`],
  "JSON lines, 300 keys a step": ["", (step) => `${JSON.stringify({ step, data: pairs(MANY, step) })}\n`],
  "W&B panel, 3 runs": [
    quoted(["Step", ...PANEL.flatMap((name) => [name, `${name}__MIN`, `${name}__MAX`])]),
    (step) => quoted([step, ...cells(PANEL, step).flatMap((cell) => [cell, cell, cell])]),
  ],
  "W&B history, 1 key a step": [`_step,${FEW[2]}\n`, (step) => `${step},${short(step, 0)}\n`],
  "W&B history, 4 keys a step": [`_step,${FEW}\n`, (step) => `${step},${cells(FEW, step)}\n`],
  "W&B history, 56 keys, all read": [`_step,${READ}\n`, (step) => `${step},${cells(READ, step)}\n`],
  "sweep, 600 steps a run": [
    `arm,seed,step,${READ}\n`,
    (row) => `arm ${Math.floor(row / 600)},1,${row % 600},${cells(READ, row, long)}\n`,
  ],
};

await benchReading(LOGS, "10 s and 300 MB");
