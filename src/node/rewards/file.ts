/** What reward functions in JavaScript and in Python have in common. */
import { OwnCodeError } from "../../config/errors";
import type { RewardFunction, RewardInput } from "../../methods/contract";

export interface RewardFile {
  readonly functions: readonly RewardFunction[];
  /** How one is written, for a file that has none. */
  readonly form: string;
  close?(): void;
}

export function faultAt({ place }: RewardInput, fault: string): OwnCodeError {
  return new OwnCodeError(`on ${place}, ${fault}`);
}

/** `nothing` is the language's word for a reward that does not apply. */
export function notANumber(shown: string, nothing: string): string {
  return `must give a finite number, or ${nothing} where it does not apply, but gave ${shown}`;
}
