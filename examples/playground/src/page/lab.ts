import { find, say } from "./dom";
import { latestOnly } from "./latest";

interface Lab<Name extends string, State> {
  /** For each slider, how its value reads. */
  readings: Record<Name, (value: number) => string>;
  compute(values: Record<Name, number>): Promise<State>;
  show(state: State): void;
}

/** Keeps a panel's results in step with its sliders. Returns a function that moves them. */
export function startLab<Name extends string, State>(
  panel: HTMLElement,
  { readings, compute, show }: Lab<Name, State>,
): (values: Record<Name, number>) => void {
  const results = find(".results", panel);
  const sliders = (Object.keys(readings) as Name[]).map(
    (name) => [name, find<HTMLInputElement>(`[name=${name}]`, panel)] as const,
  );

  async function refresh(): Promise<void> {
    const values = Object.fromEntries(sliders.map(([name, { value }]) => [name, Number(value)]));
    try {
      const state = await compute(values as Record<Name, number>);
      results.hidden = false;
      show(state);
    } catch (error) {
      results.hidden = true;
      say(panel, (error as Error).message, { isProblem: true });
    }
  }
  const request = latestOnly(refresh, (isBusy) => (results.ariaBusy = String(isBusy)));

  function update(): void {
    for (const [name, slider] of sliders) {
      slider.ariaValueText = readings[name](slider.valueAsNumber);
      find(`.slider:has([name=${name}]) .reading`, panel).textContent = slider.ariaValueText;
    }
    request();
  }
  find("form", panel).addEventListener("input", update);
  update();
  return (values) => {
    for (const [name, slider] of sliders) slider.valueAsNumber = values[name];
    update();
  };
}
