import { range } from "../../../envs/chance";
import type { Task } from "../../../envs/contract";
import type { Agent } from "../../agents/contract";
import { stream } from "../../rl/random";

/** The problems that a policy is measured on. They are the same in every run, and drawn when first wanted. */
export class HeldOut {
  private probes?: Promise<unknown[]>;
  private validation?: Promise<unknown[]>;

  constructor(
    private readonly task: Task,
    private readonly agent: Agent,
    private readonly validationSize: number,
    private readonly probeSize: number,
  ) {}

  /** Up to `probeSize` that all look different. */
  get probeProblems(): Promise<readonly unknown[]> {
    return (this.probes ??= this.drawProbes());
  }

  /** Where the task lists its problems, these are evenly spaced among them, and none comes twice. */
  get validationProblems(): Promise<readonly unknown[]> {
    return (this.validation ??= this.drawValidation());
  }

  private async drawProbes(): Promise<unknown[]> {
    const random = stream(0, "probe-problems");
    const distinct = new Map<string, unknown>();
    for (let tries = 0; tries < 20 * this.probeSize && distinct.size < this.probeSize; tries++) {
      const state = await this.task.start("heldOut", random);
      distinct.set(this.agent.appearance(this.task, state), state);
    }
    return [...distinct.values()];
  }

  private async drawValidation(): Promise<unknown[]> {
    const all = this.task.problems?.("heldOut");
    if (all) {
      const size = Math.min(this.validationSize, all.length);
      return range(size).map((i) => all[Math.floor((i * all.length) / size)]);
    }
    const random = stream(0, "validation-problems");
    const drawn: unknown[] = [];
    while (drawn.length < this.validationSize) drawn.push(await this.task.start("heldOut", random));
    return drawn;
  }
}
