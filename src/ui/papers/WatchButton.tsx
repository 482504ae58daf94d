import { Play } from "lucide-react";
import type { ReactElement } from "react";
import type { Claim } from "../../sweeps/claims/claim";
import { Button } from "../kit";
import { lab } from "../state";
import { recordedOptions } from "../state/recordings";
import { closeDialog } from "../state/screen";

/** A language model's runs are too slow to open from a point, but the claim of a preset may have its recording. */
export function WatchButton({ claim: { id, setup } }: { claim: Claim }): ReactElement | null {
  const recorded = recordedOptions(setup.preset);
  if (!recorded || id !== setup.preset) return null;
  return (
    <Button size="small" icon={Play} onClick={() => lab.loadPreset(setup.preset) && closeDialog()}>
      Watch seed {recorded.seed}
    </Button>
  );
}
