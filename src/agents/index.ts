import { languageModel } from "./language/kind";
import { compact, transformer } from "./phrases/kinds";

/** Every kind of policy. The first is the default. */
export const BUILT_IN_POLICIES = [compact, transformer, languageModel] as const;
