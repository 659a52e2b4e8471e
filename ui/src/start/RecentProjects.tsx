import { Files, Trash2, X } from "lucide-react";
import { type JSX, useState } from "react";

import { backend } from "../backend/commands";
import type { RecentProject } from "../backend/types";
import { useQuery } from "../backend/useQuery";
import { rich, t } from "../messages";
import { Confirmation } from "../parts/Confirmation";
import { IconButton } from "../parts/IconButton";
import { Meter } from "../parts/Meter";
import { Problem } from "../parts/Problem";
import { fileName, languagePair } from "../parts/wording";
import { openProject } from "../state/files";
import { runInBackground } from "../state/notices";

export function RecentProjects(): JSX.Element {
  const [changes, setChanges] = useState(0);
  const [toDelete, setToDelete] = useState<string | null>(null);
  const { value: projects, error } = useQuery(backend.recentProjects, changes);
  const change = (work: Promise<void>): void => runInBackground(work.then(() => setChanges(changes + 1)));
  return (
    <section className="recent">
      <h2>{t("Recent projects")}</h2>
      {error !== undefined && <Problem message={error} />}
      {projects?.length === 0 && (
        <div className="empty">
          <Files />
          <p>
            {t("Nothing here yet. Each file that you open becomes a project, which is saved as you type.")}
          </p>
        </div>
      )}
      <ul>
        {projects?.map((project) => (
          <li key={project.path}>
            <Card project={project} />
            <span className="actions">
              <IconButton
                icon={Trash2}
                label={t("Delete this project")}
                onClick={() => setToDelete(project.path)}
              />
              <IconButton
                icon={X}
                label={t("Take off this list")}
                onClick={() => change(backend.forgetProject(project.path))}
              />
            </span>
            {toDelete === project.path && (
              <Confirmation text={t("Delete this project and all its backups? This cannot be undone.")}>
                <button onClick={() => setToDelete(null)}>{t("Keep it")}</button>
                <button
                  onClick={() => change(backend.deleteProject(project.path).finally(() => setToDelete(null)))}
                >
                  {t("Yes, delete")}
                </button>
              </Confirmation>
            )}
          </li>
        ))}
      </ul>
    </section>
  );
}

function Card({ project: { path, documents, client, problem } }: { project: RecentProject }): JSX.Element {
  const document = documents.at(-1);
  const sum = (field: "segments" | "confirmed"): number =>
    documents.reduce((all, one) => all + one[field], 0);
  const name = <bdi>{document?.name ?? fileName(path)}</bdi>;
  return (
    <button className="card" title={path} onClick={() => runInBackground(openProject(path))}>
      <strong>
        {documents.length > 1
          ? rich("{name} and {n, plural, one {# other} other {# others}}", { name, n: documents.length - 1 })
          : name}
      </strong>
      {document ? (
        <>
          <span className="hint">
            {client !== null && (
              <>
                <bdi>{client}</bdi> ·{" "}
              </>
            )}
            {languagePair(document)} ·{" "}
            {t("{confirmed, number} of {n, plural, one {# segment} other {# segments}} confirmed", {
              confirmed: sum("confirmed"),
              n: sum("segments"),
            })}
          </span>
          <Meter label={t("Confirmed")} solid={sum("confirmed") / sum("segments")} />
        </>
      ) : (
        <span className="hint">{problem}</span>
      )}
    </button>
  );
}
