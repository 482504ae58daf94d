import type { Task } from "../../../envs/contract";
import type { Agent } from "../../agents/contract";
import { stream } from "../../rl/random";

/** The problems that a policy is measured on. They are the same in every run, and drawn when first wanted. */
export class HeldOut {
  private probes?: unknown[];
  private validation?: unknown[];

  constructor(
    private readonly task: Task,
    private readonly agent: Agent,
    private readonly validationSize: number,
    private readonly probeSize: number,
  ) {}

  /** Up to `probeSize` that all look different. */
  get probeProblems(): readonly unknown[] {
    if (!this.probes) {
      const random = stream(0, "probe-problems");
      const distinct = new Map<string, unknown>();
      for (let tries = 0; tries < 20 * this.probeSize && distinct.size < this.probeSize; tries++) {
        const state = this.task.start("heldOut", random);
        distinct.set(this.agent.appearance(this.task, state), state);
      }
      this.probes = [...distinct.values()];
    }
    return this.probes;
  }

  get validationProblems(): readonly unknown[] {
    if (!this.validation) {
      const random = stream(0, "validation-problems");
      this.validation = Array.from({ length: this.validationSize }, () => this.task.start("heldOut", random));
    }
    return this.validation;
  }
}
