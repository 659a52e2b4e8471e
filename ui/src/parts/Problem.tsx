import { CircleAlert, TriangleAlert } from "lucide-react";
import { type JSX, type ReactNode, useEffect, useRef } from "react";

import { interfaceDirection, interfaceLanguage, t } from "../messages";
import { sentence } from "./wording";

/** Something that failed, with any ways out as its children. */
export function Problem({ message, children }: { message: string; children?: ReactNode }): JSX.Element {
  const box = useRef<HTMLDivElement>(null);
  // In a long dialog the message may appear out of sight.
  useEffect(() => {
    if (box.current?.closest("dialog")) box.current.scrollIntoView({ block: "nearest" });
  }, [message]);
  return (
    <div ref={box} className="problem" role="alert">
      <CircleAlert />
      <p dir="auto">{sentence(message)}</p>
      {children}
    </div>
  );
}

export function Warnings({
  warnings,
  onDismiss,
}: {
  warnings: string[];
  onDismiss?: (warning: string) => void;
}): JSX.Element {
  return (
    <>
      {warnings.map((warning) => (
        <p key={warning} className="warning" dir={interfaceDirection()} lang={interfaceLanguage()}>
          <TriangleAlert /> <bdi>{sentence(warning)}</bdi>
          {onDismiss && (
            <button className="quiet" onClick={() => onDismiss(warning)}>
              {t("Dismiss")}
            </button>
          )}
        </p>
      ))}
    </>
  );
}
