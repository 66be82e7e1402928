"""What Python itself has removed. Code that needs it does fail there, and is not merely too new."""

import re
import sys
from typing import Optional

from .events import Json
from .words import words

ABSTRACT_CLASSES = """Awaitable Coroutine AsyncIterable AsyncIterator AsyncGenerator Hashable
    Iterable Iterator Generator Reversible Sized Container Callable Collection Set MutableSet
    Mapping MutableMapping MappingView KeysView ItemsView ValuesView Sequence MutableSequence"""
# Modules, their names, and methods, which begin with a dot. By the minor version that dropped them.
REMOVED = {
    8: words("macpath time.clock platform.linux_distribution platform.dist cgi.escape"),
    9: words("""dummy_threading fractions.gcd base64.encodestring base64.decodestring
        sys.setcheckinterval sys.getcheckinterval plistlib.readPlist .isAlive .getchildren
        .getiterator"""),
    10: [*words("formatter parser symbol"), *("collections." + e for e in words(ABSTRACT_CLASSES))],
    11: words("binhex inspect.getargspec inspect.formatargspec asyncio.coroutine"),
    12: words("""imp distutils asynchat asyncore smtpd configparser.SafeConfigParser
        pkgutil.ImpImporter importlib.find_loader ssl.wrap_socket ssl.match_hostname .readfp
        .assertEquals .assertNotEquals .assertAlmostEquals .assertNotAlmostEquals .assert_
        .assertRegexpMatches .assertNotRegexpMatches .assertRaisesRegexp .assertDictContainsSubset
        .failUnless .failIf .failUnlessEqual .failIfEqual .failUnlessRaises
        .failUnlessAlmostEqual .failIfAlmostEqual"""),
    13: words("""aifc audioop cgi cgitb chunk crypt imghdr lib2to3 mailcap nntplib pipes sndhdr
        sunau telnetlib uu xdrlib unittest.makeSuite"""),
}
MISSING = [
    (re.compile(r"No module named '(\w+)'"), r"\1"),
    (re.compile(r"module '([\w.]+)' has no attribute '(\w+)'"), r"\1.\2"),
    (re.compile(r"cannot import name '(\w+)' from '([\w.]+)'"), r"\2.\1"),
    (re.compile(r"'[\w.]+' object has no attribute '(\w+)'"), r".\1"),
]


def removal_behind(error: Json) -> Optional[str]:
    for pattern, template in MISSING:
        found = pattern.match(error["message"])
        for minor, names in REMOVED.items() if found else ():
            if found and found.expand(template) in names and sys.version_info >= (3, minor):
                return (
                    "Python 3.{} removed {}, whatever the torch: replace it, or add "
                    "--python-version 3.{}"
                ).format(minor, found.expand(template).lstrip("."), minor - 1)
    return None
