import type { Claim } from "../../src/analysis/claims/claim";
import { PAPER, PAPER_DIFFERS } from "../setups";
import demo from "./headline-demo";

export default {
  ...demo,
  id: "headline-paper",
  title:
    "Unfiltered, reasoning stops tracking the input while entropy holds; filtering prevents it (paper's coefficients)",
  setup: PAPER,
  differs: `${PAPER_DIFFERS} Retrieval is among 32 held-out prompts.`,
} satisfies Claim;
