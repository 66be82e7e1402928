"""Orders names for a list of what came or went: those that people meet come first."""

from collections.abc import Iterable

from canitorch.core.grouping import grouped
from canitorch.core.published import Json
from canitorch.subjects.cases.model import Case

IN_CASES = "Met in public reports"
# A judgement, and no count of use.
EVERYDAY = """
torch torch.Tensor torch.nn torch.nn.functional torch.nn.init torch.nn.utils torch.optim
torch.optim.lr_scheduler torch.utils.data torch.autograd torch.cuda torch.cuda.amp torch.amp
torch.linalg torch.fft torch.distributions torch.distributed torch.jit
""".split()


class NameGroups:
    def __init__(self, cases: Iterable[Case], modules: Iterable[str]) -> None:
        self._reported = {name for case in cases for check in case.repros for name in check.apis}
        self._modules = {*modules, *EVERYDAY}

    def of(self, names: Iterable[str]) -> dict[str, list[str]]:
        groups = grouped((self._group_of(name), name) for name in names)
        leading = [each for each in (IN_CASES, *EVERYDAY) if each in groups]
        others = sorted(groups.keys() - leading, key=lambda each: (each.count("."), each))
        return {group: groups[group] for group in [*leading, *others]}

    def data(self, states: Json) -> Json:
        numbers = states["names"]
        groups = [
            (group, self.leads(group), members, [numbers[name] for name in members])
            for group, members in self.of(numbers).items()
        ]
        return states | {"names": groups}

    @staticmethod
    def leads(group: str) -> bool:
        return group == IN_CASES or group in EVERYDAY

    def _group_of(self, name: str) -> str:
        """Its nearest module, but no deeper than an everyday one or torch.a.b."""
        name = name.partition("(")[0]
        if name in self._reported:
            return IN_CASES
        parts = name.split(".")
        owners = [".".join(parts[:end]) for end in range(min(len(parts) - 1, 3), 0, -1)]
        return next((each for each in owners if each in self._modules), name)
