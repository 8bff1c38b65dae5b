"""The field's general words. They name no benchmark, model or paper."""

import re

from telin.records import EntityType, Role

TYPES = {Role.MODEL: EntityType.MODEL, Role.BENCHMARK: EntityType.DATASET, Role.METRIC: EntityType.METRIC}
"""The roles that are TELIN's types."""


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{pattern})(?![a-z])", re.IGNORECASE)


PARAMETERS = _words(r"[mb]?params?|parameters?|paras?|prms?|(?:model|llm?|vlm) ?size|^#? ?size|^# ?p$")
OPERATIONS = _words(r"[gmtb]?-?(?:flops?|macc?s?|m-?adds|mult-?adds)")
COSTS = _words(
    rf"{PARAMETERS.pattern}|{OPERATIONS.pattern}|sizes?|times?|speed(?:-?up)?|latency|runtime|mem(?:ory)?|fps|epochs?"
    r"|steps|iter(?:ation)?s|layers|depth|width|dim(?:ension)?s?|hidden|heads|year|batch|lr|dropout|vocab(?:ulary)?|tokens"
    r"|classes|nodes|edges|gpus?|hours|days|secs?|ms|costs?|number|num|count|samples|examples|res(?:olution)?|input"
    r"|throughput|complexity|crop|views|nfe|rtf|[mg]b|energy"
)
CHANGES = _words(
    r"[∆Δ]|delta(?! ?[<\d])|gains?|improv\w*|impr?|diff(?:erence)?|changes?|std(?:ev)?|(?<!-)sd|p-value|increase"
)
CHANGE_LINE = re.compile(
    r"\W*(?:(?:rel|abs)\w*\.? )?(?:gains?|improv\w*|impr?\b|[∆Δ]|std\b|p-value|differences?)\W*(?:\(.*|over .*|vs.*)?$",
    re.I,
)
WHOLE = _words(r"avg|ave|average[ds]?|mean|overall|all|total|sum|full")
"""What heads a score over all parts."""
NO_NAME = _words(
    r"results?|performances?|scores?|metrics?|evaluation|eval|data ?sets?|benchmarks?|tasks?|sets?|subsets?|splits?"
    r"|methods?|models?|settings?|rates?|on|in|the|of|std|mean ?± ?\w+"
)
UNITS = re.compile(
    r"\(?[Mm]ean ?± ?\w+\)?|[(\[]\s*(?:in )?(?:%|[cm]?m|dB|°|deg|px|[x×] ?10\S*|1?0?[e^] ?[-−]?\d)?\s*[)\]]|%|±"
)

TITLES = {
    "models": _words(
        r"models?|methods?|systems?|approach(?:es)?|algorithms?|networks?|variants?|baselines?|agents?|name|llms?"
    ),
    "parts": _words(r"backbones?|arch(?:itectures?)?|encoders?|detectors?|base|features?|decoders?|frameworks?|lm"),
    "benchmarks": _words(r"data ?sets?|benchmarks?|corpus|corpora|test ?sets?|env(?:ironment)?s?|games?"),
    "tasks": _words(r"tasks?|domains?|languages?|categor(?:y|ies)|class(?:es)?|subsets?|scenes?|scale"),
    "metrics": _words(r"metrics?|measures?"),
    "sources": _words(r"venue|years?|ref(?:erence)?s?|pub(?:lications?)?|source|conf(?:erence)?"),
    "training": _words(r"(?:pre-?)?train\w*|data|sup(?:ervision)?|extra"),
    "kinds": _words(r"types?|modalit(?:y|ies)|family|groups?|paradigm|settings?|setup"),
    "sizes": PARAMETERS,
    "costs": COSTS,
    "shots": _words(r"shots?"),
}
"""What stands above a column of labels."""

QUOTED = _words(
    r"previous|prior|existing|published|baselines?|state.of.the.art|sota|related|others?|literature|leaderboard"
    r"|re-?impl\w*|repro\w*|our (?:impl|run|result|repr|re-)\w*"
)
VARIANT = re.compile(r"\s*(?:[+↪↳⌞└]|[-–−](?=\s*\w)|w/|w\.|wo?/|with(?:out)? )", re.IGNORECASE)
WEAKENED = re.compile(r"w/o|\bwo\b|w\.o\.|without", re.IGNORECASE)
ONLY_SORTS = re.compile(
    r"(?:(?:literature|ours?|proposed|this|previous|prior|existing|published|others?|baselines?|results?|works?|models?|methods?)\W*)+",
    re.IGNORECASE,
)

CAPTION_CUES = {
    name: re.compile(pattern, re.IGNORECASE)
    for name, pattern in {
        "ablation": r"ablat|effects? of|effectiveness|impact of|influence of|importance|contribution|component",
        "varying": r"varying|different|various|variant|with and without|w/o|w\.r\.t|choice|analysis|study|sensitiv",
        "state_of_the_art": r"state.of.the.art|\bsota\b|previous|existing|prior|published|other (?:m|a|s)|baselines",
        "comparison": r"compar",
        "results": r"results?\b|performance|evaluat|scores?\b",
        "winning": r"outperform|best|bold|better|surpass|achiev",
        "no_results": r"statistic|hyper-? ?param|configuration|settings?\W*$"
        r"|example|number of|distribution|detail|summary",
        "costs": r"\btime|speed|efficien|latency|flops|complexity|memory|cost",
        "breakdown": r"per[- ](?:class|categ)|each|breakdown|by (?:type|categ|length)|transfer|robust",
        "people": r"human|user stud|prefer|annotat",
        "changes": r"relative|differences? (?:in|between)|improvements? (?:of|over)|gains? |drop|ratio of|correlation",
    }.items()
}
CAPTION_KINDS = {
    "comparison": "Comparison with state-of-the-art methods on the benchmark.",
    "results": "Main results: accuracy of the models on the test sets.",
    "ablation": "Ablation study on the effect of each component.",
    "sensitivity": "Results with different values of a parameter.",
    "statistics": "Statistics of the datasets.",
    "configuration": "Hyper-parameters and model configurations for training.",
    "costs": "Inference time, memory and computational cost.",
    "people": "Human evaluation and user study.",
}
"""Sentence-BERT says how near a caption is to each."""

COMMON_TERMS = re.compile(
    r"(?:[cdgr]nn|convnet|(?:bi)?lstm|gru|mlp|gan|[lv]?lm|mllm|[cg]pu|nlp|nmt|asr|ner|qa|rl|ai|\dd|sota)s?"
)
"""The keys of names that many papers "propose", and that are no paper's own."""
DIRECTION = re.compile(r"\w ?→ ?\w")
"""A subset, though its letters may spell a benchmark: "T→T" is not T&T."""
UNCHANGED = re.compile("clean|natural|benign", re.IGNORECASE)
"""Beside corrupted or attacked copies, this is the benchmark itself, unless the catalogue lists such a subset."""
PARTS_OF_THE_DATA = re.compile(
    r"(?!.*(?:train|model|method))(?:\S+ )?(?:task|subset|partition|language|domain)s?", re.IGNORECASE
)
"""As the whole head of a column of labels."""
THE_OTHERS = re.compile(r"\b(?:other|remaining|rest of the) (?:tasks|data ?sets|benchmarks)\b[^.;]*$", re.IGNORECASE)
"""In a caption, before what holds for the benchmarks that it does not name."""
