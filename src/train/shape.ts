import type { Environment } from "../../envs/contract";
import type { PolicyShape } from "../model/policy";

export function shapeOf({ fields, grammar }: Environment): PolicyShape {
  return {
    fields: fields.map((field) => field.size),
    next: grammar.map((place, t) => place.tokens.map((token) => token.next ?? t + 1)),
  };
}
