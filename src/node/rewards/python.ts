/** TRL's reward functions, run in the user's own Python. */
import { spawn, type ChildProcess } from "node:child_process";
import type { Socket } from "node:net";
import { createInterface } from "node:readline";
import { inTime } from "../../../envs/own/waiting";
import { InputError, OwnCodeError, quote } from "../../config/errors";
import { oneAtATime } from "../../messages";
import type { RewardFunction, RewardInput } from "../../methods/contract";
import { BRIDGE } from "./bridge";
import { faultAt, notANumber, type RewardFile } from "./file";

const USUAL_PYTHON = process.platform === "win32" ? "python" : "python3";

/** A fault follows the name of whatever had it. */
type Said<Result> = { result: Result; fault?: undefined } | { result?: undefined; fault: string };

/** One process. It is ended when it hangs, and the next call starts another. */
class Python {
  private running?: { child: ChildProcess; lines: AsyncIterator<string>; ended: Promise<string> };

  constructor(
    private readonly file: string,
    private readonly wanted = "",
  ) {}

  /** Gives the names of the file's reward functions. */
  start(): Promise<Said<string[]>> {
    const program = process.env.COLLAPSE_LAB_PYTHON || USUAL_PYTHON;
    const child = spawn(program, ["-u", "-B", "-c", BRIDGE, this.file, this.wanted], {
      stdio: ["pipe", "pipe", "inherit"],
    });
    const ended = new Promise<string>((resolve) => {
      child.on("exit", (code, signal) => resolve(`ended Python, with ${signal ?? `the exit code ${code}`}`));
      child.on("error", () =>
        resolve(`needs Python, but ${quote(program)} cannot be started; name yours in COLLAPSE_LAB_PYTHON`),
      );
    });
    child.stdin.on("error", () => {});
    this.running = { child, ended, lines: createInterface(child.stdout)[Symbol.asyncIterator]() };
    // While it is idle it must not keep the program from ending, and it ends when its input does.
    for (const handle of [child, child.stdin as Socket, child.stdout as Socket]) handle.unref();
    return this.hear();
  }

  async call<Result>(request: unknown[]): Promise<Said<Result>> {
    const { fault } = this.running ? { fault: undefined } : await this.start();
    if (fault) return { fault };
    this.running!.child.stdin!.write(`${JSON.stringify(request)}\n`);
    return this.hear();
  }

  close(): void {
    this.running?.child.stdin!.end();
    this.running = undefined;
  }

  private async hear<Result>(): Promise<Said<Result>> {
    const { child, lines, ended } = this.running!;
    const death = ended.then((fault) => Promise.reject(new Error(fault)));
    try {
      const line = lines.next().then(({ done, value }) => (done ? death : value));
      return JSON.parse(await inTime(Promise.race([line, death])));
    } catch (error) {
      child.kill("SIGKILL");
      this.running = undefined;
      return { fault: (error as Error).message };
    }
  }
}

/** The keywords with which TRL calls a reward function. A completion is a list of messages where its prompt is. */
function keywordsOf(inputs: readonly RewardInput[]): Record<string, unknown[]> {
  const names = new Set(inputs.flatMap(({ columns }) => Object.keys(columns)));
  const others = [...names].filter((name) => name !== "prompt" && name !== "completion");
  return {
    ...Object.fromEntries(others.map((name) => [name, inputs.map(({ columns }) => columns[name] ?? null)])),
    prompts: inputs.map(({ prompt }) => prompt),
    completions: inputs.map(({ prompt, completion: content }) =>
      typeof prompt === "string" ? content : [{ role: "assistant", content }],
    ),
    completion_ids: inputs.map(({ tokenIds }) => tokenIds),
  };
}

async function pay(
  python: Python,
  name: string,
  subject: string,
  ...[inputs, step]: Parameters<RewardFunction["pay"]>
): ReturnType<RewardFunction["pay"]> {
  // TRL's step counts the updates that are over.
  const call = (some: readonly RewardInput[]): Promise<Said<string | (number | string | null)[]>> =>
    python.call([name, Math.max(step - 1, 0), keywordsOf(some)]);
  const { result, fault } = await call(inputs);
  if (result === undefined) {
    // A batch cannot say which of its rows was at fault, so each is tried alone.
    for (const input of inputs)
      if ((await call([input])).fault === fault) throw faultAt(input, `${subject} ${fault}.`);
    throw new OwnCodeError(`${subject} ${fault}.`);
  }
  if (typeof result === "string" || result.length !== inputs.length)
    throw new OwnCodeError(
      `${subject} must return a list with a number or None for each of the ${inputs.length} completions, but returned ${typeof result === "string" ? result.slice(0, 60) : `a list of ${result.length}`}.`,
    );
  return result.map((value, i) => {
    if (typeof value !== "string") return value;
    throw faultAt(inputs[i], `${subject} ${notANumber(value.slice(0, 60), "None")}.`);
  });
}

/** The function `wanted`, or else every one that takes the completions or their ids, and any other keywords. */
export async function loadPython(file: string, wanted?: string): Promise<RewardFile> {
  const python = new Python(file, wanted);
  const { result: names, fault } = await python.start();
  if (!names) {
    python.close();
    throw new InputError(`While it was loading, ${file} ${fault}.`);
  }
  const inTurn = oneAtATime();
  const functions = names.map((name): RewardFunction => {
    const subject = `the reward ${quote(name)} in ${file}`;
    return { name, pay: (...given) => inTurn(() => pay(python, name, subject, ...given)) };
  });
  return { functions, form: "def NAME(completions, **kwargs)", close: () => python.close() };
}
