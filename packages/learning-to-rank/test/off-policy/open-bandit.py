"""Estimates on the Open Bandit sample, by pandas. The new policy shows items 0, 30 and 11."""
import json
import sys

import pandas as pd

log = pd.read_csv(json.load(sys.stdin)["path"])


def estimates(chance):
    weight = chance / log.propensity_score
    earned = weight * log.click
    by_slot = weight.groupby(log.position)
    return {
        "plain": earned.mean(),
        "stdError": earned.sem(),
        "normalised": (earned / by_slot.transform("mean")).mean(),
        "sizes": by_slot.apply(lambda w: w.sum() ** 2 / (w**2).sum()).tolist(),
    }


is_chosen = log.item_id == log.position.map({1: 0, 2: 30, 3: 11})
json.dump({"uniform": estimates(1 / 34), "fixed": estimates(1.0 * is_chosen)}, sys.stdout)
