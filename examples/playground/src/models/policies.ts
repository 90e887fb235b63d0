import { marketRules, type Rules } from "./rules";
import { REFERENCE, type Policy } from "./settings";

/** The reference market under a policy. */
export function policyRules(policy: Policy): Rules {
  if (policy.policy === "remove") return marketRules(REFERENCE, { removed: policy.hotel });
  if (policy.policy === "boost")
    return marketRules(REFERENCE, { boosts: { [policy.hotel]: policy.boost } });
  const rules = marketRules(REFERENCE);
  switch (policy.policy) {
    case "commission":
      return { ...rules, commission: policy.commission };
    case "tax":
      return { ...rules, tax: policy.tax };
    case "unitTax":
      return { ...rules, unitTax: policy.unitTax };
    case "cap":
      return { ...rules, maxPrices: policy.cap };
    case "pin":
      return { ...rules, pinnedSlots: rules.products.map((name) => Number(name === policy.hotel)) };
    case "merge": {
      const { hotel, partner } = policy;
      if (hotel === partner)
        throw new Error("Choose different hotels under “Hotel” and “Partner”.");
      return { ...rules, owners: rules.products.map((name) => (name === partner ? hotel : name)) };
    }
  }
}
