"""torch._six was emptied, then removed

torch._six was a private module of Python 2 compatibility names, which many projects imported all
the same. It lost container_abcs first, and later the whole module went. Its names were only aliases
for the standard library's.
"""

CASE = {
    "sources": [
        "https://github.com/InternLM/InternLM/issues/109",
        "https://github.com/facebookresearch/Kats/issues/146",
    ],
    "change": "deliberate",
    "tags": ["removed"],
    "keywords": ["torch._six missing", "container_abcs", "string_classes", "import inf"],
    "apis": ["torch._six"],
    "signatures": [
        "No module named 'torch._six'",
        "module 'torch' has no attribute '_six'",
        "cannot import name '*' from 'torch._six'",
    ],
}


def test_import_inf():
    """Import inf from torch._six."""
    from torch._six import inf

    assert inf == float("inf")


def test_import_container_abcs():
    """Import container_abcs from torch._six."""
    from torch._six import container_abcs

    assert isinstance((3, 3), container_abcs.Iterable)


def test_import_string_classes():
    """Import string_classes from torch._six."""
    from torch._six import string_classes

    assert isinstance("label", string_classes)


def test_workaround_standard_library():
    """Use math.inf, collections.abc and (str, bytes)."""
    import collections.abc as container_abcs
    from math import inf

    string_classes = (str, bytes)
    assert inf == float("inf")
    assert isinstance((3, 3), container_abcs.Iterable)
    assert isinstance("label", string_classes)
