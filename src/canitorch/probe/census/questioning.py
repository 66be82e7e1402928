"""Asks a built-in for its arguments, by calls that its parser refuses before anything runs."""

import re
from typing import Any, Dict, Iterable, List, Optional

import torch

from ..events import Json
from .signatures import NO_SUCH_KEYWORD

TOO_MANY = 40
MESSAGE_LIMIT = 1023  # torch cuts its message there
SEVERAL = "invalid combination of arguments"
UNFIT = object()


def question(function: Any, words: Iterable[str]) -> Json:
    """Gives the `refusal` of too many arguments. With one signature, also its `parameters`."""
    owner = [torch.ones(1)] if hasattr(function, "__objclass__") else []

    def refusal(arguments: List[Any], keywords: Dict[str, Any]) -> str:
        try:
            function(*owner, *arguments, **keywords)
        except TypeError as error:
            return str(error)
        except Exception:
            pass
        return ""

    message = refusal([UNFIT] * TOO_MANY, {})
    for count in range(1, 10) if len(message) >= MESSAGE_LIMIT else ():
        shorter = refusal([UNFIT] * count, {})
        if "expected one of" in shorter and "didn't match" not in shorter:
            message = shorter
            break
    if SEVERAL in message or not re.match(r"\w+\(\)", message) or "takes no arg" in message:
        return {"refusal": message}
    return {"refusal": message, "parameters": _parameters(refusal, message, words)}


def _parameters(refusal: Any, message: str, words: Iterable[str]) -> Optional[List[str]]:
    """None unless the last call had every other word as a keyword, and was refused for that."""
    extra = {NO_SUCH_KEYWORD: UNFIT}
    counted = re.search(r"takes (?:from \d+ to )?(\d+) positional", message)
    arguments: List[Any] = []
    found = []
    for _ in range(int(counted.group(1)) if counted else 1):
        name = _complained_of(refusal([*arguments, UNFIT], extra))
        fitting = (v for v in _values() if _got_past(name, refusal([*arguments, v], extra)))
        value = next(fitting, UNFIT)
        if name is None or value is UNFIT:
            return None
        found.append(name + ("" if " missing " in refusal(arguments, extra) else "=?"))
        arguments.append(value)
    keywords = dict.fromkeys([NO_SUCH_KEYWORD, *words], UNFIT)
    for each in found:
        keywords.pop(each.partition("=")[0], None)
    found.append("*")
    for _ in range(TOO_MANY):
        answer = refusal(arguments, keywords)
        if re.search("unexpected keyword argument .{}".format(NO_SUCH_KEYWORD), answer):
            return found[:-1] if found[-1] == "*" else found
        name = _complained_of(answer)
        if name not in keywords:
            return None
        found.append(name + "=?")
        fitting = (
            v
            for v in _values()
            if _got_past(name, refusal(arguments, dict(keywords, **{str(name): v})))
        )
        keywords[name] = next(fitting, UNFIT)
    return None


def _complained_of(message: str) -> Optional[str]:
    found = re.search(r"argument '(\w+)' (?:\(position \d+\) )?(?:must|failed)", message)
    return found.group(1) if found else None


def _got_past(name: Optional[str], message: str) -> bool:
    is_at_the_end = " missing " in message or "unexpected keyword" in message
    return is_at_the_end or _complained_of(message) not in (None, name)


def _values() -> List[Any]:
    x = torch.ones(1)
    formats = [getattr(torch, "contiguous_format", None), torch.strided]
    return [x, 1, True, 1.5, [1], [x], [1.5], "cpu", torch.float32, None, ["a"], *formats]
