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
        _compare("cold", sides, [f"--torch={TEN}"], rounds=10, aim=1.03)
        _compare("warm", sides, ["--torch=all", "--warm"], rounds=30, aim=1.10)


def _compare(name, sides, options, rounds, aim):
    """The median of the rounds' ratios. Each side goes first in turn, with a holder of its own."""

    def took(folder):
        variables = {"XDG_RUNTIME_DIR": str(folder)}
        return canitorch("try", "it.py", *options, *sides[folder], cwd=folder, variables=variables)

    orders = [list(sides)[:: -1 if at % 2 else 1] for at in range(1 + rounds)]
    seconds = [{folder: took(folder) for folder in order} for order in orders][1:]
    pairs = [[each[folder] for folder in sides] for each in seconds]
    ratio = statistics.median(confined / unconfined for confined, unconfined in pairs)
    confined, unconfined = map(statistics.median, zip(*pairs, strict=True))
    figures = f"{ratio:.3f} x ({confined:.2f} s against {unconfined:.2f} s)"
    report(f"confined against unconfined, {name}", figures, ratio <= aim)
