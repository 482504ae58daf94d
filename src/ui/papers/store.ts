// What the gallery remembers while it is closed.
import * as z from "zod/mini";
import { create } from "zustand";
import { CLAIMS } from "../../../claims";
import type { Paper } from "../../sweeps/claims/claim";
import { recordedFile, type Recorded } from "../../sweeps/claims/runs";
import type { ClaimVerdict } from "../../sweeps/claims/verdict";
import { queryOf, type Changes } from "../../sweeps/papers/changes";
import { RECORDED_MAPS_FILE, type RecordedMaps } from "../../sweeps/results/recordedMaps";
import { preference } from "../kit/preferences";
import { useQuery } from "./link";

interface Gallery {
  readonly recorded?: Recorded;
  readonly maps?: RecordedMaps;
  /** Why those could not be loaded. */
  readonly problem?: string;
  /** Which of our runs stands beside Fig. 5 on the front page. */
  readonly headline?: string;
  readonly layout: "beside" | "over";
  readonly paper: Paper | "all";
  readonly verdict: ClaimVerdict | "all";
}

export const useGallery = create<Gallery>(() => ({ layout: "beside", paper: "all", verdict: "all" }));

export async function loadRecorded(): Promise<void> {
  if (useGallery.getState().recorded) return;
  useGallery.setState({ problem: undefined });
  try {
    const files = [RECORDED_MAPS_FILE, ...CLAIMS.map(({ id }) => recordedFile(id))].map(async (file) => {
      const response = await fetch(file);
      if (!response.ok) throw new Error(`The server answered ${response.status}.`);
      return response.json();
    });
    const [maps, ...results] = await Promise.all(files);
    useGallery.setState({ maps, recorded: Object.fromEntries(CLAIMS.map(({ id }, i) => [id, results[i]])) });
  } catch (error) {
    useGallery.setState({ problem: (error as Error).message });
  }
}

const TEXT = z.optional(z.string());
const CHANGES = z.object({ set: z.optional(z.array(z.string())), seed: TEXT, seeds: TEXT, steps: TEXT });

/** What the reader last typed in each claim. A card of the list leads back to it, and a link never does. */
const drafts = preference<Record<string, Changes | undefined>>(
  "claim-changes",
  {},
  { schema: z.record(z.string(), CHANGES) },
);

export function showClaim(id: string, changes = drafts.getState()[id]): void {
  drafts.setState({ [id]: changes });
  useQuery.setState(queryOf(id, changes));
}
