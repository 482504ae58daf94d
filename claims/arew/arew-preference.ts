import { firstSeeds, type Claim } from "../../src/sweeps/claims/claim";
import { LOCKING } from "../setups";
import modes from "./arew-modes";

export default {
  ...modes,
  id: "arew-preference",
  title: "Both modes of AReW also help in estimating preferences",
  numbers: [
    ["Task", "Outcome only", "AS only", "AS and BT"],
    ["PE-G, 2 attributes", "24.00", "46.00", "49.33"],
    ["PE-G, 3 attributes", "18.33", "32.00", "80.33"],
  ],
  setup: { ...LOCKING, preset: "preference", staged: undefined },
  seeds: firstSeeds(30),
  differs:
    "This is PE-G with questions on 2 of 4 attributes, fixed shelves of four films and three levels for a stated weight. Viewers whom the opening guess would satisfy are left out.",
} satisfies Claim;
