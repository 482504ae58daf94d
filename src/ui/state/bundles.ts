import { parseOverrides, type Config, type Overrides, type Path } from "../../config";
import type { Arm, Experiment } from "../../formats/experiment";
import { presetConfig } from "../../config/presets";
import { timeline } from "../../config/run";
import { registryOf } from "../../config/registry";
import { algorithmOf } from "../../config/algorithms";

/**
 * `overrides` for an arm's `step`. If they choose another algorithm, whatever the old one brought and the new one
 * does not set goes back to what it was before: leaving DAPO ends DAPO's filter.
 */
export function withoutOldBundle(
  { config, preset }: Experiment,
  { changes }: Arm,
  step: number,
  overrides: Overrides,
): Partial<Config> {
  const given = parseOverrides(overrides, registryOf(config));
  const configs = timeline({ config, changes }).flatMap((stage) => (stage.from <= step ? stage.config : []));
  const current = configs[configs.length - 1];
  if (!given.algorithm || given.algorithm === current.algorithm) return given;
  const [brought, next] = [current.algorithm, given.algorithm].map(
    (name) => algorithmOf(config, name).settings,
  );
  const left = (Object.keys(brought) as Path[]).filter(
    (path) => !(path in next) && current[path] === brought[path],
  );
  const before = (path: Path): Config =>
    configs.findLast((each) => !(path in algorithmOf(each).settings)) ?? presetConfig(preset);
  return { ...Object.fromEntries(left.map((path) => [path, before(path)[path]])), ...given };
}
