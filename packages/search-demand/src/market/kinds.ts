import type { Consumers } from "@twosided/core-math";
import { layOut, OUTSIDE } from "../design/layout";
import { visitorKinds } from "../design/visitor-kinds";
import type { MarketState } from "./state";

/** A market for each kind of visitor, with that kind's constants and its share of every search. */
export function splitByKind(state: MarketState): MarketState[] {
  const { design } = state;
  const layout = layOut(design);
  return visitorKinds(layout, state.structure).map((kind, k) => {
    const structure = state.structure.slice(0, layout.kinds);
    structure[OUTSIDE] += kind.outside;
    structure[layout.cost] += kind.cost;
    if (design.discovery) structure[layout.discovery] += kind.discovery;
    const discovery = design.discovery && {
      ...design.discovery,
      scrollCosts: [design.discovery.scrollCosts[k]],
    };
    return {
      ...state,
      design: { ...design, visitorKinds: 1, discovery },
      structure,
      weight: state.weight.map((weight) => weight * kind.share),
    };
  });
}

export function joinConsumers(kinds: Consumers[]): Consumers {
  if (kinds.length === 1) return kinds[0];
  return {
    addOutcomes: (...batch) => kinds.forEach((kind) => kind.addOutcomes(...batch)),
    addResponses: (...batch) => kinds.forEach((kind) => kind.addResponses(...batch)),
  };
}
