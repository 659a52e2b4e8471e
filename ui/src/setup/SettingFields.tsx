import { type JSX, type ReactNode, useEffect, useRef } from "react";

import type { Device, PolicyKind, Precision, Preset, Settings } from "../backend/types";
import { t } from "../messages";
import { corrects, deviceOf, fuses, hasGroup, listOf, POLICIES } from "../parts/wording";
import { remoteHosts, useStartup } from "../state/app";

const DEVICES: Record<Device, string> = {
  auto: t("The best there is"),
  cpu: "CPU",
  cuda: "GPU (CUDA)",
  metal: "GPU (Metal)",
};

interface Props {
  settings: Settings;
  onChange: (settings: Settings) => void;
  /** The models that are ticked. */
  arms: string[];
  /** The choice of models, where it belongs under More settings. */
  models?: ReactNode;
  /** Whether something there must be chosen before the job can start, which unfolds it. */
  needsAttention?: boolean;
  /** More fields for the folded part. */
  children?: ReactNode;
}

export function SettingFields({
  settings,
  onChange,
  arms,
  models,
  needsAttention = false,
  children,
}: Props): JSX.Element {
  const startup = useStartup();
  const { devices, best_backend } = startup;
  const hosts = remoteHosts(startup, [...arms, settings.enhancer]);
  const change = (part: Partial<Settings>): void => onChange({ ...settings, ...part });
  const more = useRef<HTMLDetailsElement>(null);
  useEffect(() => {
    if (needsAttention && more.current) more.current.open = true;
  }, [needsAttention]);
  const isGroup = hasGroup(settings.policy);
  return (
    <>
      {isGroup && (
        <label>
          {t("Speed or quality")}
          <span className="inline hint">
            {t("Quicker")}
            <input
              type="range"
              name="effort"
              min={0}
              max={100}
              step={10}
              value={settings.effort}
              onChange={({ target }) => change({ effort: target.valueAsNumber })}
            />
            {t("Better")}
          </span>
        </label>
      )}
      <label className="check">
        <input
          type="checkbox"
          name="pseudonymize"
          checked={settings.pseudonymize}
          onChange={({ target }) => change({ pseudonymize: target.checked })}
        />
        {t(
          "Hide names and other personal data from the models, in the whole project. You see what is hidden first.",
        )}
      </label>
      {hosts.length > 0 && !settings.pseudonymize && (
        <label className="check">
          <input
            type="checkbox"
            name="hides-from-servers"
            checked={!settings.trusts_servers}
            onChange={({ target }) => change({ trusts_servers: !target.checked })}
          />
          {t("Hide them at least in this job, whose text goes to {hosts}", { hosts: listOf(hosts) })}
        </label>
      )}
      <details ref={more} className="more">
        <summary>{t("More settings")}</summary>
        {models}
        <label>
          {t("How the models are chosen for each sentence")}
          <select
            name="policy"
            value={settings.policy}
            onChange={({ target }) => change({ policy: target.value as PolicyKind })}
          >
            {Object.entries(POLICIES).map(([kind, { name }]) => (
              <option key={kind} value={kind}>
                {name}
              </option>
            ))}
          </select>
          <span className="hint">{POLICIES[settings.policy].about}</span>
        </label>
        <div className="columns">
          <label>
            {t("Device")}
            <select
              value={settings.device}
              onChange={({ target }) => change({ device: target.value as Device })}
            >
              {["auto" as const, ...devices].map((device) => (
                <option key={device} value={device}>
                  {DEVICES[device]}
                  {device === "auto" && ` (${deviceOf(best_backend)})`}
                </option>
              ))}
            </select>
          </label>
          <label>
            {t("Precision")}
            <select
              value={settings.precision ?? ""}
              onChange={({ target }) => change({ precision: (target.value || null) as Precision | null })}
            >
              <option value="">{t("The device’s default")}</option>
              <option value="int8">{t("Quick and small (8 bits)")}</option>
              <option value="f32">{t("Exact (32 bits)")}</option>
              {devices.length > 1 && <option value="bf16">{t("For a GPU (16 bits)")}</option>}
            </select>
          </label>
          <label>
            {t("Wordings tried at once (beam width)")}
            <input
              type="number"
              required
              min={1}
              max={32}
              value={settings.beam || ""}
              onChange={({ target }) => change({ beam: target.valueAsNumber })}
            />
          </label>
          <label>
            {t("Sentences in a batch")}
            <input
              type="number"
              min={1}
              max={4096}
              placeholder={t("What suits the device")}
              value={settings.batch ?? ""}
              onChange={({ target }) => change({ batch: target.valueAsNumber || null })}
            />
          </label>
          <label>
            {t("The method’s settings")}
            <select
              value={settings.preset}
              onChange={({ target }) => change({ preset: target.value as Preset })}
            >
              <option value="default">{t("Tuned to work best")}</option>
              <option value="paper">{t("As in its paper")}</option>
            </select>
          </label>
          {isGroup && (
            <label>
              {t("Most models in a group")}
              <input
                type="number"
                name="k"
                required
                min={1}
                max={64}
                value={settings.k || ""}
                onChange={({ target }) => change({ k: target.valueAsNumber })}
              />
            </label>
          )}
          {corrects(settings.policy) && (
            <label>
              {t("Instruction model for corrections")}
              <input
                placeholder={t("One of those ticked, or none")}
                value={settings.enhancer ?? ""}
                onChange={({ target }) => change({ enhancer: target.value || null })}
              />
            </label>
          )}
          {fuses(settings.policy) && (
            <label>
              {t("Fusion model’s file, or “consensus”")}
              <input
                name="fuser"
                placeholder={t("The project’s, if it beat consensus")}
                value={settings.fuser ?? ""}
                onChange={({ target }) => change({ fuser: target.value || null })}
              />
            </label>
          )}
          {(settings.pseudonymize || hosts.length > 0) && (
            <label>
              {t("Model that finds names")}
              <input
                name="name-model"
                placeholder={t("The best for the language, or type none")}
                value={settings.name_model ?? ""}
                onChange={({ target }) => change({ name_model: target.value || null })}
              />
            </label>
          )}
          <label className="check">
            <input
              type="checkbox"
              checked={settings.filters_offence}
              onChange={({ target }) => change({ filters_offence: target.checked })}
            />
            {t("Put stars for insults that a model adds")}
          </label>
          <label className="check">
            <input
              type="checkbox"
              checked={settings.is_guided}
              onChange={({ target }) => change({ is_guided: target.checked })}
            />
            {t("Let the drafts learn from my memory and my corrections")}
          </label>
          {children}
        </div>
      </details>
    </>
  );
}
