"""The field's general vocabulary. It names no dataset, model or paper."""

# A pattern (case is ignored, and it has no group of its own) and the words that it stands for. The first match wins.
SYNONYMS = {
    r"test[- ]?dev": "testdev",
    r"test[- ]?(?:std|standard)": "teststd",
    r"dev(?:el(?:opment)?)?|val(?:id(?:ation)?)?|mini-?val|held-?out": "dev",
    r"testing|tst": "test",
    r"training": "train",
    r"(?:percent(?:age)?|%) correct|acc(?:u|ur|uracy|uracies)?": "accuracy",
    r"word error rates?|wers?": "wer error",
    r"char(?:acter)? error rates?|cer": "cer error",
    r"phone(?:me)? error rates?|(?-i:PER)": "phoneme error",
    r"err(?:ors?)?(?: rates?)?": "error",
    r"f[ _-]?1(?![\d.]\d|\d)(?:[- ](?:scores?|measure))?|f[ -]?(?:scores?|measures?|means?)": "fscore",
    r"perplexit(?:y|ies)|pplx?|perp": "perplexity",
    r"bits?[ -]?(?:per|/)[ -]?(?:char(?:acter)?|byte)s?|bpc": "bpc",
    r"bits?[ -]?(?:per|/)[ -]?dim(?:ension)?s?|bpd": "bpd",
    r"exact[- ]match|(?-i:EM|Exact)": "exactmatch",
    r"mean average precision|(?-i:m ?AP|MAP)": "mean ap",
    r"average precision": "ap",
    r"mean reciprocal rank": "mrr",
    r"m ?io?u": "mean iou",
    r"intersection[- ]over[- ]union|(?-i:IU)": "iou",
    r"pr[- ]?auc|auc[- ]?pr|aupr": "auprc",
    r"area under (?:the )?(?:roc )?curve|(?:roc[- ]?)?auc|auroc": "auc",
    r"log[- ]?loss": "logloss",
    r"root mean squared? error": "rmse",
    r"mean absolute error": "mae",
    r"mean squared? error": "mse",
    r"inception scores?|(?-i:IS)": "inceptionscore",
    r"frechet inception distance": "fid",
    r"frames? per second": "fps",
    r"hits?(?: rat(?:e|io)s?)?(?: at(?= ?\d|$))?|(?-i:HR)(?= ?@)": "hits",
    r"x(?=-[a-z]{3})": "cross",
    r"prec": "precision",
    r"rec(?!\.\w)": "recall",
    r"corr(?:elations?)?": "correlation",
    r"avg|ave|average": "mean",
    r"data[- ]?sets?|corpus|corpora|benchmarks?|databases?": "dataset",
    r"scores": "score",
    r"sub[- ]?tasks?": "task",
    r"b-?box|bb|bounding box": "box",
    r"param(?:eter)?s?": "params",
}

LANGUAGES = {
    "arabic": "ar", "chinese": "zh", "ch": "zh", "czech": "cs", "dutch": "nl", "english": "en", "estonian": "et",
    "finnish": "fi", "french": "fr", "german": "de", "hindi": "hi", "italian": "it", "japanese": "ja", "korean": "ko",
    "latvian": "lv", "portuguese": "pt", "romanian": "ro", "russian": "ru", "spanish": "es", "turkish": "tr",
    "vietnamese": "vi",
}  # fmt: skip


