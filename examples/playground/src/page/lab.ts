import { correctAddress, recordMove, type Address } from "./address";
import { makeField, type Menu, type Slider } from "./controls";
import { element, find, say } from "./dom";
import { inWords } from "./format";
import { latestOnly } from "./latest";

export type Controls<Settings> = {
  [Name in keyof Settings]: Settings[Name] extends number ? Slider : Menu;
};

interface Experiment<Settings, State> {
  controls: Controls<Settings>;
  /** The controls that matter under these settings; by default, all. The others are hidden. */
  inUse?(settings: Settings): string[];
  compute(settings: Settings): Promise<State>;
  show(state: State): void;
}

export interface Lab<Settings> {
  /** Takes the settings of an address. Those that it leaves out return to their opening values. */
  adopt(settings: URLSearchParams): void;
  move(settings: Settings): void;
}

/** Builds a panel's controls, and keeps its results and the address in step with them. */
export function startLab<Settings extends object, State>(
  panel: HTMLElement,
  { controls, inUse, compute, show }: Experiment<Settings, State>,
): Lab<Settings> {
  const form = find("form", panel);
  const results = find(".results", panel);
  const fields = new Map(
    Object.entries<Slider | Menu>(controls).map(([name, control]) => [
      name,
      makeField(panel, name, control),
    ]),
  );
  form.prepend(...Array.from(fields.values(), ({ holder }) => holder));
  const notice = element("p", { className: "warnings", role: "alert" });
  find(".output", panel).prepend(notice);

  const read = (): Settings =>
    Object.fromEntries(Array.from(fields, ([name, field]) => [name, field.read()])) as Settings;

  function address(): Address {
    const used = [...fields].filter(([, { holder }]) => !holder.hidden);
    const settings = new URLSearchParams(used.map(([name, field]) => [name, `${field.read()}`]));
    return { tab: panel.id, settings };
  }

  async function refresh(): Promise<void> {
    try {
      const state = await compute(read());
      results.hidden = false;
      show(state);
    } catch (error) {
      results.hidden = true;
      say(panel, (error as Error).message, { isProblem: true });
    }
  }
  const request = latestOnly(refresh, (isBusy) => (results.ariaBusy = String(isBusy)));

  let requested: string | undefined;
  function update(): void {
    const used = inUse?.(read()) ?? [...fields.keys()];
    for (const [name, field] of fields) {
      field.holder.hidden = !used.includes(name);
      field.showReading();
    }
    notice.textContent = "";
    const wanted = String(address().settings);
    if (wanted !== requested) request();
    requested = wanted;
  }

  form.addEventListener("input", update);
  form.addEventListener("change", ({ target }) => recordMove(address(), (target as Element).id));
  return {
    adopt(settings) {
      const refused = [...settings.keys()].filter((name) => !fields.has(name));
      for (const [name, { control, set }] of fields) {
        const value = settings.get(name) ?? control.opening;
        if (!set(value)) refused.push(`${control.label} = ${value}`);
      }
      update();
      correctAddress(address());
      if (refused.length > 0) {
        const named = inWords(refused.map((text) => `“${text}”`));
        notice.textContent = `The address asks for ${named}, which this page does not offer. The results are for the settings that the controls show.`;
      }
    },
    move(settings) {
      for (const [name, value] of Object.entries(settings)) fields.get(name)?.set(value);
      update();
      recordMove(address(), form.id);
    },
  };
}
