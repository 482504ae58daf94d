import { BLANK, type Environment, type Observation } from "../../envs/contract";
import type { Prompt } from "../model/policy";
import { stream } from "../rl/random";
import type { Config } from "../schema/config";
import { environmentOf } from "../schema/environment";
import { contextTurns } from "../schema/transformer";
import type { Turn } from "./episode";

const PROBE_PROMPTS = 32;

/** What holds between two changes of setting: the config, its environment and its held-out problems. */
export class Stage {
  readonly env: Environment;
  private probes?: unknown[];
  private validation?: unknown[];

  constructor(readonly config: Config) {
    this.env = environmentOf(config);
  }

  /** What the policy is shown of a state. */
  observe(state: unknown): Observation {
    return this.config.blind ? this.env.fields.map(() => BLANK) : this.env.observe(state);
  }

  /** All that the policy reads before it replies: the state, and as many of the turns so far as its context holds. */
  prompt(state: unknown, turns: readonly Turn[] = []): Prompt {
    const observation = this.observe(state);
    const remembered = Math.min(turns.length, contextTurns(this.config, this.env) - 1);
    if (remembered === 0) return { observation };
    const earlier = turns.slice(-remembered).map(({ observation, reply, played }) => {
      return { observation, reply, reward: played.reward + played.penalty };
    });
    return { observation, earlier };
  }

  /** Up to 32 held-out problems that all look different, the same in every run. */
  get probeProblems(): readonly unknown[] {
    if (!this.probes) {
      const random = stream(0, "probe-problems");
      const distinct = new Map<string, unknown>();
      for (let tries = 0; tries < 20 * PROBE_PROMPTS && distinct.size < PROBE_PROMPTS; tries++) {
        const state = this.env.start("heldOut", random);
        distinct.set(this.env.observe(state).join(), state);
      }
      this.probes = [...distinct.values()];
    }
    return this.probes;
  }

  /** Held-out problems within reach, the same in every run. */
  get validationProblems(): readonly unknown[] {
    if (!this.validation) {
      const random = stream(0, "validation-problems");
      const length = this.config["metrics.validationSize"];
      this.validation = Array.from({ length }, () => this.env.start("heldOut", random));
    }
    return this.validation;
  }
}
