import { ChevronLeft, ChevronRight } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { IconButton } from "./Button";

interface PagerProps {
  noun: string;
  onTurn(by: number): void;
  /** Where it stands, such as "3 of 8". */
  children: ReactNode;
}

export function Pager({ noun, onTurn, children }: PagerProps): ReactElement {
  return (
    <span className="pager" data-repeats>
      <IconButton icon={ChevronLeft} size="small" label={`Previous ${noun}`} onClick={() => onTurn(-1)} />
      <span className="numeric" aria-live="polite">
        {noun} {children}
      </span>
      <IconButton icon={ChevronRight} size="small" label={`Next ${noun}`} onClick={() => onTurn(1)} />
    </span>
  );
}
