"""The state of optimizers and schedulers, which must resume with the steps that were to come."""

from functools import partial
from typing import Any, Callable, Dict, Iterator, Tuple

from torch import nn, optim
from torch.optim import lr_scheduler

from .kind import Kind, Numbers, filled, numbers, wave

RATE, STEPS = 0.1, 3
OPTIMIZERS: Dict[str, Dict[str, Any]] = {
    "SGD": {"momentum": 0.9},
    **{name: {} for name in ("Adam", "AdamW", "RMSprop", "Adagrad", "Adadelta", "Adamax", "RAdam")},
}
SCHEDULERS: Dict[str, Dict[str, Any]] = {
    "StepLR": {"step_size": 2},
    "MultiStepLR": {"milestones": [2, 5]},
    "ExponentialLR": {"gamma": 0.5},
    "CosineAnnealingLR": {"T_max": 10},
    "CosineAnnealingWarmRestarts": {"T_0": 4},
    "LambdaLR": {"lr_lambda": lambda epoch: 1 / (2 + epoch)},
    "OneCycleLR": {"max_lr": 1.0, "total_steps": 10},
    "CyclicLR": {"base_lr": 0.01, "max_lr": 1.0, "step_size_up": 4},
    "ReduceLROnPlateau": {"patience": 3},
}


class Training:
    def __init__(self, optimizer: str, scheduler: str = "") -> None:
        self.model = filled(nn.Linear(4, 3))
        build = getattr(optim, optimizer)
        self.optimizer = build(self.model.parameters(), lr=RATE, **OPTIMIZERS[optimizer])
        self.parts = {"model": self.model, "optimizer": self.optimizer}
        if scheduler:
            build = getattr(lr_scheduler, scheduler)
            self.parts["scheduler"] = build(self.optimizer, **SCHEDULERS[scheduler])

    def steps(self) -> Numbers:
        """The rate after each step, or with no scheduler how far the weights moved."""
        start, rates = self.model.weight.detach().clone(), []
        scheduler = self.parts.get("scheduler")
        for _ in range(STEPS):
            self.optimizer.zero_grad()
            self.model(wave(2, 4)).pow(2).mean().backward()
            self.optimizer.step()
            if scheduler:
                needs_loss = isinstance(scheduler, lr_scheduler.ReduceLROnPlateau)
                scheduler.step(1.0) if needs_loss else scheduler.step()
                rates.append(float(self.optimizer.param_groups[0]["lr"]))
        return rates or numbers(self.model.weight - start)


def kinds() -> Iterator[Kind]:
    builders = {"optimizer/" + name: partial(Training, name) for name in OPTIMIZERS}
    builders.update({"scheduler/" + name: partial(Training, "SGD", name) for name in SCHEDULERS})
    for name, build in builders.items():
        yield Kind(name, partial(_make, build), partial(_resumed, build), needs=build)
    yield Kind("optimizer/pickled-Adam", _make_whole, _resumed_whole)


def _trained(build: Callable[[], Training]) -> Training:
    training = build()
    training.steps()
    return training


def _make(build: Callable[[], Training]) -> Tuple[Any, Numbers]:
    """A state dict shares its tensors with the original, so a twin goes on."""
    state = {name: part.state_dict() for name, part in _trained(build).parts.items()}
    return state, _trained(build).steps()


def _resumed(build: Callable[[], Training], state: Any) -> Numbers:
    training = build()
    for name, part in training.parts.items():
        part.load_state_dict(state[name])
    return training.steps()


def _make_whole() -> Tuple[Any, Numbers]:
    build = partial(Training, "Adam")
    return _trained(build).parts, _trained(build).steps()


def _resumed_whole(parts: Any) -> Numbers:
    training = Training("Adam")
    training.model, training.optimizer = parts["model"], parts["optimizer"]
    return training.steps()
