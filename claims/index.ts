import type { Claim } from "../src/sweeps/claims/claim";
import arewAlgorithms from "./arew/arew-algorithms";
import arewModes from "./arew/arew-modes";
import arewPreference from "./arew/arew-preference";
import arewProxies from "./arew/arew-proxies";
import askingLiftsBelief from "./arew/asking-lifts-belief";
import critiqueNoise from "./arew/critique-noise";
import repliesIgnored from "./arew/replies-ignored";
import selfLocking from "./arew/self-locking";
import cloudGuard from "./carl/cloud-guard";
import coherenceTrap from "./carl/coherence-trap";
import compositeAsReported from "./carl/composite-as-reported";
import compositeByFormula from "./carl/composite-by-formula";
import diversityCure from "./carl/diversity-cure";
import phaseAdaptive from "./carl/phase-adaptive";
import echoTrap from "./ragen/echo-trap";
import episodesPerPrompt from "./ragen/episodes-per-prompt";
import keepingFewerDelays from "./ragen/keeping-fewer-delays";
import ppoAgainstGrpo from "./ragen/ppo-against-grpo";
import riseThenCollapse from "./ragen/rise-then-collapse";
import rolloutReuse from "./ragen/rollout-reuse";
import spreadFallsFirst from "./ragen/spread-falls-first";
import starpoS from "./ragen/starpo-s";
import entropySweep from "./ragen2/entropy-sweep";
import filterByAlgorithm from "./ragen2/filter-by-algorithm";
import filterByTask from "./ragen2/filter-by-task";
import filterOrder from "./ragen2/filter-order";
import gradientBuckets from "./ragen2/gradient-buckets";
import groupsNotEpisodes from "./ragen2/groups-not-episodes";
import headlineDemo from "./ragen2/headline-demo";
import headlinePaper from "./ragen2/headline-paper";
import keepRateSweep from "./ragen2/keep-rate-sweep";
import keptShareShrinks from "./ragen2/kept-share-shrinks";
import klSweep from "./ragen2/kl-sweep";
import lmCauses from "./ragen2/lm-causes";
import lmCollapse from "./ragen2/lm-collapse";
import lmSokoban from "./ragen2/lm-sokoban";
import lmUnstaged from "./ragen2/lm-unstaged";
import miFallsFirst from "./ragen2/mi-falls-first";
import miPredictsSuccess from "./ragen2/mi-predicts-success";
import paperRecipe from "./ragen2/paper-recipe";
import rankingMetrics from "./ragen2/ranking-metrics";
import reasoningShortens from "./ragen2/reasoning-shortens";
import slip from "./ragen2/slip";
import successHoldsFirst from "./ragen2/success-holds-first";
import topPBest from "./ragen2/top-p-best";
import validButCollapsed from "./ragen2/valid-but-collapsed";
import varianceCorrelations from "./ragen2/variance-correlations";
import varianceQuartiles from "./ragen2/variance-quartiles";

/** RAGEN-2's Fig. 5, at the demo's settings and at the paper's coefficients. */
export const HEADLINES: readonly Claim[] = [headlineDemo, headlinePaper];

/** The result that the lab exists for. Every tally says first how it fared. */
export const MAIN_CLAIM: Claim = lmCollapse;

/** All our attempts at Fig. 5, by their names in the gallery. */
export const FIGURE_5: Readonly<Record<string, Claim>> = {
  "A language model": MAIN_CLAIM,
  "The demo": headlineDemo,
  "Paper’s coefficients": headlinePaper,
  "Paper’s recipe": paperRecipe,
  "An entropy explosion": lmUnstaged,
};

/** In the order of the gallery and the docs. */
export const CLAIMS: readonly Claim[] = [
  ...Object.values(FIGURE_5),
  lmCauses,
  lmSokoban,
  miFallsFirst,
  successHoldsFirst,
  topPBest,
  filterOrder,
  filterByTask,
  filterByAlgorithm,
  rankingMetrics,
  varianceQuartiles,
  groupsNotEpisodes,
  klSweep,
  entropySweep,
  keepRateSweep,
  slip,
  gradientBuckets,
  miPredictsSuccess,
  varianceCorrelations,
  reasoningShortens,
  validButCollapsed,
  keptShareShrinks,
  echoTrap,
  riseThenCollapse,
  ppoAgainstGrpo,
  spreadFallsFirst,
  keepingFewerDelays,
  starpoS,
  episodesPerPrompt,
  rolloutReuse,
  selfLocking,
  repliesIgnored,
  arewModes,
  arewPreference,
  arewProxies,
  askingLiftsBelief,
  arewAlgorithms,
  critiqueNoise,
  coherenceTrap,
  compositeByFormula,
  compositeAsReported,
  phaseAdaptive,
  cloudGuard,
  diversityCure,
];
