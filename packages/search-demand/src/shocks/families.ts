import { GumbelShocks } from "./gumbel";
import { NormalShocks } from "./normal";
import type { CostLink } from "./option-value";
import type { Shocks } from "./shocks";

/** A study takes turns among its fit, its truth and the two λ of its replicates. */
const KEPT = 5;
const recent = new Map<string, Shocks>();

/** The shocks of a model. Their tables take milliseconds to build, so the last few are kept. */
export function shocksOf(errors: "gumbel" | "normal", lambda: number, link: CostLink): Shocks {
  const key = `${errors} ${lambda} ${link}`;
  const shocks =
    recent.get(key) ??
    (errors === "normal" ? new NormalShocks(link) : new GumbelShocks(lambda, link));
  recent.delete(key);
  recent.set(key, shocks);
  const [oldest] = recent.keys();
  if (recent.size > KEPT) recent.delete(oldest);
  return shocks;
}
