"""The census of operators and dtypes, as the site's scripts take it."""

from operator import attrgetter

from canitorch.answers.census import Census
from canitorch.core.matrix.model import WITHOUT_GPU, Target
from canitorch.core.published import Json
from canitorch.site.census.parts import FOR_PAGES, Histories, Parts
from canitorch.site.census.prepared_answers import kernel_errors
from canitorch.subjects.operators.model import DTYPES, OPERATORS, OperatorResult


def operator_parts(census: Census) -> Parts:
    builds = {device: census.known.of(census.operators.builds(device)) for device in OPERATORS}
    measured = {device: each for device, each in builds.items() if each}
    yield "operators", {device: _operators(census, device) for device in measured}
    yield "kernel-errors", kernel_errors(census)
    yield FOR_PAGES, {"operators": measured}


def _operators(census: Census, device: Target) -> Json:
    columns = [*census.known, *census.other_builds(device)]
    values = Histories[OperatorResult](
        attrgetter("status", "message", "result", "backward", "backward_message")
    )
    operators = {
        name: {
            dtype: values.history(
                [census.operators.call(name, dtype, each, device) for each in columns]
            )
            for dtype in DTYPES
        }
        for name in census.operators.names(device)
    }
    provenance = {
        t: each.provenance for t in columns if (each := census.operators.column(t, device))
    }
    return {
        "columns": columns,
        "releases": len(census.known),
        "without_gpu": device == WITHOUT_GPU,
        "hardware": {torch: each.gpu or each.cpu for torch, each in provenance.items()},
        "builds": census.known.grouped((census.matrix.builds_of([t]), t) for t in provenance),
        "operators": operators,
        "values": values.values,
    }
