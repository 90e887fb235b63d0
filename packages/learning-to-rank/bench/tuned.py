"""Trains LightGBM's LambdaRank for tuned.js, and scores the held-out rows."""
import json, sys
import lightgbm as lgb, numpy as np

request = json.load(sys.stdin)


def matrix(table):
    return np.array([table[name] for name in request["features"]], float).T


def group_sizes(table):
    query = np.array(table["query"])
    starts = np.flatnonzero(np.r_[True, query[1:] != query[:-1]])
    assert len(starts) == len(set(query)), "LightGBM needs each query's rows together"
    return np.diff(np.r_[starts, len(query)])


def dataset(table, **options):
    return lgb.Dataset(matrix(table), table["label"], group=group_sizes(table),
                       params=dict(feature_pre_filter=False, verbose=-1), **options)


train = dataset(request["train"])
held, held_matrix = dataset(request["held"], reference=train), matrix(request["held"])


def fit(setting):
    params = dict(objective="lambdarank", metric="ndcg", eval_at=[10], num_threads=1, verbose=-1,
                  deterministic=True, force_row_wise=True, seed=setting["seed"],
                  learning_rate=setting["learningRate"], max_depth=setting["maxDepth"],
                  num_leaves=2 ** setting["maxDepth"], min_data_in_leaf=setting["minLeafRows"],
                  lambda_l2=setting["l2"], feature_fraction=setting["columnSample"],
                  bagging_fraction=setting["rowSample"], bagging_freq=1,
                  extra_trees=setting["randomThresholds"])
    patience = request.get("patience")
    stopping = dict(valid_sets=[held], callbacks=[lgb.early_stopping(patience, verbose=False)]) if patience else {}
    model = lgb.train(params, train, setting["trees"], **stopping)
    return dict(trees=model.best_iteration or setting["trees"], scores=model.predict(held_matrix, num_threads=1).tolist())


json.dump([fit(setting) for setting in request["settings"]], sys.stdout)
