import type { Config } from "../settings";

/** A named experiment. It starts with its remedy switched off. */
export interface Preset {
  readonly title: string;
  /** What to expect, and what is staged. */
  readonly summary: string;
  /** Applied to the defaults. */
  readonly settings: Partial<Config>;
  /** What the main switch turns on. Off goes back to the preset's own values. */
  readonly remedy: { readonly label: string; readonly settings: Partial<Config> };
  /** The settings that provoke the failure, for the main screen's sliders, with the top of each slider. */
  readonly causes: readonly { readonly path: keyof Config; readonly max: number }[];
}

export const FILTER_REMEDY: Preset["remedy"] = { label: "Filter", settings: { "filter.enabled": true } };

export const COLLAPSE_CAUSES: Preset["causes"] = [
  { path: "entropyCoef", max: 0.15 },
  { path: "outOfReach", max: 1 },
];
