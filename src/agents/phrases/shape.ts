import type { Environment } from "../../../envs/contract";
import type { PolicyShape } from "../../model/policy";

/** What a network must know of an environment's fields and grammar. */
export function shapeOf({ fields, grammar }: Environment): PolicyShape {
  return {
    fields: fields.map((field) => field.size),
    next: grammar.map((place, t) => place.tokens.map((token) => token.next ?? t + 1)),
  };
}
