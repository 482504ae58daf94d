import type { Claim } from "../../src/sweeps/claims/claim";
import { fourRuns, PAPER, PAPER_DIFFERS } from "../setups";
import demo from "./headline-demo";

export default {
  ...demo,
  id: "headline-paper",
  title:
    "Unfiltered, reasoning stops tracking the input while entropy ends high; filtering prevents it (paper's coefficients)",
  setup: PAPER,
  arms: fourRuns(1),
  differs: `${PAPER_DIFFERS} The KL term is k3, and retrieval is among 32 held-out prompts. Our entropy is per token, and the figure's seems to be per reply.`,
} satisfies Claim;
