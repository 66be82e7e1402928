"""What confinement costs a `try`, cold and warm, against the same command with --unconfined."""

import statistics

from measuring import canitorch, report
from warm_cells import TEN, own_holder

SCRIPT = "import torch\nprint((torch.ones(2) + 1).tolist())\n"


def cost():
    with own_holder() as one, own_holder() as other:
        sides = {one: [], other: ["--unconfined"]}
        for folder in sides:
            (folder / "it.py").write_text(SCRIPT)
        _compare("cold", sides, [[f"--torch={each}"] for each in TEN.split(",")] * 7, aim=1.03)
        _compare("warm", sides, [["--torch=all", "--warm"]] * 41, aim=1.10)


def _compare(name, sides, rounds, aim):
    """Many short pairs, since the machine's speed drifts. Each side has a holder of its own."""

    def took(folder, options):
        variables = {"XDG_RUNTIME_DIR": str(folder)}
        return canitorch("try", "it.py", *options, *sides[folder], cwd=folder, variables=variables)

    ratios = []
    for at, options in enumerate(rounds):
        order = list(sides)[:: -1 if (at + at // 10) % 2 else 1]
        seconds = {folder: took(folder, options) for folder in order}
        confined, unconfined = map(seconds.get, sides)
        if options in rounds[:at]:  # the first fills the caches
            ratios.append(confined / unconfined)
    low, ratio, high = statistics.quantiles(ratios)
    figures = f"{ratio:.3f} x, the median of {len(ratios)} pairs; half lie in {low:.2f}-{high:.2f}"
    report(f"confined against unconfined, {name}", figures, ratio <= aim)
