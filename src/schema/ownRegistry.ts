/** Adds the user's environments to the tables that list ours. Loaded only where there are any. */
import { conformanceFaults, liveSettingFaults } from "../../envs/conformance";
import type { EnvironmentDefinition } from "../../envs/contract";
import { completeDefinition } from "../../envs/own/definition";
import { thrown, type Author } from "../../envs/own/guard";
import { ENVIRONMENTS, type EnvironmentName } from "../../envs/registry";
import { stream } from "../rl/random";
import { defaultsOf, definitionOf } from "./environment";
import { InputError, quote } from "./errors";
import { OWN_ENVIRONMENTS, type EnvironmentSource, type OwnEnvironment } from "./own";
import { SECTIONS, SETTINGS, type Path, type Section } from "./settings";

const definitions = ENVIRONMENTS as Record<string, unknown>;
const sections = SECTIONS as Section[];

function forget(name: EnvironmentName): void {
  for (const path of Object.keys(definitionOf({ env: name }).settings))
    Reflect.deleteProperty(SETTINGS, path);
  const section = sections.findIndex(({ env }) => env === name);
  if (section >= 0) sections.splice(section, 1);
  delete definitions[name];
  OWN_ENVIRONMENTS.delete(name);
}

function refuseClashes(name: EnvironmentName, { settings }: EnvironmentDefinition, file: string): void {
  const earlier = OWN_ENVIRONMENTS.has(name) ? definitionOf({ env: name }).settings : undefined;
  if (!earlier && Object.hasOwn(definitions, name))
    throw new InputError(
      `In ${file}, the name ${quote(name)} is a built-in environment's; give it another name.`,
    );
  const taken = Object.keys(settings).find((path) => path in SETTINGS && !earlier?.[path]);
  if (taken) throw new InputError(`In ${file}, the setting ${quote(taken)} exists already; rename it.`);
}

/** Lists a definition under its name, in place of an earlier one of the user's that had this name. */
export function addEnvironment(
  given: object,
  own: OwnEnvironment,
  locate: Author["locate"],
): EnvironmentName {
  const definition = completeDefinition(given, { file: own.file, locate });
  const name = definition.name as EnvironmentName;
  refuseClashes(name, definition, own.file);
  if (OWN_ENVIRONMENTS.has(name)) forget(name);
  OWN_ENVIRONMENTS.set(name, own);
  definitions[name] = definition;
  Object.assign(SETTINGS, definition.settings);
  Object.assign(SETTINGS.env, { choices: Object.keys(definitions) });
  const paths = Object.keys(definition.settings) as Path[];
  if (paths.length > 0) sections.splice(1, 0, { title: definition.title, paths, env: name });
  return name;
}

/** `My Env.js` gives `my-env`. */
function nameOf(file: string): string {
  const stem = file.replace(/^.*[\\/]|\.\w+$/g, "");
  return (stem.toLowerCase().match(/[a-z0-9]+/g) ?? []).join("-");
}

export async function addModule(source: EnvironmentSource): Promise<EnvironmentName> {
  const { file, code, digest, places } = source;
  const locate = (stack: string): string | undefined =>
    [...stack.matchAll(new RegExp(`${digest}:(\\d+)`, "g"))]
      .map(([, line]) => places[Number(line)])
      .find(Boolean);
  // Without a name of its own, the module's whole text would stand in every line of a stack.
  const address = `data:text/javascript,${encodeURIComponent(`${code}\n//# sourceURL=environment-${digest}`)}`;
  const exported: Record<string, unknown> = await import(/* @vite-ignore */ address).catch(
    (error: unknown) => {
      throw new InputError(`While it was loading, ${file} threw ${thrown(error, { locate })}.`, {
        cause: error,
      });
    },
  );
  const found = Object.values(exported).filter((value) => typeof Object(value).create === "function");
  const definition = exported.default ?? (found.length === 1 ? found[0] : undefined);
  if (typeof definition !== "object" || definition === null)
    throw new InputError(
      `${file} must export its environment, as in: export default { name, create() { … } }.`,
    );
  return addEnvironment({ name: nameOf(file), ...definition }, source, locate);
}

/** Runs the conformance checks on one of the user's environments, and throws all that it must fix. */
export function checkEnvironment(env: EnvironmentName): void {
  const definition = definitionOf({ env });
  const defaults = defaultsOf(definition.settings);
  const faults = [
    ...conformanceFaults(definition.create(defaults), (seed) => stream(seed, "conformance")),
    ...liveSettingFaults(definition, defaults),
  ];
  if (faults.length === 0) return;
  const list = faults
    .map((fault, index) => (faults.length > 1 ? `(${index + 1}) ${fault}` : fault))
    .join(" ");
  throw new InputError(`${OWN_ENVIRONMENTS.get(env)?.file} does not pass the conformance checks. ${list}`);
}
