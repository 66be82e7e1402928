"""What `check` says of a repository, and how much of that `--fix` would mend. It edits nothing.

python benchmarks/check_repositories.py FOLDER ...
"""

import json
import subprocess
import sys
from collections import Counter

total = Counter()
for folder in sys.argv[1:]:
    own = Counter()
    for name, options in {"safe": [], "with unsafe": ["--unsafe-fixes"]}.items():
        command = [sys.executable, "-m", "canitorch", "check", folder, "--to=latest", "--diff"]
        answer = json.loads(
            subprocess.run([*command, *options, "--json"], capture_output=True).stdout
        )
        own[f"{name}, edits"], own[f"{name}, left"] = len(answer["fixed"]), len(answer["left"])
    print(folder, dict(own))
    total += own
print(dict(total))
