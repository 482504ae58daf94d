import type { ReactElement } from "react";
import { Bar } from "../kit";
import { useLab } from "../lab";
import "./says.css";

/** Stands in for a view of the policy until there is one, with the progress of any warm start. */
export function Waiting(): ReactElement {
  const warmStart = useLab((state) => state.warmStart);
  if (!warmStart) return <div className="episode-wait">Loading the policy…</div>;
  const { done, total } = warmStart;
  return (
    <div className="episode-wait">
      These settings need a base policy of their own. Training it now…
      <Bar share={done / total} />
      <span className="numeric">
        Step {done.toLocaleString("en")} of {total.toLocaleString("en")}. It is kept for next time.
      </span>
    </div>
  );
}
