"""The peers in Python. A job prepares its input, and returns the call to time, a function from its
result to the answer that the suite checks, and the library that did the work."""
import json, os, re, sys, time

orders = json.loads(sys.argv[1])
threads, settings = orders["threads"], orders.get("settings", {})


def path(*parts):
    return os.path.join(orders["folder"], *parts)


def columns(table):
    import numpy as np
    for index, column in enumerate(json.load(open(path(table + ".json")))):
        yield column["name"], np.fromfile(path(table, str(index)), "f%d" % column["bytes"])


def ranking_data(table):
    """The features, in the row-major matrix that both libraries are fastest on; labels; queries."""
    import numpy as np
    width = len(json.load(open(path(table + ".json")))) - 2
    reader = columns(table)
    (_, query), (_, label) = next(reader), next(reader)
    features = np.empty((len(query), width), np.float32)
    for index, (_, values) in enumerate(reader):
        features[:, index] = values
    return features, label, query.astype(np.int32)


def booster_library(name):
    # Neither library needs these here, and they would add to its memory.
    sys.modules["sklearn"] = sys.modules["pandas"] = None
    return __import__(name)


def lightgbm_train():
    import numpy as np
    lightgbm = booster_library("lightgbm")
    features, label, query = ranking_data("train")
    sizes = np.unique(query, return_counts=True)[1]
    params = dict(objective="lambdarank", num_leaves=settings["leaves"], max_bin=255, metric="None",
                  learning_rate=settings["learningRate"], num_threads=threads, verbose=-1,
                  data_sample_strategy=settings.get("sampling", "bagging"))
    return (lambda: lightgbm.train(params, lightgbm.Dataset(features, label, group=sizes), settings["trees"]),
            lambda model: model.predict(ranking_data("test")[0]).tolist(), lightgbm)


def xgboost_train():
    xgboost = booster_library("xgboost")
    features, label, query = ranking_data("train")
    params = dict(objective="rank:ndcg", tree_method="hist", grow_policy="lossguide", max_depth=0,
                  max_leaves=settings["leaves"], eta=settings["learningRate"], max_bin=256, nthread=threads,
                  lambdarank_pair_method="topk", lambdarank_num_pair_per_sample=30)
    matrix = lambda: xgboost.QuantileDMatrix(features, label, qid=query, nthread=threads)
    return (lambda: xgboost.train(params, matrix(), settings["trees"]),
            lambda model: model.inplace_predict(ranking_data("test")[0]).tolist(), xgboost)


def first_rows(values):
    """Of scores, the first thousand; of SHAP values, the first feature's."""
    return values.reshape(len(values), -1)[:1000, 0].tolist()


def lightgbm_score():
    lightgbm = booster_library("lightgbm")
    model, (features, _, _) = lightgbm.Booster(model_file=path("lightgbm.txt")), ranking_data("rows")
    return (lambda: model.predict(features, num_threads=threads, pred_contrib=settings["shap"]),
            first_rows, lightgbm)


def xgboost_score():
    xgboost = booster_library("xgboost")
    model = xgboost.Booster(dict(nthread=threads), model_file=path("xgboost.json"))
    features, _, _ = ranking_data("rows")
    if settings["shap"]:
        return lambda: model.predict(xgboost.DMatrix(features), pred_contribs=True), first_rows, xgboost
    return lambda: model.inplace_predict(features, predict_type="margin"), first_rows, xgboost


def pandas_read():
    import pandas
    read = getattr(pandas, settings["reader"])
    options = {name: settings[name] for name in ("engine", "lines") if name in settings}
    if options or settings["reader"] != "read_csv":
        import pyarrow.csv, pyarrow.dataset, pyarrow.feather, pyarrow.parquet
        pyarrow.set_cpu_count(threads)
    return (lambda: read(path(settings["file"]), **options),
            lambda frame: [len(frame)] + [float(frame[name].sum()) for name in settings["summed"]], pandas)


def sklearn_svmlight():
    import sklearn.datasets
    return (lambda: sklearn.datasets.load_svmlight_file(path("data.txt"), query_id=True),
            lambda read: [len(read[1]), read[1].sum(), read[0][:, 0].sum()], sklearn)


def pandas_relative():
    import pandas
    frame = pandas.DataFrame(dict(columns("rows")))

    def relative():
        values, groups = frame[settings["features"]], frame.groupby("query")[settings["features"]]
        scores = (values - groups.transform("mean")) / groups.transform("std", ddof=0)
        return groups.rank(), scores, values - groups.transform("max"), values - groups.transform("min")

    return relative, lambda parts: first_rows(parts[0].to_numpy()), pandas


def sklearn_ndcg():
    import sklearn.metrics
    table = dict(columns("rows"))
    gains, scores = (2 ** table["label"] - 1).reshape(-1, 25), table["x0"].reshape(-1, 25)
    return lambda: sklearn.metrics.ndcg_score(gains, scores, k=10), lambda value: [value], sklearn


def peak_mib():
    if os.path.exists("/proc/self/status"):
        return int(re.search(r"VmHWM:\s*(\d+)", open("/proc/self/status").read())[1]) / 1024


try:
    call, answer_of, library = globals()[orders["job"]]()
    started = time.perf_counter()
    result = call()
    measured = dict(seconds=time.perf_counter() - started, peakMiB=peak_mib(), version=library.__version__)
    if orders["isFirst"]:
        measured["answer"] = answer_of(result)
except ImportError:
    measured = dict(missing=True)
with open(os.environ["BENCH_OUTPUT"], "w") as output:
    json.dump(measured, output)