def _set(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


FILLERS = _set("the a an of on in for and with dataset set sets task tasks score rate percentage percent metric")
"""Words that never tell two names apart."""

SPLITS = {"test": "test", "dev": "dev", "train": "train", "testdev": "test-dev", "teststd": "test-std"}

STUB_HEADS = _set(
    "model models method methods system systems approach approaches architecture architectures algorithm algorithms "
    "network networks net backbone detector encoder variant baseline baselines parser classifier agent"
)
"""What heads a column of models."""

GENERIC = STUB_HEADS | frozenset(SPLITS) | _set(
    "all overall total mean median best result results performance performances evaluation comparison quality data "
    "image images video videos text sentence sentences word words original full single other others our ours none "
    "yes no table figure state art standard public value values measure measures metrics large small base new "
    "real synthetic english previous prior work works published experiment experiments setting settings type name"
)  # fmt: skip
"""Words that make no name, alone or together."""

FIELDS = _set(
    "nlp naturallanguageprocessing computervision machinelearning deeplearning artificialintelligence ai ablation "
    "ablationstudy finetuning pretraining inference optimization encoding decoding comparisons transfer"
)
"""The keys of names that are too wide to be a task, or are steps of any work."""

COMMON_TERMS = _set(
    "cnn convnet rnn lstm bilstm gru mlp dnn gan llm lm gpu cpu nlp nmt asr ner qa rl fc roi oov kb 1d 2d 3d "
    "tensorflow pytorch"
)
"""The keys of names that many papers "propose", and that are no paper's own."""

NOT_SCORES = _set(
    "params size sizes flops flop gflops mflops madds macs mult time times speed latency runtime memory mem fps "
    "epoch epochs steps iterations iters layers depth width dim dims dimension hidden units heads year batch lr "
    "dropout length vocab vocabulary tokens classes nodes edges gpu gpus hours days sec ms cost number num count "
    "samples examples resolution input weights speedup throughput complexity bflops crop len"
)
"""Words in the head of a column that describes a model or a dataset, and does not score it."""

CHANGES = _set("δ delta gain gains improvement improv impr imp diff difference change std stdev deviation sd")
"""Words in the head of a column that speaks of another."""

# A metric's word, and how it is spelled in the output.
SHARES_HIGH = {
    "accuracy": "Accuracy", "fscore": "F1", "exactmatch": "EM", "precision": "Precision", "recall": "Recall",
    "ap": "AP", "ar": "AR", "iou": "IoU", "auc": "AUC", "mrr": "MRR", "hits": "Hits", "ndcg": "nDCG", "bleu": "BLEU",
    "rouge": "ROUGE", "meteor": "METEOR", "uas": "UAS", "las": "LAS", "ssim": "SSIM", "dice": "Dice", "nmi": "NMI",
    "pck": "PCK", "pckh": "PCKh", "pq": "PQ", "mota": "MOTA", "jaccard": "Jaccard", "pearson": "Pearson",
    "spearman": "Spearman", "correlation": "Correlation", "gauc": "GAUC", "auprc": "AUPRC", "mcc": "MCC",
    "chrf": "chrF", "bertscore": "BERTScore", "bleurt": "BLEURT",
}  # fmt: skip
"""Metrics that are a fraction or a percentage, and better the higher they are."""
SHARES_LOW = {"wer": "WER", "cer": "CER", "eer": "EER", "error": "Error"}
AMOUNTS_HIGH = {
    "psnr": "PSNR", "cider": "CIDEr", "inceptionscore": "Inception score", "sdr": "SDR", "sdri": "SDRi",
    "pesq": "PESQ", "nist": "NIST", "reward": "Reward",
}  # fmt: skip
AMOUNTS_LOW = {
    "perplexity": "Perplexity", "bpc": "BPC", "bpd": "Bits per dimension", "nll": "NLL", "nats": "Nats",
    "logloss": "Log loss", "rmse": "RMSE", "mse": "MSE", "mae": "MAE", "fid": "FID", "lpips": "LPIPS",
    "mpjpe": "MPJPE", "nme": "NME", "epe": "EPE", "aepe": "AEPE", "ter": "TER", "nmse": "NMSE", "fvd": "FVD",
}  # fmt: skip
METRICS = SHARES_HIGH | SHARES_LOW | AMOUNTS_HIGH | AMOUNTS_LOW

ALSO_LOW = _set(
    "loss losses time runtime latency distance miss mr ber der fpr ece rms mape smape params flops entropy negll "
    "hausdorff decay mjpe"
)
"""Further words that make a metric better the lower it is."""
