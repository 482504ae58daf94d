import type { StartedBackend, Trials } from "../../messages/backend";
import { oneAtATime, type Opened } from "../../messages";
import type { BackendChoice, BackendInfo } from "../../messages/report";
import { useTrials } from "./backendTrials";

const DEVICE_LOST: BackendInfo = {
  name: "wasm",
  reason: "The GPU device was lost, so training went on without it.",
};
const AS_BEFORE: BackendInfo = {
  name: "wasm",
  reason: "This run began on WASM, and stays there so that its replays are exact.",
};

/** The one backend of all of a run's workers. A fork shares its past exactly only if it computes as its parent does. */
export class RunBackend {
  info?: StartedBackend;
  /** How often the run has had to leave its backend. A worker that was opened before the last time has to restart. */
  moves = 0;
  private readonly inTurn = oneAtATime();

  /** `earlier` is the run that was open before. `stored` is the backend that a stored run trained on. */
  constructor(
    private readonly choice: BackendChoice,
    earlier?: RunBackend,
    stored?: BackendInfo["name"],
  ) {
    if (choice !== "auto") return;
    if (earlier?.choice === "auto" && earlier.info === DEVICE_LOST) this.info = DEVICE_LOST;
    if (stored === "wasm") this.info = AS_BEFORE;
  }

  /** Opens workers one after another: the first decides for all, and warm-starts the base policy for all. */
  open(start: (choice: BackendChoice, trials: Trials) => Promise<Opened>): Promise<Opened> {
    return this.inTurn(async () => {
      const asked = this.info?.name ?? this.choice;
      const opened = await start(asked, useTrials.getState());
      const { backend } = opened;
      this.info ??= backend;
      if (backend.name !== asked && backend.name !== this.info.name)
        this.move({
          ...backend,
          reason: `${backend.reason} Every arm goes on there, from its last checkpoint.`,
        });
      return opened;
    });
  }

  loseDevice(): void {
    if (this.info?.name !== "wasm") this.move(DEVICE_LOST);
  }

  private move(to: StartedBackend): void {
    this.info = to;
    this.moves++;
  }
}
