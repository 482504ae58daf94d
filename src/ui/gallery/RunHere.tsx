import { Play, Square } from "lucide-react";
import { useState, type ReactElement } from "react";
import { CLAIMS } from "../../../claims";
import type { Claim } from "../../analysis/claims/claim";
import { SEEDS } from "../../analysis/claims/runs";
import { Bar, Button, Switch } from "../kit";
import { timeLeft } from "../sweep/pool";
import { runLive, stopLive, useGallery } from "./store";

/** Starts and stops a claim's live training, and shows how far it has come. */
export function RunHere({ claim, onStart }: { claim: Claim; onStart(): void }): ReactElement {
  const live = useGallery((state) => state.live[claim.id]);
  const [fresh, setFresh] = useState(false);
  const running = live?.status === "running";
  const other = useGallery((state) =>
    CLAIMS.find(({ id }) => id !== claim.id && state.live[id]?.status === "running"),
  );
  const arms = Object.keys(claim.arms).length;
  const { done = 0, share = 0, secondsLeft } = live?.progress ?? {};

  function start(): void {
    const last = live?.results.seeds ?? SEEDS;
    onStart();
    void runLive(claim, fresh ? last.map((seed) => seed + last.length) : SEEDS);
  }

  return (
    <>
      {running && <Bar share={share} />}
      <p className="small numeric claim-status">
        <b role="status">
          {live && { running: "Training", finished: "Finished", stopped: "Stopped" }[live.status]}
        </b>
        {live && " · "}
        {running
          ? `${done} of ${arms * SEEDS.length} runs · ${timeLeft({ secondsLeft })}`
          : `${arms} ${arms === 1 ? "arm" : "arms"} × ${SEEDS.length} seeds × ${claim.setup.steps} steps`}
        {other && (
          <span className="claim-other">
            One claim trains at a time, and “{other.title}” is still training.
          </span>
        )}
      </p>
      {!running && <Switch label="On new seeds" checked={fresh} onCheckedChange={setFresh} />}
      <Button variant="primary" icon={running ? Square : Play} onClick={running ? stopLive : start}>
        {running ? "Stop" : other ? "Stop that, and run this" : "Run it here"}
      </Button>
    </>
  );
}
