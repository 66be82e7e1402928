"""Saves each fork from importing torch._dynamo, without changing what any check sees.

The first optimizer of a process imports it, which takes seconds. But having it loaded changes
verdicts: `torch.utils.checkpoint` is an attribute only afterwards. So a check first runs without
it, and is put off if it reaches that import. For the checks put off, the parent loads it and hides
all that came with it until the check imports any of it.
"""

import importlib
import sys
import warnings
from importlib.machinery import ModuleSpec
from typing import Any, Callable, Dict, List, Optional, Tuple

SLOW_MODULE = "torch._dynamo"


class _Tripwire:
    def __init__(self, on_import: Callable[[], None]) -> None:
        self._on_import = on_import

    def find_spec(self, name: str, *_: Any) -> None:
        if name == SLOW_MODULE:
            self._on_import()


def before_slow_import(callback: Callable[[], None]) -> None:
    sys.meta_path.insert(0, _Tripwire(callback))


class _HiddenModules:
    def __init__(self, modules: Dict[str, Any], caught: List[warnings.WarningMessage]) -> None:
        self._modules, self._caught = modules, caught
        self._attributes: List[Tuple[Any, str, Any]] = []
        for name, module in modules.items():
            parent_name, _, attribute = name.rpartition(".")
            parent = sys.modules.get(parent_name)
            if parent and parent_name not in modules and vars(parent).get(attribute) is module:
                self._attributes.append((parent, attribute, vars(parent).pop(attribute)))
        for name in modules:
            del sys.modules[name]

    def find_spec(self, name: str, *_: Any) -> Optional[ModuleSpec]:
        loader: Any = self
        return ModuleSpec(name, loader) if name in self._modules else None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: Any) -> None:
        """The import system returns whatever is in sys.modules after this."""
        sys.meta_path.remove(self)
        sys.modules.update(self._modules)
        for parent, attribute, value in self._attributes:
            setattr(parent, attribute, value)
        for each in self._caught:
            warnings.warn_explicit(each.message, each.category, each.filename, each.lineno)


def load_hidden() -> None:
    before = set(sys.modules)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        importlib.import_module(SLOW_MODULE)
    loaded = {name: module for name, module in sys.modules.items() if name not in before}
    # Other packages have no effect on torch's attributes, and some look themselves up by name.
    hidden = {name: module for name, module in loaded.items() if name.startswith("torch.")}
    sys.meta_path.insert(0, _HiddenModules(hidden, caught))
