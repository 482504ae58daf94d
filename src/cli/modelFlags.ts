/** What `--model` and `--adapter` mean as settings. */
import { languageModel } from "../agents/language/kind";
import { configure, type Config } from "../config";
import { policyOf } from "../config/environment";
import { InputError } from "../config/errors";

export interface ModelFlags {
  readonly model?: string;
  readonly adapter?: string;
}

/** Either flag also chooses the language model as the policy. */
export function modelSettings({ model, adapter }: ModelFlags): Record<string, string> {
  if (model?.trim() === "") throw new InputError("--model must name a model or a folder; it is empty.");
  if (adapter?.trim() === "") throw new InputError("--adapter must name a folder; it is empty.");
  const named = { ...(model && { "lm.model": model }), ...(adapter && { "lm.adapter": adapter }) };
  return (model ?? adapter) ? { policy: languageModel.name, ...named } : {};
}

/** On a resumed run, the flags say where its files lie now. Their hash tells later whether they are the same. */
export function withMovedModel(config: Config, flags: ModelFlags): Config {
  const settings = modelSettings(flags);
  if (!settings.policy) return config;
  if (!policyOf(config).pretrained)
    throw new InputError(
      "--model and --adapter cannot change a resumed run, whose policy is no language model.",
    );
  if (flags.adapter && !config["lm.adapter"])
    throw new InputError("--adapter cannot change the start of a resumed run, which began without one.");
  return configure(config, settings);
}
