import type { ReactElement } from "react";
import { commandOf, type Sweep } from "../../schema/sweepPlan";

export function Command({ sweep }: { sweep: Sweep }): ReactElement {
  return (
    <div className="field">
      <h3 className="field-label">The same sweep on the command line</h3>
      <code className="sweep-command">
        {commandOf(sweep)
          .split(/(?<= )(?=--)/)
          .map((flag, place) => (
            <span key={place}>{flag}</span>
          ))}
      </code>
    </div>
  );
}
