/** Reward functions in JavaScript, which are given one completion at a time. */
import { createContext, Script } from "node:vm";
import { guarded, shown, type Author } from "../../../envs/own/guard";
import { LateError, secondsToWait } from "../../../envs/own/waiting";
import { quote } from "../../config/errors";
import { nameOf, runModule } from "../../config/plugins/module";
import type { RewardFunction, RewardInput } from "../../methods/contract";
import { bundleForNode } from "../bundle";
import { faultAt, notANumber, type RewardFile } from "./file";

type Sample = { prompt: string; completion: string };
type Given = (sample: Sample) => unknown;

const CALL = new Script("call()");
let context: object | undefined;

/** No timer can end an endless loop, but Node ends a script that is over its time, with all that it has called. */
function interruptibly(call: () => unknown): unknown {
  context = Object.assign(context ?? createContext(), { call });
  try {
    return CALL.runInContext(context, { timeout: Math.min(Math.ceil(1000 * secondsToWait()), 2 ** 31) });
  } catch (error) {
    throw Object(error).code === "ERR_SCRIPT_EXECUTION_TIMEOUT" ? new LateError() : error;
  }
}

function sampleOf({ prompt, completion, columns }: RewardInput): Sample {
  const text = typeof prompt === "string" ? prompt : prompt.at(-1)!.content;
  return { ...structuredClone(columns), prompt: text, completion };
}

function valueFault(value: unknown): string | false {
  const suits = value === null || typeof value === "boolean" || Number.isFinite(value);
  return !suits && notANumber(shown(value), "null");
}

/** The calls of a batch wait side by side. */
export function rewardFunction(name: string, given: Given, author: Author): RewardFunction {
  const call = (input: RewardInput): unknown => interruptibly(() => given(sampleOf(input)));
  const safe = guarded(`the reward ${quote(name)}`, author, call, valueFault, true);
  async function pay(inputs: readonly RewardInput[]): Promise<(number | null)[]> {
    const pending: unknown[] = [];
    for (const input of inputs) {
      try {
        pending.push(safe(input));
      } catch (error) {
        // The rest might each hang for as long again.
        pending.push(Promise.reject(error));
        break;
      }
    }
    return (await Promise.allSettled(pending)).map((settled, i) => {
      if (settled.status === "rejected") throw faultAt(inputs[i], settled.reason.message);
      return settled.value === null ? null : Number(settled.value);
    });
  }
  return { name, pay };
}

/** The export `wanted`, or else the default export under the file's name, or else every function that is exported. */
export async function loadJavaScript(file: string, wanted?: string): Promise<RewardFile> {
  const { exported, author } = await runModule(await bundleForNode(file, "--reward"));
  const { default: usual, ...named } = exported;
  // A CommonJS module's exports are the members of its default.
  const all = { ...(typeof usual === "object" && usual), ...named };
  const chosen = typeof usual === "function" && !wanted ? { [nameOf(file) || "reward"]: usual } : all;
  const functions = Object.entries(chosen).flatMap(([name, given]) =>
    typeof given === "function" ? rewardFunction(name, given as Given, author) : [],
  );
  return { functions, form: "export function NAME({ completion }) { … }" };
}
