import type { ReactElement } from "react";
import { commandOf, isComparison, type Study } from "../../schema/sweeps/study";

export function Command({ sweep }: { sweep: Study }): ReactElement {
  return (
    <div className="field">
      <h3 className="field-label">
        The same {isComparison(sweep) ? "comparison" : "sweep"} on the command line
      </h3>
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
