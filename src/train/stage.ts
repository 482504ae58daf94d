import { BLANK, type Environment, type Observation } from "../../envs/contract";
import { stream } from "../rl/random";
import type { Config } from "../schema/config";
import { environmentOf } from "../schema/environment";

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
