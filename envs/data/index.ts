/** The user's own file of prompts and answers, as a task of one turn. Settings name the file, and never hold it. */
import { pick } from "../chance";
import type { EnvironmentDefinition, Task } from "../contract";
import { withoutPhrases } from "../phrases/none";
import type { EnvironmentName } from "../registry";
import { choice, number, text } from "../settingBuilders";
import type { ValuesOf } from "../settings";
import { examplesFor, instructionFor } from "./briefing";
import { datasetFrom, type Dataset } from "./dataset";
import { GRADERS, isRight } from "./graders";
import { promptText, type DataFile, type Row } from "./rows";

export const DATASET = "dataset" as EnvironmentName;

const SETTINGS = {
  "data.file": text("", 1000, { label: "Data file", help: "The file of prompts, as --data names it." }),
  "data.digest": text("", 100, {
    label: "Hash of the data",
    help: "The number of the file's rows, and a hash of them. A run takes only a file that has the same.",
  }),
  "data.testFile": text("", 1000, {
    label: "Test file",
    help: "The file of held-out prompts, if there is one.",
  }),
  "data.testDigest": text("", 100, { label: "Hash of the test data", help: "The same for the test file." }),
  "data.prompt": text("", 1000, {
    label: "Prompt column",
    help: "It holds text or chat messages. Several columns with + between them are read one after another.",
  }),
  "data.answer": text("", 1000, {
    label: "Answer column",
    help: "A dot leads into a column, as in reward_model.ground_truth.",
  }),
  "data.solution": text("", 1000, { label: "Solution column", help: "Worked replies, for a warm start." }),
  "data.grader": choice(GRADERS, {
    label: "Grader",
    help: "A reply is right if it ends in the answer's number, is the answer's text, names that choice and no other, or matches the answer as a regular expression. With none, only reward functions pay.",
    live: false,
  }),
  "data.choices": text("", 10_000, {
    label: "Choices",
    help: "What the choice grader tells apart, with || between them. If it is empty, they are the file's answers.",
  }),
  "data.heldOut": number(0.2, [0, 0.9], {
    label: "Share held out",
    help: "Without a test file, about this share of the prompts is never trained on. A hash of each prompt decides.",
    live: false,
  }),
};

export type DataSettings = ValuesOf<typeof SETTINGS>;

/** Records of steps keep their states, so a state holds nothing of its row. */
export interface DataState {
  readonly row: number;
}

/** The files that these settings name and that are not at hand. */
export function missingFiles(
  values: DataSettings,
  files: readonly DataFile[],
): Pick<DataFile, "file" | "digest">[] {
  const named = [
    { file: values["data.file"], digest: values["data.digest"] },
    { file: values["data.testFile"], digest: values["data.testDigest"] },
  ];
  return named.filter(({ file, digest }) => file && !files.some((each) => each.digest === digest));
}

/** Throws an error that names a missing file, or a row that cannot be used. */
export function datasetIn(values: DataSettings, files: readonly DataFile[]): Dataset {
  const [missing] = missingFiles(values, files);
  if (missing)
    throw new Error(
      `This run trains on ${missing.file}, which links and run files only name. Open that file under “Your own task”, or give it to --data.`,
    );
  const [data, test] = [values["data.digest"], values["data.testDigest"]].map((wanted) =>
    files.find(({ digest }) => digest === wanted),
  );
  return datasetFrom(data!, test, {
    prompt: values["data.prompt"],
    answer: values["data.answer"],
    solution: values["data.solution"],
    grader: values["data.grader"],
    choices: values["data.choices"],
    heldOut: values["data.heldOut"],
  });
}

/** It can be made without its files, so that a stored run opens anywhere. */
function taskOf(values: DataSettings, files: readonly DataFile[]): Task<DataState> {
  const grader = values["data.grader"];
  const read = missingFiles(values, files).length === 0 ? datasetIn(values, files) : undefined;
  const dataset = (): Dataset => read ?? datasetIn(values, files);
  const rowAt = ({ row }: DataState): Row => dataset().row(row);
  const states = (rows: readonly number[]): DataState[] => rows.map((row) => ({ row }));
  return {
    horizon: { turns: 1, actionsPerTurn: 1, actions: 1 },
    start: (split, random) => ({ row: pick(dataset().splits[split], random) }),
    problems: (split) => states(dataset().splits[split]),
    act(state, reply) {
      const right = isRight(grader, reply, rowAt(state).answer!, dataset().choices);
      return { state, reward: Number(right), status: right ? "solved" : "failed" };
    },
    describe: (state) => (read ? promptText(rowAt(state).prompt) : `A row of ${values["data.file"]}`),
    locate: (state) => rowAt(state).place,
    row: rowAt,
    ungraded: grader === "none",
    ...(grader === "choice" && { choices: () => dataset().choices }),
    briefing: {
      instruction: read && instructionFor(read, grader),
      examples: read && examplesFor(read, grader),
      messages(state) {
        const { prompt } = rowAt(state);
        return typeof prompt === "string" ? undefined : prompt;
      },
      longest: () => states(dataset().longest),
      ...(values["data.solution"] && { teach: (state: DataState) => rowAt(state).solution }),
    },
  };
}

export function datasetEnvironment(files: readonly DataFile[]): EnvironmentDefinition<typeof SETTINGS> {
  return {
    version: 1,
    title: "Your own data",
    noun: "prompt",
    summary: "Answer a prompt from a file of your own.",
    settings: SETTINGS,
    unlisted: true,
    warmStartSteps: 0,
    create(values) {
      if (!values["data.file"]) throw new Error(`env=${DATASET} needs a file; name it with --data.`);
      if (!values["data.answer"] && values["data.grader"] !== "none")
        throw new Error(`The ${values["data.grader"]} grader needs a column of answers.`);
      return withoutPhrases(taskOf(values, files));
    },
  };
}
