/** Loads what only a flag or an option can bring into a run: the user's code, and their server. */
import { readFile } from "node:fs/promises";
import type { Overrides } from "../config";
import { InputError, quote } from "../config/errors";
import { loadPlugin } from "../config/plugins/module";
import { withPlugin } from "../config/plugins/register";
import { BUILT_IN_REGISTRY, type Plugin, type Registry } from "../config/registry";
import { BUILT_IN_REWARD, splitRewardFlag } from "../config/rewards";
import type { RewardFunction } from "../methods/contract";
import { bundle, bundleForNode } from "./bundle";
import { loadOpenEnv, OPENENV_SETTINGS } from "./openEnv";
import { contentHash } from "./outputs";
import { loadJavaScript } from "./rewards/javaScript";
import { loadPython } from "./rewards/python";
import { onFile } from "./write";

export interface ModuleFlags {
  readonly env?: readonly string[];
  readonly plugin?: readonly string[];
  readonly reward?: readonly string[];
  readonly openenv?: string;
}

/** One that holds a process or a connection. */
type OpenPlugin = Plugin & { close?(): void };

export const isPython = (file: string): boolean => /\.py$/i.test(file);

export function rewardEntries(functions: readonly RewardFunction[], file: string): Plugin["entries"] {
  return functions.map((given) => {
    const definition = { ...given, summary: `Your own, from ${file}.` };
    return { kind: "rewardTerm", name: given.name, definition };
  });
}

/** Tells one version of the functions of `FILE[:NAME]` from another, without running them. */
export async function rewardDigest(flag: string): Promise<string> {
  const { file, name } = splitRewardFlag(flag);
  const code = isPython(file)
    ? contentHash(await onFile("read", file, () => readFile(file)))
    : (await bundleForNode(file, "--reward")).digest;
  return contentHash([code, name]);
}

async function loadRewards(flag: string): Promise<OpenPlugin> {
  const { file, name } = splitRewardFlag(flag);
  const digest = await rewardDigest(flag);
  const { functions, form, close } = await (isPython(file) ? loadPython : loadJavaScript)(file, name);
  const chosen = functions.filter((each) => name === undefined || each.name === name);
  if (chosen.length > 0) return { file: flag, digest, entries: rewardEntries(chosen, file), close };
  close?.();
  const others = functions.map((each) => each.name).join(", ");
  throw new InputError(
    `${file} has no reward function${name ? ` ${quote(name)}` : ""}. ${others ? `It has ${others}.` : `Write one as: ${form}`}`,
  );
}

/** A module that the page can run is built as the page builds it, so that a run of it is the same run in both. */
async function loadModule(file: string, flag: string, forPage: boolean): Promise<Plugin> {
  const portable = bundle(file, flag);
  const source = await (forPage ? portable : portable.catch(() => bundleForNode(file, flag)));
  const loaded = await loadPlugin(source, { check: true });
  if (flag === "--env" && !loaded.entries.some(({ kind }) => kind === "environment"))
    throw new InputError(`${file} exports no environment. Load its methods with --plugin.`);
  return loaded;
}

/** `registry` with what all these flags name, checked. `--env` is `--plugin` for a module with an environment. */
export async function loadModules(
  { env = [], plugin = [], reward = [], openenv }: ModuleFlags,
  { registry = BUILT_IN_REGISTRY, forPage = false } = {},
): Promise<Registry> {
  for (const file of [...env, ...plugin])
    registry = withPlugin(
      registry,
      await loadModule(file, env.includes(file) ? "--env" : "--plugin", forPage),
    );
  for (const flag of new Set(reward))
    if (flag !== BUILT_IN_REWARD) registry = withPlugin(registry, await loadRewards(flag));
  return openenv === undefined ? registry : withPlugin(registry, await loadOpenEnv(openenv));
}

/** The settings that choose the environment of `--env` or `--openenv`, once it is loaded. */
export function environmentSettings({ env, openenv }: ModuleFlags, { plugins }: Registry): Overrides {
  if (openenv !== undefined) return OPENENV_SETTINGS;
  const entries = plugins.find(({ file }) => file === env?.[0])?.entries;
  return entries ? { env: entries.find(({ kind }) => kind === "environment")!.name } : {};
}

/** A command may leave this to its end, since neither a process nor a session keeps it alive. */
export function closeModules({ plugins }: Registry): void {
  for (const plugin of plugins as readonly OpenPlugin[]) plugin.close?.();
}
