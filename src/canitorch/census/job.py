"""The census as a job for any backend, or for a bundle."""

from canitorch.backends.protocol import Job
from canitorch.census.model import DTYPES, METHOD
from canitorch.matrix.model import Device

TIME_LIMIT = 1800


def census_job(device: Device) -> Job:
    """A CUDA cell only calls the operators. Names belong to the build: its CPU cell lists them."""
    parameters = {"method": METHOD, "dtypes": list(DTYPES), "names": device == "cpu"}
    return Job("census.job", parameters, time_limit=TIME_LIMIT)
