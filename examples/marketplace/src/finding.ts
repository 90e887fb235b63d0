import { formatNumber } from "@twosided/report";
import type { Effect } from "./effects";

const SUBJECTS = { consumers: "consumers", sellers: "sellers", platform: "the platform" };
const list = new Intl.ListFormat("en-GB");

/** 1 for a gain and −1 for a loss; 0 if the interval holds zero. */
function signOf({ lower, upper }: Effect): number {
  return Number(lower > 0) - Number(upper < 0);
}

function describeComparison({ of, epsilon, opening, ranker }: Effect): string {
  return of === "privacy"
    ? `Privacy at ε = ${epsilon}, when sellers open ${opening}`
    : `The ${ranker} rule, against random order`;
}

function describeChange(effect: Effect): string {
  const sign = signOf(effect);
  const [least, size, most] = [effect.lower, effect.estimate, effect.upper]
    .map((percent) => sign * percent)
    .sort((a, b) => a - b)
    .map((percent) => formatNumber(percent, 1));
  const verb = `${sign > 0 ? "gain" : "lose"}${effect.party === "platform" ? "s" : ""}`;
  return `${SUBJECTS[effect.party]} ${verb} ${size}% (${least} to ${most})`;
}

/** Whether one level of privacy helps consumers under one opening and harms them under the other. */
function dependsOnOpening(effects: Effect[]): boolean {
  const own = effects.filter(({ of, party }) => of === "privacy" && party === "consumers");
  return own.some((a) => own.some((b) => a.epsilon === b.epsilon && signOf(a) * signOf(b) < 0));
}

/** A sentence for each comparison. It states a gain or a loss only where the interval excludes zero. */
export function describeFinding(effects: Effect[]): string[] {
  const sentences = [...new Set(effects.map(describeComparison))].map((comparison) => {
    const own = effects.filter((effect) => describeComparison(effect) === comparison);
    const open = own.filter((effect) => signOf(effect) === 0).map(({ party }) => SUBJECTS[party]);
    const clauses = own.filter(signOf).map(describeChange);
    if (open.length > 0) clauses.push(`the sign is not resolved for ${list.format(open)}`);
    return `${comparison}: ${clauses.join("; ")}.`;
  });
  const lead =
    "Whether privacy helps or harms consumers depends on the prices at which sellers open.";
  return dependsOnOpening(effects) ? [lead, ...sentences] : sentences;
}
