import { element } from "./dom";

interface Labelled {
  label: string;
  hint: string;
}

export interface Slider extends Labelled {
  range: [min: number, max: number];
  step: number;
  opening: number;
  reading(value: number): string;
}

export interface Menu extends Labelled {
  /** The text for each value. */
  choices: Record<string, string>;
  opening: string;
}

/** A control on the page. */
export interface Field {
  control: Slider | Menu;
  holder: HTMLElement;
  read(): number | string;
  /** False, and the opening value, if the control does not offer this one. */
  set(value: number | string): boolean;
  showReading(): void;
}

function inputOf(control: Slider | Menu): HTMLInputElement | HTMLSelectElement {
  if ("choices" in control) {
    const choices = Object.entries(control.choices).map(([value, text]) => new Option(text, value));
    return element("select", {}, ...choices);
  }
  const [min, max] = control.range.map(String);
  return element("input", { type: "range", min, max, step: String(control.step) });
}

/** A phone has no room for every hint, so there this button shows one. */
function hintButton(label: string, hintId: string): HTMLElement {
  const button = element(
    "button",
    { type: "button", className: "explain", ariaLabel: `Explain ${label}`, ariaExpanded: "false" },
    "?",
  );
  button.setAttribute("aria-controls", hintId);
  document.addEventListener("click", ({ target }) => {
    button.ariaExpanded = String(target === button && button.ariaExpanded === "false");
  });
  return button;
}

export function makeField(panel: HTMLElement, name: string, control: Slider | Menu): Field {
  const id = `${panel.id}-${name}`;
  const input = Object.assign(inputOf(control), { id, name });
  const hint = element("p", { id: `${id}-hint`, className: "hint" }, control.hint);
  input.setAttribute("aria-describedby", hint.id);
  const reading = element("span", { className: "reading", ariaHidden: "true" });
  const holder = element(
    "div",
    { className: "control" },
    element("label", { htmlFor: id }, control.label),
    hintButton(control.label, hint.id),
    reading,
    input,
    hint,
  );
  const parse = (text: string): number | string => ("choices" in control ? text : Number(text));
  return {
    control,
    holder,
    read: () => parse(input.value),
    set(value) {
      // The browser moves a value that is not on offer to one that is, or to none.
      input.value = String(value);
      const isOffered = value !== "" && parse(input.value) === parse(String(value));
      if (!isOffered) input.value = String(control.opening);
      return isOffered;
    },
    showReading() {
      if ("reading" in control)
        reading.textContent = input.ariaValueText = control.reading(Number(input.value));
    },
  };
}
