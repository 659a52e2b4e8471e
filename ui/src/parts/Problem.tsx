import { CircleAlert, TriangleAlert } from "lucide-react";
import type { JSX, ReactNode } from "react";

import { sentence } from "./wording";

/** Something that failed, with any ways out as its children. */
export function Problem({ message, children }: { message: string; children?: ReactNode }): JSX.Element {
  return (
    <div className="problem" role="alert">
      <CircleAlert />
      <p>{sentence(message)}</p>
      {children}
    </div>
  );
}

export function Warnings({ warnings }: { warnings: string[] }): JSX.Element {
  return (
    <>
      {warnings.map((warning) => (
        <p key={warning} className="warning" dir="ltr" lang="en">
          <TriangleAlert />
          {sentence(warning)}
        </p>
      ))}
    </>
  );
}
