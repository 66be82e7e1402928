"""Does this work on that PyTorch? Measured on every release.

docs/reference/python.md describes the names below. They are imported on first use.
"""

__version__ = "0.2.0"
__all__ = [
    "ApiAnswer",
    "BadInput",
    "CanitorchError",
    "CheckAnswer",
    "CheckpointAnswer",
    "CouldNotRun",
    "DiffAnswer",
    "FixAnswer",
    "KeywordAnswer",
    "LibraryNameAnswer",
    "StackAnswer",
    "TryAnswer",
    "WhyAnswer",
    "api",
    "check",
    "check_checkpoints",
    "diff",
    "fix",
    "stack",
    "try_script",
    "why",
]

TYPE_CHECKING = False  # importing typing would take as long as Python's own start
if TYPE_CHECKING:
    from canitorch.questions import (
        ApiAnswer,
        BadInput,
        CanitorchError,
        CheckAnswer,
        CheckpointAnswer,
        CouldNotRun,
        DiffAnswer,
        FixAnswer,
        KeywordAnswer,
        LibraryNameAnswer,
        StackAnswer,
        TryAnswer,
        WhyAnswer,
        api,
        check,
        check_checkpoints,
        diff,
        fix,
        stack,
        try_script,
        why,
    )
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'canitorch' has no attribute '{name}'")
        from canitorch import questions

        return getattr(questions, name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]


def load_ipython_extension(shell: object) -> None:
    from canitorch.magics import register

    register(shell)
