"""Trains LightGBM and XGBoost on randomly drawn data frames, and gives each model with its scores."""
import json, os, sys, tempfile, warnings
import lightgbm as lgb, numpy as np, pandas as pd, scipy.sparse, xgboost as xgb

warnings.simplefilter("ignore")
ROWS, SCORED = 300, 60
LABELS = dict(
    text=["Oslo", "São Paulo", "日本", "a,b", 'say "x"', "NA", "true"],
    blank=["", " ", "a"],
    spelled=["1.1", "1.10", "01", "1", "1e3"],
    stars=[1, 2, 3, 4, 5],
    hundreds=[300, -100, 200, 700],
    wide=[2**62 + 1, 2**62 + 2, 2**53 + 1, 5],
)
ONLY_LIGHTGBM = dict(flag=[False, True], halves=[0.5, 1.0, 1.5, 1e21], unsigned=[2**64 - 1, 2**63 + 1, 2**63, 7])


def draw_column(random, is_lightgbm):
    """A column, and a number for each row that says what it is worth."""
    kinds = {**LABELS, **(ONLY_LIGHTGBM if is_lightgbm else {})}
    kind = random.choice(["real", "sparse", "count", "count", "bool", "constant", "gappy", *kinds])
    if kind in kinds:
        labels = kinds[kind][: random.integers(1, 9)]
        codes = random.integers(max(1, len(labels) - (random.random() < 0.2)), size=ROWS)
        codes[random.random(ROWS) < random.choice([0, 0, 0.1])] = -1
        ordered = bool(random.random() < 0.3)
        return pd.Categorical.from_codes(codes, labels, ordered=ordered), random.normal(size=9)[codes]
    if kind == "count":
        values = random.integers(random.integers(2, 8), size=ROWS)
        return values, random.normal(size=9)[values]
    values = dict(
        real=np.where(random.random(ROWS) < 0.1, np.nan, random.normal(size=ROWS)),
        sparse=np.where(random.random(ROWS) < 0.5, 0, random.normal(size=ROWS).round(1)),
        bool=random.random(ROWS) < 0.4,
        gappy=np.where(random.random(ROWS) < 0.5, np.nan, -1.0),
        constant=np.ones(ROWS),
    )[kind]
    return values, np.nan_to_num(values.astype(float), nan=1.5)


def cell(value):
    if pd.isna(value):
        return None
    value = value.item() if isinstance(value, np.generic) else value
    return dict(digits=str(value)) if type(value) is int and abs(value) >= 2**53 else value


def with_lightgbm(random, frame, label, scored):
    kind = random.choice(["plain", "plain", "linear", "zero", "dart"])
    params = dict(verbose=-1, num_threads=1, min_data_in_leaf=5, min_data_per_group=5, num_leaves=8,
                  linear_tree=kind == "linear", zero_as_missing=kind == "zero",
                  boosting="dart" if kind == "dart" else "gbdt")
    is_unordered = lambda name: frame[name].dtype == "category" and not frame[name].cat.ordered
    named = [name for name in frame if is_unordered(name) or (frame[name].dtype == int and random.random() < 0.6)]
    data = lgb.Dataset(frame, label, categorical_feature=named if random.random() < 0.5 else "auto")
    model = lgb.train(params, data, 4)
    for name in scored.select_dtypes("category"):
        if isinstance(scored[name].cat.categories[0], str):
            scored[name] = scored[name].cat.add_categories("new")
            scored.loc[0, name] = "new"
    return model.model_to_string(), model.predict(scored, raw_score=True, num_threads=1)


def with_xgboost(random, frame, label, scored):
    params = dict(max_depth=3, num_parallel_tree=int(random.integers(1, 3)), max_cat_to_onehot=int(random.choice([1, 9])))
    held = (frame, label + 3 * random.normal(size=ROWS) - random.choice([0, 0.7]) * label)
    stopping = 2 if random.random() < 0.6 else None
    if random.random() < 0.5:
        model = xgb.XGBRegressor(n_estimators=8, n_jobs=1, enable_categorical=True, early_stopping_rounds=stopping, **params)
        raw = model.fit(frame, label, eval_set=[held], verbose=False).predict(scored, output_margin=True)
    else:
        matrix = lambda *data: xgb.DMatrix(*data, enable_categorical=True, nthread=1)
        model = xgb.train(dict(params, nthread=1), matrix(frame, label), 8, evals=[(matrix(*held), "held")],
                          early_stopping_rounds=stopping, verbose_eval=False)
        raw = model.predict(matrix(scored), output_margin=True)
    with tempfile.TemporaryDirectory() as folder:
        model.save_model(path := os.path.join(folder, "model.json"))
        return open(path, encoding="utf-8").read(), raw


def frame_case(seed):
    random, is_lightgbm = np.random.default_rng(seed), seed % 3 > 0
    drawn = [draw_column(random, is_lightgbm) for _ in range(random.integers(1, 6))]
    drawn.insert(random.integers(len(drawn) + 1), (noise := random.normal(size=ROWS), noise))
    frame = pd.DataFrame({f"c{k}": column for k, (column, _) in enumerate(drawn)})
    scored = frame[:SCORED].copy()
    text, raw = (with_lightgbm if is_lightgbm else with_xgboost)(random, frame, sum(worth for _, worth in drawn), scored)
    categories = list(frame.select_dtypes("category"))
    return dict(seed=seed, isLightGbm=is_lightgbm, text=text, raw=raw.tolist(), categories=categories,
                columns={name: [cell(value) for value in scored[name].astype(object)] for name in scored})


def sparse_case(seed):
    """Some entries are absent, and some are written as 0."""
    random = np.random.default_rng(seed)
    values, is_written = random.integers(-2, 3, size=(ROWS, 3)), random.random((ROWS, 3)) < 0.6
    is_written[0] = True
    label = np.where(is_written, values, 4) @ random.normal(size=3)
    matrix = scipy.sparse.csr_matrix((values[is_written].astype(float), np.nonzero(is_written)), shape=values.shape)
    entries = lambda row: " ".join(f"{k}:{values[row, k]}" for k in range(3) if is_written[row, k])
    booster = lambda data: xgb.train(dict(nthread=1), xgb.DMatrix(data, label), 4)
    answers = {}
    for name, data in dict(sparse=matrix, dense=matrix.toarray()).items():
        model = booster(data)
        answers[name] = dict(text=model.save_raw("json").decode(), raw=model.predict(xgb.DMatrix(data)).tolist())
    model = lgb.train(dict(verbose=-1, num_threads=1), lgb.Dataset(matrix, label), 4)
    answers["lightGbm"] = dict(text=model.model_to_string(), raw=model.predict(matrix).tolist())
    return dict(answers, file="".join(f"0 qid:1 {entries(row)}\n" for row in range(ROWS)))


request = json.load(sys.stdin)
json.dump([dict(frame=frame_case, sparse=sparse_case)[request["kind"]](seed) for seed in request["seeds"]], sys.stdout)
