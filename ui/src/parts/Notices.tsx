import { CircleAlert, CircleCheck, TriangleAlert, X } from "lucide-react";
import type { JSX } from "react";

import { t } from "../messages";
import { dismiss, useNotices } from "../state/notices";
import { IconButton } from "./IconButton";

const ICONS = { success: <CircleCheck />, warning: <TriangleAlert />, error: <CircleAlert /> };

export function Notices(): JSX.Element {
  const notices = useNotices((state) => state.notices);
  return (
    <div className="notices" aria-live="polite">
      {notices.map(({ id, tone, text }) => (
        <div key={id} className="notice" data-tone={tone}>
          {ICONS[tone]}
          <p dir="auto">{text}</p>
          <IconButton icon={X} label={t("Dismiss")} onClick={() => dismiss(id)} />
        </div>
      ))}
    </div>
  );
}
