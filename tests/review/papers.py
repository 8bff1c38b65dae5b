"""Invented papers with tables of the shapes that a review meets."""

from tests.builders import paper, table


def on_images(model, metric, scores, dataset="ImageNet"):
    labels = ("ResNet-50 [1]", "DeiT-S [2]", "Swin-T [3]", f"{model} (ours)")
    lines = "\n".join(f"{label} | {score}" for label, score in zip(labels, scores.split(), strict=True))
    text = f"{model} for {{task Image Classification}}\nWe propose {{model {model}}}. We use {{dataset {dataset}}}."
    return paper(text, table(f"Model | {metric}\n---\n{lines}", f"Comparison with the state of the art on {dataset}."))


GROUPS = paper(
    "Wide Memories for {task Language Modeling}\nWe propose {model WideMem}, and test it on {dataset text8}.",
    table(
        """Model | #Params | dev bpc | test bpc
        ---
        Small models | < | < | <
        AshRNN [1] | 35M | - | 1.29
        BirchRNN [2] | 45M | - | 1.27
        CedarNet [3] | 38M | 1.05 | 1.12
        WideMem (ours) | 38M | 1.04 | *1.11
        ---
        Large models | < | < | <
        ElmNet [4] | 235M | 1.06 | 1.13
        FirNet [5] | 277M | - | 1.09
        WideMem-L (ours) | 114M | 1.02 | *1.08""",
        "Comparison with the state of the art on text8.",
    ),
)
READING = paper(
    "Open Readers\nWe propose {model Reedy}. We evaluate on {dataset RACE}, and report {metric accuracy}.",
    table(
        """Model | RACE-middle | Len.
        ---
        AshLM [1] | 58.4 | 45.5
        BirchLM [2] | 64.3 | 47.5
        Reedy (ours) | 67.9 | 51.6""",
        "Reading comprehension, compared with prior work. Zero-shot accuracy.",
    ),
)
SPANS = paper(
    "SpanNet for {task Question Answering}\nWe propose {model SpanNet}. We use {dataset SQuAD}.",
    table(
        "Model | EM | F1\n---\nAshQA [1] | 68.0 | 77.3\nBirchQA [2] | 72.3 | 80.7\nSpanNet (ours) | *80.1 | *87.4",
        "Comparison with prior work on SQuAD.",
    ),
)
