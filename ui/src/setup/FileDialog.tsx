// Setting a job up: who it is for, its languages, and its models.

import { type JSX, useState } from "react";

import { backend } from "../backend/commands";
import type { Intake, Settings, VersionQuestion } from "../backend/types";
import { useQuery } from "../backend/useQuery";
import { ClientField } from "../clients/ClientField";
import { pretranslate } from "../delivery/actions";
import { t } from "../messages";
import { Confirmation } from "../parts/Confirmation";
import { Problem } from "../parts/Problem";
import { fileName } from "../parts/wording";
import { useStartup } from "../state/app";
import { importFiles, PLAIN_INTAKE } from "../state/files";
import { choosePrivacy, queueDocuments, startTranslating } from "../state/translating";
import { useWorkspace } from "../state/workspace";
import { ChosenModels } from "./ChosenModels";
import { FileFields } from "./FileFields";
import { LanguageField } from "./LanguageField";
import { ModelPicker } from "./ModelPicker";
import { SettingFields } from "./SettingFields";
import { SetupForm } from "./SetupForm";
import { useModelChoice } from "./useModelChoice";

interface Props {
  paths: string[];
  /** Whether the files go into the open project unless the user says otherwise. */
  joins?: boolean;
  /** The document that the file is a new version of. */
  replaces?: number;
  /** The files’ language, where it is known. */
  from?: string;
}

type Attempt = { isBusy?: boolean; error?: string; question?: VersionQuestion; translates?: boolean };

export function FileDialog({ paths, joins = false, replaces, from: known }: Props): JSX.Element {
  const { preferences, defaults } = useStartup();
  const { opened, settings: last, startingSettings } = useWorkspace.getState();
  const { value: clients = [] } = useQuery(backend.clients);
  const [joinsProject, setJoinsProject] = useState(joins);
  const [intake, setIntake] = useState<Intake>({
    ...PLAIN_INTAKE,
    paths,
    from: known ?? opened?.document.from.tag ?? preferences.from ?? "en",
    to: opened?.document.to.tag ?? preferences.to ?? "",
    lines: replaces !== undefined && opened?.document.format === "lines",
    domain: joins ? (opened?.document.domain ?? "") : "",
    replaces: replaces ?? null,
  });

  // A job starts from its project's settings or its client's, and never from those of another client's job.
  const client = clients.find(({ name }) => name.toLowerCase() === intake.client?.trim().toLowerCase());
  const initial = joinsProject
    ? (last ?? startingSettings ?? defaults)
    : {
        ...(client?.settings[`${intake.from} ${intake.to}`] ?? defaults),
        pseudonymize: client?.pseudonymizes ?? false,
      };
  const [changes, setChanges] = useState<Partial<Settings>>({});
  const settings = { ...initial, ...changes };
  const hasOtherPair =
    joinsProject && (intake.from !== opened?.document.from.tag || intake.to !== opened.document.to.tag);
  const initialArms = hasOtherPair
    ? []
    : initial.arms.filter((arm) => replaces !== undefined || !arm.startsWith("file:"));
  const choice = useModelChoice(
    intake.from,
    intake.to,
    initialArms,
    (joinsProject ? opened?.client : client?.name) ?? null,
  );

  const [attempt, setAttempt] = useState<Attempt>({});
  const start = async (answered: Intake, translates: boolean): Promise<void> => {
    const question = await importFiles(answered, joinsProject);
    if (question) {
      setAttempt({ question, translates });
      return;
    }
    await choosePrivacy(initial, settings);
    if (!translates) return pretranslate(true);
    const earlier = joinsProject ? (opened?.documents ?? []).map(({ id }) => id) : [];
    queueDocuments(
      (useWorkspace.getState().opened?.documents ?? []).filter(({ id }) => !earlier.includes(id)),
    );
    startTranslating({ ...settings, arms: choice.arms });
  };
  const open = (answered: Intake, translates: boolean): void => {
    setIntake(answered);
    setAttempt({ isBusy: true });
    start(answered, translates).catch((error: unknown) => setAttempt({ error: String(error) }));
  };
  const { question, isBusy = false } = attempt;
  const answer = (path: string, isVersion: boolean): void =>
    open({ ...intake, answers: { ...intake.answers, [path]: isVersion } }, attempt.translates ?? false);
  const names =
    paths.length > 3
      ? t("{files, plural, one {# file} other {# files}}", { files: paths.length })
      : paths.map(fileName).join(", ");
  return (
    <SetupForm
      title={
        replaces === undefined
          ? t("Translate {names}", { names })
          : t("Take {names} as the new {document}", { names, document: opened?.document.name ?? "" })
      }
      choice={choice}
      isBusy={isBusy}
      onSubmit={() => open(intake, true)}
      alternative={
        <button type="button" disabled={!choice.models || isBusy} onClick={() => open(intake, false)}>
          {t("Open without models")}
        </button>
      }
    >
      {opened && replaces === undefined && (
        <label className="check">
          <input
            type="checkbox"
            name="joins"
            checked={joinsProject}
            onChange={({ target }) => setJoinsProject(target.checked)}
          />
          {opened.client === null
            ? t("Add to the open project")
            : t("Add to the open project, which is for {client}", { client: opened.client })}
        </label>
      )}
      {!joinsProject && (
        <ClientField
          clients={clients}
          name={intake.client}
          onChange={(name) => setIntake({ ...intake, client: name })}
        />
      )}
      <div className="columns">
        <LanguageField
          name="From"
          label={t("From")}
          tag={intake.from}
          onChange={(from) => setIntake({ ...intake, from })}
        />
        <LanguageField
          name="Into"
          label={t("Into")}
          tag={intake.to}
          onChange={(to) => setIntake({ ...intake, to })}
        />
      </div>
      <FileFields source={intake} onChange={setIntake} />
      <ChosenModels choice={choice} />
      <SettingFields
        arms={choice.arms}
        models={choice.error === undefined && <ModelPicker choice={choice} />}
        needsAttention={choice.models !== undefined && choice.arms.length === 0}
        settings={settings}
        onChange={(next) => setChanges({ ...changes, ...differences(settings, next) })}
      >
        <label>
          {t("Domain")}
          <input
            placeholder={t("general")}
            value={intake.domain}
            onChange={({ target }) => setIntake({ ...intake, domain: target.value })}
          />
        </label>
        <label className="check">
          <input
            type="checkbox"
            checked={intake.lines}
            onChange={({ target }) => setIntake({ ...intake, lines: target.checked })}
          />
          {t("Each line is one segment")}
        </label>
      </SettingFields>
      {question && (
        <Confirmation
          text={t(
            "Is {file} a new version of {document}, where {confirmed, number} of {n, plural, one {# segment} other {# segments}} are confirmed? A new version takes over its work.",
            {
              file: question.path,
              document: question.document.path ?? question.document.name,
              confirmed: question.document.confirmed,
              n: question.document.segments,
            },
          )}
        >
          <button type="button" onClick={() => answer(question.path, false)}>
            {t("Another document")}
          </button>
          <button type="button" onClick={() => answer(question.path, true)}>
            {t("A new version")}
          </button>
        </Confirmation>
      )}
      {attempt.error !== undefined && <Problem message={attempt.error} />}
    </SetupForm>
  );
}

function differences(before: Settings, after: Settings): Partial<Settings> {
  return Object.fromEntries(
    Object.entries(after).filter(([name, value]) => value !== before[name as keyof Settings]),
  );
}
