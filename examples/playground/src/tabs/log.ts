import type { LogFit } from "../models/log";
import { inPageWords, namesMoreOptions } from "../models/messages";
import { connect, wasStopped, type Connection } from "../page/connect";
import { find, saveCsv, say } from "../page/dom";
import { count, inWords } from "../page/format";
import type { LogWorker } from "../workers/log";
import { fillForm, NO_LOG, readForm, showWhatApplies, unfilledRoles } from "./log-form";
import { showFit, type Truth } from "./log-results";

const SAMPLE_NAME = "simulated-searches.csv";

function startWorker(): Connection<LogWorker> {
  return connect(new Worker(new URL("../workers/log.ts", import.meta.url), { type: "module" }));
}

function describe(name: string, { searches, setAside, warnings, estimates }: LogFit): string {
  if (!estimates)
    return `${name}: the fit did not converge, so it has no estimates. Untick some “Features shown on the list”.`;
  const doubts = warnings.length > 0 ? " Read the warnings before the estimates." : "";
  const aside = setAside > 0 ? `, and set aside ${count(setAside)} outside the limits` : "";
  return `${name}: fitted ${count(searches)} searches${aside}. The log-likelihood is ${count(estimates.logLikelihood)}.${doubts}`;
}

const panel = find("#log");
const form = find<HTMLFormElement>("form", panel);
const results = find(".results", panel);
const stopButton = find("#log-stop");

/** The file in hand. `isRead` says whether the worker holds its table. */
let source: { file: File; truth?: Truth; isRead?: boolean; isGuessed?: boolean } | undefined;
let worker: Connection<LogWorker> | undefined;
let isBusy = false;

/** A fit does not yield, so the only way to stop one is to end its worker. */
function stop(): void {
  worker?.stop();
  worker = undefined;
  if (source) source.isRead = false;
  setBusy(false);
}

function setBusy(busy: boolean): void {
  if (document.activeElement === stopButton) find("button.primary", form).focus();
  isBusy = busy;
  stopButton.hidden = !busy;
  results.ariaBusy = String(busy);
}

/** Runs a job in place of any that is running. */
async function run(
  name: string,
  job: (worker: Connection<LogWorker>) => Promise<void>,
): Promise<void> {
  if (isBusy) stop();
  results.hidden = true;
  setBusy(true);
  try {
    await job((worker ??= startWorker()));
  } catch (error) {
    if (wasStopped(error)) return;
    const message = inPageWords((error as Error).message);
    say(panel, `${name}: ${message}`, { isProblem: true });
    if (namesMoreOptions(message)) {
      find(".verdict", panel).append(" See “More options”, below.");
      form.hidden = false;
      find<HTMLDetailsElement>("#log-options").open = true;
    }
  }
  setBusy(false);
  find(".verdict", panel).scrollIntoView({ block: "nearest" });
}

async function readAndFit({ call }: Connection<LogWorker>): Promise<void> {
  const current = source;
  if (!current) return;
  const { file, truth } = current;
  if (!current.isRead) {
    say(panel, `${file.name}: reading…`);
    const decimal = (new FormData(form).get("decimal") || undefined) as "." | "," | undefined;
    const log = await call(({ open }) => open(file, decimal));
    if (!current.isGuessed) fillForm(log);
    current.isRead = current.isGuessed = true;
    form.hidden = false;
  }
  const unfilled = unfilledRoles();
  if (unfilled.length > 0)
    throw new Error(`Choose a column for ${inWords(unfilled)}, then press Fit.`);
  say(panel, `${file.name}: fitting…`);
  const fit = await call((api) => api.fit(readForm(form, file.name)));
  say(panel, describe(file.name, fit), { isProblem: !fit.estimates });
  results.hidden = false;
  showFit(fit, file.name, truth);
  if (fit.warnings.some(namesMoreOptions)) find<HTMLDetailsElement>("#log-options").open = true;
}

function take(file: File, truth?: Truth): void {
  source = { file, truth };
  form.reset();
  form.hidden = true;
  fillForm(NO_LOG);
}

export function fitFiles(files: File[]): void {
  if (files.length !== 1) return say(panel, "Drop one file at a time.", { isProblem: true });
  take(files[0]);
  void run(files[0].name, readAndFit);
}

export function startLog(): undefined {
  const picker = find<HTMLInputElement>("#log-file");
  find("#log-choose").addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    if (picker.files?.length) fitFiles(Array.from(picker.files));
    // The same file may be mended and chosen again.
    picker.value = "";
  });
  find("#log-try").addEventListener("click", () =>
    run(SAMPLE_NAME, async (connection) => {
      say(panel, "Simulating searches…");
      const { csv, truth } = await connection.call(({ sampleLog }) => sampleLog());
      take(new File([csv], SAMPLE_NAME), truth);
      await readAndFit(connection);
    }),
  );
  find("#log-download").addEventListener("click", async () => {
    // A worker of its own, since the other may be deep in a fit.
    const sampler = startWorker();
    await sampler
      .call(({ sampleLog }) => sampleLog())
      .then(({ csv }) => saveCsv(SAMPLE_NAME, csv))
      .catch(({ message }) => say(panel, message, { isProblem: true }));
    sampler.stop();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (source) void run(source.file.name, readAndFit);
  });
  // On "change" a field would report as it lost focus, and move the Fit button from under a click.
  form.addEventListener("input", ({ target }) => {
    if (isBusy) stop();
    if (source && (target as HTMLSelectElement).name === "decimal") source.isRead = false;
    showWhatApplies();
    results.hidden = true;
    say(panel, "Press Fit to use these settings.");
  });
  stopButton.addEventListener("click", () => {
    stop();
    say(panel, "Stopped.");
  });
}
