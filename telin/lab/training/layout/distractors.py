"""What stands on a page and is no region, though much of it looks like a table."""

import random
from collections.abc import Sequence

from telin.lab.latex.text import escaped

_TERMS = (
    r"\mathbf{W}_h x_t",
    r"\sum_{i=1}^{N} \log p(y_i \mid x_i)",
    r"\frac{\exp(s_{ij})}{\sum_k \exp(s_{ik})}",
    r"\lambda \|\theta\|_2^2",
    r"\sigma(U h_{t-1} + b)",
    r"\mathbb{E}_{z \sim q}[f(z)]",
    r"\alpha_t",
    r"\mathrm{softmax}(QK^\top)",
    r"\mathcal{L}_{\mathrm{cls}}",
)
_MATRIX = r"\begin{bmatrix} a_{11} & 0 & \cdots & 1 \\ 0 & a_{22} & \cdots & 0 \\ 1 & 0 & \cdots & a_{nn} \end{bmatrix}"
_CASES = r"\begin{cases} 1 & \text{if } s_i > \tau \\ 0 & \text{otherwise} \end{cases}"


def phrase(words: Sequence[str], rng: random.Random, fewest: int, most: int) -> str:
    """A run of the words, as plain text."""
    count = rng.randint(fewest, most)
    start = rng.randrange(max(1, len(words) - count))
    return " ".join(words[start : start + count])


def equation(rng: random.Random) -> str:
    if rng.random() < 0.12:
        return rf"\begin{{equation}}M = {rng.choice([_MATRIX, _CASES])}\end{{equation}}"
    lines = (f"{rng.choice('hyzLp')}_t &= {_sum(rng)}" for _ in range(rng.choice([1, 1, 1, 2, 3, 5])))
    environment = rng.choice(["align", "align", "align*"])
    return rf"\begin{{{environment}}}" + r"\\".join(lines) + rf"\end{{{environment}}}"


def algorithm(words: Sequence[str], rng: random.Random) -> str:
    def steps(most: int) -> str:
        return "".join(
            rng.choice([rf"\State $x \gets {_sum(rng)}$", rf"\State {escaped(phrase(words, rng, 2, 9))} "])
            for _ in range(rng.randint(1, most))
        )

    loops = "".join(
        rf"\For{{$t = 1$ to $T$}}{steps(4)}\If{{${rng.choice(_TERMS)} > 0$}}{steps(2)}\EndIf\EndFor"
        for _ in range(rng.randint(1, 2))
    )
    return (
        rf"\begin{{figure}}[{rng.choice('th')}]{rng.choice(['', 'SMALL'])}\hrule height.8pt\kern2pt"
        rf"\textbf{{Algorithm {rng.randint(1, 3)}}} {escaped(phrase(words, rng, 2, 9))}\par\kern2pt\hrule\kern2pt"
        rf"\begin{{algorithmic}}[{rng.randint(0, 1)}]\Require {escaped(phrase(words, rng, 3, 14))} {steps(3)}{loops}"
        r"\end{algorithmic}\kern2pt\hrule\end{figure}"
    ).replace("SMALL", r"\small")


def author_block(words: Sequence[str], rng: random.Random) -> str:
    names = [word.capitalize() for word in words if word.isalpha() and len(word) > 4] or ["Anonymous"]
    font = rng.choice([r"\bfseries ", r"\large ", ""])

    def name() -> str:
        return f"{{{font}{phrase(names, rng, 2, 2)}}}"

    def address() -> str:
        lines = [phrase(names, rng, 2, 4) for _ in range(rng.randint(1, 3))]
        return r"\\".join([*lines, rf"\texttt{{\small {rng.choice(names).lower()}@example.org}}"])

    if rng.random() < 0.5:
        people = r"\quad ".join(name() for _ in range(rng.randint(2, 7)))
        return rf"{people}\\[4pt]{address()}\par"
    blocks = (rf"\begin{{tabular}}[t]{{c}}{name()}\\{address()}\end{{tabular}}" for _ in range(rng.randint(2, 6)))
    return r"{\lineskip=12pt " + r"\hspace{2em} ".join(blocks) + r"\par}"


def margin_stamp(rng: random.Random) -> str:
    """The sideways stamp on the first page of a preprint."""
    stamp = rf"\rotatebox{{90}}{{\color{{gray}}\huge arXiv:{rng.uniform(1300, 2500):.5f}v1 [cs.CL] 12 Mar 2019}}"
    return rf"\AddToHookNext{{shipout/background}}{{\put(18,-560){{{stamp}}}}}"


def _sum(rng: random.Random) -> str:
    return " + ".join(rng.sample(_TERMS, rng.randint(1, 2)))
