"""The signatures of functions and constructors written in Python."""

import dis
import enum
import inspect
import warnings
from functools import lru_cache
from inspect import Parameter
from typing import Any, List, Optional

import torch

ANY_KEYWORD = "**kwargs"
NO_SUCH_KEYWORD = "canitorch_no_such_keyword"
MAX_DEFAULT = 80
Signature = List[str]


def of_function(function: Any, bound: bool = False) -> Optional[Signature]:
    """With `bound`, without its first parameter. None if it cannot be known."""
    if inspect.ismethod(function):
        function, bound = function.__func__, True
    if not inspect.isfunction(function):
        return None
    inner = _delegate(function)
    signature = _own_signature(function, bound) if inner is None else of_function(inner, bound)
    if signature is None or signature[-1:] == [ANY_KEYWORD]:
        return signature
    seems_closed = inner is None or _only_passes_on(function.__code__)
    return signature if seems_closed and _refuses_others(function) else [*signature, ANY_KEYWORD]


def _refuses_others(function: Any) -> bool:
    """By a real call, which gets no further than a wrapper."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            function(*[None] * function.__code__.co_argcount, **{NO_SUCH_KEYWORD: None})
    except Exception as error:
        return isinstance(error, TypeError) and NO_SUCH_KEYWORD in str(error)
    return False


def of_class(cls: type) -> Optional[Signature]:
    if type(cls).__call__ is not type.__call__ and inspect.isfunction(type(cls).__call__):
        return None
    new, init = cls.__new__, cls.__init__  # type: ignore[misc]
    if init is object.__init__:
        return of_function(new, bound=True)
    signature = of_function(init, bound=True)
    if signature == ["*args", ANY_KEYWORD]:
        return ["*args", *_options_of_base(cls, init), ANY_KEYWORD]
    may_return_another = inspect.isfunction(new) and new.__module__ != "typing"
    if signature is not None and may_return_another and signature[-1:] != [ANY_KEYWORD]:
        return [*signature, ANY_KEYWORD]
    return signature


def _options_of_base(cls: type, init: Any) -> Signature:
    """A constructor such as LSTM's names nothing, and hands all to its base."""
    inits = [vars(base)["__init__"] for base in cls.__mro__ if "__init__" in vars(base)]
    following = inits[inits.index(init) + 1 :] if init in inits else []
    signature = of_function(following[0], bound=True) if following else None
    return [each for each in signature or [] if "=" in each]


def _delegate(function: Any) -> Any:
    """The function behind a wrapper that takes any keyword."""
    if not function.__code__.co_flags & inspect.CO_VARKEYWORDS:
        return None
    if "if_false" in function.__code__.co_freevars:  # torch's dispatch on a flag, as in max_pool2d
        return inspect.getclosurevars(function).nonlocals["if_false"]
    return getattr(function, "__wrapped__", None)


@lru_cache(maxsize=None)
def _only_passes_on(code: Any) -> bool:
    """Whether each use of its **kwargs is to spread them into a call, and it names no option."""
    if code.co_kwonlyargcount or code.co_argcount > 1:
        return False
    keywords = code.co_varnames[code.co_argcount + bool(code.co_flags & inspect.CO_VARARGS)]
    instructions = list(dis.get_instructions(code))
    uses = [i for i in instructions if i.opname.endswith("FAST") and i.argval == keywords]
    spreads = [i for i in instructions if i.opname == "CALL_FUNCTION_EX" and i.arg]
    return 0 < len(uses) == len(spreads) and keywords not in code.co_cellvars


def _own_signature(function: Any, bound: bool) -> Optional[Signature]:
    if hasattr(function, "__signature__"):  # it claims another than the one that is enforced
        return None
    parameters = list(inspect.signature(function, follow_wrapped=False).parameters.values())
    if bound and parameters and parameters[0].kind != Parameter.VAR_POSITIONAL:
        del parameters[0]
    signature = [_spelt(each) for each in parameters]
    kinds = [each.kind for each in parameters]
    if Parameter.KEYWORD_ONLY in kinds and Parameter.VAR_POSITIONAL not in kinds:
        signature.insert(kinds.index(Parameter.KEYWORD_ONLY), "*")
    if Parameter.POSITIONAL_ONLY in kinds:
        signature.insert(kinds.count(Parameter.POSITIONAL_ONLY), "/")
    return signature


def _spelt(parameter: Parameter) -> str:
    if parameter.kind == Parameter.VAR_KEYWORD:
        return ANY_KEYWORD
    if parameter.kind == Parameter.VAR_POSITIONAL:
        return "*" + parameter.name
    if parameter.default is Parameter.empty:
        return parameter.name
    default = _literal(parameter.default)
    is_portable = len(default) <= MAX_DEFAULT and "/" not in default and "?" not in default
    return "{}={}".format(parameter.name, default if is_portable else "?")


def _literal(value: Any) -> str:
    """Source text that is the same on every run and every Python, or a question mark."""
    if isinstance(value, enum.Enum):
        return "{}.{}".format(type(value).__name__, value.name)
    if value is None or type(value) in (bool, int, float, str, torch.dtype, torch.layout):
        return repr(value)
    if type(value) in (tuple, list):
        items = ", ".join(map(_literal, value))
        return (
            "[{}]".format(items)
            if type(value) is list
            else "({})".format(items + ("," if len(value) == 1 else ""))
        )
    if inspect.isclass(value) or inspect.isroutine(value) or inspect.ismodule(value):
        return str(getattr(value, "__name__", "?"))
    return "{}" if type(value) is dict and not value else "?"
