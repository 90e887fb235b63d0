"""Scores our exports with LightGBM, and trains models of many kinds in LightGBM and XGBoost."""
import json, sys
import lightgbm as lgb, numpy as np, pandas as pd, xgboost as xgb

request = json.load(sys.stdin, object_hook=lambda value: int(value["digits"]) if "digits" in value else value)


def frame(columns, labelled=()):
    return pd.DataFrame({name: pd.Categorical(pd.Series(values, dtype=object)) if name in labelled else np.array(values, float)
                         for name, values in columns.items()})


def score(export):
    model, data = lgb.Booster(model_str=export["text"]), frame(export["columns"], export["labelled"])
    return dict(raw=model.predict(data, raw_score=True, num_threads=1).tolist(),
                shap=export.get("shap", True) and model.predict(data, pred_contrib=True, num_threads=1).tolist())


def train(case):
    data = frame(request["columns"], ["town"])
    data = data if case.get("withText") else data.drop(columns="town")
    label = np.array(request["label"]) * case.get("scale", 1) + case.get("shift", 0)
    if case["library"] == "lightgbm":
        model = lgb.train(dict(case["params"], verbose=-1, num_threads=1), lgb.Dataset(data, label), 4)
        return dict(text=model.model_to_string(), raw=model.predict(data, raw_score=True).tolist(),
                    shap=None if "refused" in case else model.predict(data, pred_contrib=True).tolist())
    matrix = xgb.DMatrix(data, label, enable_categorical=True)
    model = xgb.train(dict(case["params"], nthread=1), matrix, 4)
    return dict(text=model.save_raw("json").decode(), raw=model.predict(matrix, output_margin=True).tolist(),
                shap=model.predict(matrix, pred_contribs=True).tolist())


json.dump([(score if "text" in case else train)(case) for case in request["cases"]], sys.stdout)
