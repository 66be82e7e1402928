"""Counts what the shipped tables hold. It runs no torch."""

from collections import Counter

from measuring import MATRIX, RELEASES, ROOT
from packaging.specifiers import SpecifierSet

from canitorch.answers.census import Census
from canitorch.core.project import SHIPPED_RESULTS, Project
from canitorch.subjects.cases.history import host_history
from canitorch.subjects.cases.loading import load_table
from canitorch.subjects.values.findings import all_findings

census = Census(MATRIX, [SHIPPED_RESULTS])


def libraries():
    table, ended, declared, today = census.libraries, Counter(), Counter(), Counter()
    for name in MATRIX.libraries:
        sound = table.ever_working(name, table.versions(name))
        for torch in table.releases:
            for version, run in table.runs(name, torch).items():
                ended[run.status] += 1
                if run.declares is not None and version in sound and not run.is_gap:
                    side = "admitted" if torch in SpecifierSet(run.declares) else "excluded"
                    declared[f"{side}, {run.status}"] += 1
        for version in table.versions(name):
            for run in table.with_newest(name, version).values():
                today["fails" if not run.works else "pinned" if run.held else "works"] += 1
    print(f"{len(MATRIX.libraries)} libraries on {len(table.releases)} releases: {dict(ended)}")
    print(f"  by the declared range: {dict(declared)}\n  with today's dependencies: {dict(today)}")
    read = census.packages.read
    versions = sum(len(census.packages.versions(each)) for each in read)
    print(f"names of {versions} versions of {len(read)} packages")


def values():
    findings = all_findings(census.values)
    recent = sum(each.example.after.startswith("2.") for each in findings)
    print(f"{census.values.count()} calls: {len(findings)} findings, {recent} of them in 2.x")


def checkpoints():
    table = census.checkpoints
    files = sum(len(each.saved_on) for each in table.alike)
    loads = sum(len(each.saved_on) * len(each.loaded) for each in table.alike)
    print(f"{len(table.kinds)} kinds of checkpoint: {files} files, {loads} loads")


def without_gpu():
    table = load_table(Project(ROOT, SHIPPED_RESULTS, (), ROOT / "reports/site"))
    outcomes, claims = Counter(), Counter()
    for case in table.cases:
        for check in case.checks:
            history = host_history(table, case, check)
            outcomes.update({outcome: len(releases) for outcome, releases in history.items()})
            for claim in (each for each in case.claims_about(check) if each.device == "cuda"):
                seen = [outcome for outcome, on in history.items() if set(claim.torch) & set(on)]
                claims[f"reported {claim.status}: {' and '.join(seen) or 'not run'}"] += 1
    print(f"CUDA without a GPU: {dict(outcomes)}\n  against the threads: {dict(claims)}")


operators = {name.rpartition(".")[2] for name in census.operators.names("cpu")}
print(f"{len(RELEASES)} releases, {len(operators)} operators")
libraries()
values()
checkpoints()
without_gpu()
