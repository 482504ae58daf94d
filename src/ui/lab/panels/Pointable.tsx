import { useEffect, useRef, type ComponentProps, type ReactElement } from "react";
import { useScreen, type Spot } from "../../state/screen";

/** A part of the screen that a lesson can ring. */
export function Pointable({ spot, ...rest }: ComponentProps<"div"> & { spot: Spot }): ReactElement {
  const ref = useRef<HTMLDivElement>(null);
  const place = useScreen((state) => state.spots.indexOf(spot));
  const enlarged = useScreen((state) => state.enlarged === spot);
  useEffect(() => {
    if (place === 0) ref.current?.scrollIntoView({ block: "nearest" });
  }, [place]);
  return (
    <div
      ref={ref}
      data-spot={spot}
      data-pointed={place >= 0 || undefined}
      data-enlarged={enlarged || undefined}
      {...rest}
    />
  );
}
