import { type CSSProperties, type JSX, type ReactNode, type SyntheticEvent, useId, useState } from "react";

const WIDTH = 300;
const GAP = 6;

/** Beside its term and inside the window: below a term in the upper half, and above one in the lower. */
function placeBy(term: Element): CSSProperties {
  const { left, right, top, bottom } = term.getBoundingClientRect();
  const centred = (left + right - WIDTH) / 2;
  return {
    width: WIDTH,
    left: Math.max(GAP, Math.min(centred, innerWidth - WIDTH - GAP)),
    ...(top < innerHeight / 2 ? { top: bottom + GAP } : { bottom: innerHeight - top + GAP }),
  };
}

/** A technical word or a figure, with a plain explanation on hover and on focus, which `title` does not give. */
export function Explained({ about, children }: { about: string; children: ReactNode }): JSX.Element {
  const [place, setPlace] = useState<CSSProperties | null>(null);
  const id = useId();
  const show = ({ currentTarget }: SyntheticEvent): void => setPlace(placeBy(currentTarget));
  const hide = (): void => setPlace(null);
  return (
    <span
      className="explained"
      tabIndex={0}
      aria-describedby={place ? id : undefined}
      onMouseEnter={show}
      onFocus={show}
      onMouseLeave={hide}
      onBlur={hide}
      onKeyDown={({ key }) => key === "Escape" && hide()}
    >
      {children}
      {place && (
        <span id={id} role="tooltip" style={place}>
          {about}
        </span>
      )}
    </span>
  );
}
