import { strFromU8, strToU8, unzlibSync, zlibSync } from "fflate";
import * as z from "zod/mini";
import { DEFAULTS, type Config, type Path } from "../config";
import { algorithmOf } from "../config/algorithms";
import { whyIdle } from "../config/idle";
import { definitionOf, policyOf } from "../config/environment";
import { InputError } from "../config/errors";
import type { Experiment } from "./experiment";
import { checkDepth } from "./json";
import { LINK_DICTIONARY } from "./linkDictionary";
import { checkVersion, opening, parseExperiment, parseShape } from "./parseExperiment";
import { BUILT_IN_REGISTRY } from "../config/registry";

const VERSION = 1;
export const MAX_LINK_LENGTH = 100_000;
const MAX_UNPACKED_BYTES = 2 ** 20;
const CHECKSUM_BYTES = 4;

const CONTENT = z.object({ envVersion: z.int(), experiment: z.unknown() });
const dictionary = strToU8(LINK_DICTIONARY);

export interface Linked {
  readonly experiment: Experiment;
  /** Of the environment when the link was made. */
  readonly envVersion: number;
}

/** Only the settings in the dictionary come free, so any other of ours is left out while it is idle at its default. */
function withoutIdle(config: Config): Partial<Config> {
  const brought = { ...policyOf(config).brings, ...algorithmOf(config).settings };
  const isImplied = (path: Path): boolean =>
    config[path] === DEFAULTS[path] &&
    !(path in brought) &&
    !LINK_DICTIONARY.includes(`"${path}"`) &&
    whyIdle(config, path) !== undefined;
  return Object.fromEntries(Object.entries(config).filter(([path]) => !isImplied(path as Path)));
}

/** `#lab=1.…`: the experiment as JSON, compressed with zlib and written in base64url. */
export function writeFragment(experiment: Experiment): string {
  const { config } = experiment;
  const content = {
    envVersion: definitionOf(config).version,
    experiment: { ...experiment, config: withoutIdle(config) },
  };
  const packed = zlibSync(strToU8(JSON.stringify(content)), { level: 9, dictionary });
  return `#lab=${VERSION}.${z.util.uint8ArrayToBase64url(packed)}`;
}

export function hasExperiment(address: string): boolean {
  return /(#|%23)lab(=|%3D)/i.test(address);
}

function unpack(payload: string): unknown {
  try {
    const packed = z.util.base64urlToUint8Array(payload);
    const bytes = unzlibSync(packed, { dictionary, out: new Uint8Array(MAX_UNPACKED_BYTES) });
    // fflate writes zlib's checksum and never reads it.
    const [given, right] = [packed, zlibSync(bytes, { level: 0 })].map((all) =>
      all.slice(-CHECKSUM_BYTES).join(),
    );
    if (given === right) return JSON.parse(strFromU8(bytes));
  } catch {
    // Whichever stage fails, the user can do only one thing about it.
  }
  throw new InputError("It is cut short or damaged; copy the whole link again.");
}

/** Reads a link, or its fragment. It may be wrapped over lines, or stand in brackets or before a full stop. */
export function readLink(address: string, registry = BUILT_IN_REGISTRY): Linked {
  return opening("This link", () => {
    if (address.length > MAX_LINK_LENGTH) {
      throw new InputError(
        `It is longer than the limit of ${MAX_LINK_LENGTH.toLocaleString("en")} characters.`,
      );
    }
    const joined = address.replace(/\s|%(20|09|0A|0D)/gi, "");
    const [, version = VERSION, payload = ""] = /lab(?:=|%3D)(\d+)\.([\w-]*)/i.exec(joined) ?? [];
    checkVersion(Number(version), VERSION);
    const { envVersion, experiment } = parseShape(CONTENT, checkDepth(unpack(payload)));
    return { envVersion, experiment: parseExperiment(experiment, registry) };
  });
}
