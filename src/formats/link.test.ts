import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { forkArm } from "../ui/state/arms";
import { presetExperiment } from "../ui/state/experiments";
import { DEFAULTS } from "../config";
import { InputError } from "../config/errors";
import { hasExperiment, readLink, writeFragment } from "./link";
import { PRESET_NAMES } from "../config/presets";
import { withNames } from "../ui/state/names";

const experiment = withNames({
  ...forkArm(
    presetExperiment("template-collapse", { seeds: 3 }),
    { id: 1, fork: { parent: 0, step: 30 }, name: "Füllung <b>" },
    { "filter.enabled": true },
  ),
  backend: "wasm",
  locked: ["task"],
  questions: ["Why? 为什么"],
});
const link = `https://example.org/lab/${writeFragment(experiment)}`;
const altered = (patch) => () => readLink(writeFragment({ ...experiment, ...patch }));

describe("a link", () => {
  it("holds the whole experiment, and is short enough for a QR code that a room can scan", () => {
    expect(readLink(link).experiment).toEqual(experiment);
    for (const name of PRESET_NAMES) {
      const fragment = writeFragment(presetExperiment(name));
      expect(readLink(fragment).experiment).toEqual(presetExperiment(name));
      expect(fragment.length).toBeLessThan(600);
    }
  });

  it.each([
    ["wrapped by a mail program", link.replace(/.{60}/g, "$&\r\n")],
    ["wrapped, then pasted", link.replace(/.{60}/g, "$&%20")],
    ["in brackets before a full stop", `(${link}).`],
    ["with a tracker's parameter", `${link}&utm_source=mail`],
    ["with its equals sign escaped", link.replace("=", "%3D")],
  ])("opens the same when %s", (_, address) => {
    expect(hasExperiment(address)).toBe(true);
    expect(readLink(address).experiment).toEqual(experiment);
  });

  it("gives a setting that it does not know its default", () => {
    const config = { ...experiment.config, groups: undefined, groupSize: 8 };
    expect(altered({ config })().experiment.config).toMatchObject({ groups: DEFAULTS.groups, groupSize: 8 });
  });

  it("is refused if cut short anywhere, and never misread if a character changes", () => {
    const start = link.indexOf("=") + 1;
    for (let end = start; end < link.length; end++)
      expect(() => readLink(link.slice(0, end))).toThrow(/cut short/);
    const mistyped = fc.property(
      fc.integer({ min: start, max: link.length - 1 }),
      fc.constantFrom(..."Aa7_"),
      (at, sign) => {
        try {
          expect(readLink(link.slice(0, at) + sign + link.slice(at + 1)).experiment).toEqual(experiment);
        } catch (error) {
          expect(error).toBeInstanceOf(InputError);
        }
      },
    );
    fc.assert(mistyped, { seed: 1, numRuns: 300 });
  });

  const [first, second] = experiment.arms;
  it.each([
    [() => readLink(link.replace("lab=1.", "lab=2.")), /newer version/],
    [() => readLink(link + "A".repeat(100_000)), /longer than the limit/],
    [
      altered({ config: { ...experiment.config, groupSize: 1e9 } }),
      /groupSize must be a whole number from 1 to 4,096/,
    ],
    [altered({ config: { ...experiment.config, warp: 9 } }), /"warp".*newer version/],
    [altered({ seed: JSON.parse("[".repeat(1000) + "]".repeat(1000)) }), /nested more than 64 levels/],
    [altered({ seeds: 1e6 }), /seeds must be a whole number from 1 to 8/],
    [altered({ title: "x".repeat(2e6) }), /damaged/],
    [altered({ arms: Array(5).fill(first) }), /"arms" is over the limit of 4/],
    [altered({ arms: [first, first] }), /same id/],
    [altered({ arms: [first, { ...second, fork: { parent: 0, step: 50 } }] }), /does not share its past/],
    [altered({ arms: [{ ...first, changes: [{ step: 5, path: "groupSize", value: 1 }] }] }), /From step 5/],
  ])("names the cause of a refusal (%#)", (open, message) => {
    expect(open).toThrow(message);
  });
});
