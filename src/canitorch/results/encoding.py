"""A cell's results to and from the bytes of its file."""

import json
import re
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from canitorch.errors import BadInput
from canitorch.files import MEGABYTE, read_text
from canitorch.results.model import FORMAT, CellResults
from canitorch.validation import first_problem

Model = TypeVar("Model", bound=BaseModel)

MAX_RESULT_SIZE = 50 * MEGABYTE
LEFT_ALONE = "It was left as it is: restore it, or move it away."


def encode(cell: CellResults) -> bytes:
    """One line a check, so that a diff shows only news."""
    provenance = [f"  {json.dumps(key)}: {_line(each)}" for key, each in cell.provenance.items()]
    measurements = []
    for measurement in cell.measurements:
        checks = ",\n".join(
            f"   {json.dumps(key)}: [{','.join(map(_line, records))}]"
            for key, records in measurement.checks.items()
        )
        measurements.append(
            f'  {{"setup": {_line(measurement.setup)}, "checks": {{\n{checks}\n  }}}}'
        )
    lines = [
        f'{{"format": {cell.format}, "torch": "{cell.torch}", "device": "{cell.device}",',
        ' "provenance": {',
        ",\n".join(provenance),
        " },",
        ' "measurements": [',
        ",\n".join(measurements),
        " ]}\n",
    ]
    return "\n".join(lines).encode()


def read_cell(path: Path) -> CellResults:
    cell = parse_versioned(read_text(path, MAX_RESULT_SIZE), str(path), CellResults, FORMAT)
    records = [r for m in cell.measurements for each in m.checks.values() for r in each]
    if unknown := {record.provenance for record in records} - set(cell.provenance):
        raise BadInput(f"{path}: the provenance '{min(unknown)}' is not listed", LEFT_ALONE)
    for moment in {record.since for record in records}:
        require_real_moment(moment, str(path))
    return cell


def parse_versioned(text: str, name: str, model: type[Model], known_format: int) -> Model:
    """Any JSON file of ours that carries a `format`."""
    try:
        return model.model_validate_json(text)
    except ValidationError as error:
        declared = re.search(r'"format"\s*:\s*(\d{1,9})', text)
        if declared and int(declared[1]) > known_format:
            raise BadInput(
                f"{name} has format {declared[1]}, from a newer canitorch",
                "It was left as it is: upgrade to read it.",
            ) from error
        _, cause, _ = first_problem(error, model)
        raise BadInput(f"{name} is cut short or malformed: {cause}", LEFT_ALONE) from error


def require_real_moment(moment: str, name: str) -> None:
    try:
        if datetime.fromisoformat(moment).year > 2999:
            raise ValueError(moment)
    except ValueError as error:
        raise BadInput(f"{name}: {moment} is no date", LEFT_ALONE) from error


def schema() -> str:
    return json.dumps(CellResults.model_json_schema(), indent=1) + "\n"


def _line(model: BaseModel) -> str:
    return model.model_dump_json(exclude_defaults=True)
