import { oneAtATime, type Opened } from "../../schema/messages";
import type { BackendChoice, BackendInfo } from "../../schema/report";

const DEVICE_LOST: BackendInfo = {
  name: "wasm",
  reason: "The GPU device was lost, so training went on without it.",
};
const AS_BEFORE: BackendInfo = {
  name: "wasm",
  reason: "This run began on WASM, and stays there so that its replays are exact.",
};
const WITHOUT_GPU: BackendInfo = {
  name: "wasm",
  reason: "This run was set to WebGPU, which cannot run here.",
};

/** The one backend of all of a run's workers. A fork shares its past exactly only if it computes as its parent does. */
export class RunBackend {
  info?: BackendInfo;
  private readonly inTurn = oneAtATime();

  /**
   * `earlier` is the run that was open before, whose start-up check need not be repeated. `stored` is the backend
   * that a stored run trained on.
   */
  constructor(
    private readonly choice: BackendChoice,
    earlier?: RunBackend,
    private readonly stored?: BackendInfo["name"],
  ) {
    if (choice !== "auto") return;
    if (earlier?.choice === "auto" && earlier.info !== AS_BEFORE) this.info = earlier.info;
    if (stored === "wasm" && this.info?.name !== "wasm") this.info = AS_BEFORE;
  }

  /** Opens workers one after another: the first decides for all, and warm-starts the base policy for all. */
  open(start: (choice: BackendChoice) => Promise<Opened>): Promise<Opened> {
    return this.inTurn(async () => {
      const opened = await start(this.info?.name ?? this.choice).catch(async (error: Error) => {
        // A stored run must open anywhere, or its metrics would be out of reach too.
        if (!this.stored || this.info || this.choice !== "webgpu") throw error;
        return { ...(await start("wasm")), backend: WITHOUT_GPU };
      });
      this.info ??= opened.backend;
      return opened;
    });
  }

  loseDevice(): void {
    this.info = DEVICE_LOST;
  }
}
