"""Sampler's constructor no longer takes data_source

The base class took a data_source and did nothing with it, and subclasses passed theirs up. The
argument was deprecated, and then the constructor was removed. The call now reaches object.__init__,
whose message mentions neither torch nor samplers, and which any class that passes arguments up to
object can get.
"""

from torch.utils.data.sampler import Sampler

CASE = {
    "sources": ["https://github.com/labomics/midas/issues/28"],
    "change": "deliberate",
    "tags": ["removed", "sampler"],
    "keywords": ["custom sampler super init", "sampler data_source", "batch sampler subclass"],
    "signatures": [
        "object.__init__() takes exactly one argument (the instance to initialize)",
        "`data_source` argument is not used and will be removed",
    ],
}


class Backwards(Sampler):
    def __init__(self, data_source):
        self.count = len(data_source)

    def __iter__(self):
        return reversed(range(self.count))


class BackwardsCallingBase(Backwards):
    def __init__(self, data_source):
        Sampler.__init__(self, data_source)
        self.count = len(data_source)


def test_pass_data_source():
    """Pass data_source to the base class's constructor."""
    assert list(iter(BackwardsCallingBase("abc"))) == [2, 1, 0]


def test_workaround_no_base_call():
    """Remove the call to the base class's constructor."""
    assert list(iter(Backwards("abc"))) == [2, 1, 0]
