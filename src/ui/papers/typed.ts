// What a reader has changed in each claim. It is kept through Close and a reload, until they undo it.
import * as z from "zod/mini";
import type { Claim } from "../../analysis/claims/claim";
import {
  changesInQuery,
  pairsOf,
  variantOf,
  type Changes,
  type Variant,
} from "../../analysis/papers/changes";
import { inScreenWords } from "../../schema/config/screenWords";
import { InputError } from "../../schema/errors";
import { LINKED_CLAIM, LINKED_QUERY } from "./link";
import { preference } from "../kit/preferences";

type Typed = Readonly<Record<string, Changes | undefined>>;

const TEXT = z.optional(z.string());
const TYPED = z.record(
  z.string(),
  z.object({ set: z.optional(z.array(z.string())), seed: TEXT, seeds: TEXT, steps: TEXT }),
);

export const NO_CHANGES: Changes = {};

export const useTypedChanges = preference<Typed>("claim-changes", {}, { schema: TYPED });

export function keepChanges(id: string, changes: Changes): void {
  useTypedChanges.setState({ [id]: changes });
}

const linked = changesInQuery(LINKED_QUERY);
if (LINKED_CLAIM !== undefined && pairsOf(linked).length > 0) keepChanges(LINKED_CLAIM, linked);

/** The claim as changed, or why it cannot run. */
export interface Checked {
  readonly variant?: Variant;
  readonly refusal?: string;
}

export function checkedVariant(claim: Claim, typed: Changes): Checked {
  try {
    return { variant: variantOf(claim, typed) };
  } catch (error) {
    if (error instanceof InputError) return { refusal: inScreenWords(error.message) };
    throw error;
  }
}
