"""The sessions that CI calls, in a project that `init` made, with git and a stand-in for gh."""

import json
import os
import subprocess
import sys

import pytest
from package_index import serving, wheel
from support import MIDDLE, OLD, canitorch, snapshot, write_case

GH = """#!/bin/sh
echo "$1 $2" >> "$0.calls"
if [ "$2" = list ]; then cat "$0.open"; else echo the-address; fi
"""


def git(folder, *arguments):
    command = ["git", "-c", "user.name=a", "-c", "user.email=a@a.invalid", *map(str, arguments)]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def nox(project, session, *arguments, env=None, expect=0):
    clean = {name: value for name, value in os.environ.items() if not name.startswith("GITHUB_")}
    done = subprocess.run(
        [sys.executable, "-m", "nox", "-s", session, "--", *arguments],
        cwd=project,
        env=clean | {name: str(value) for name, value in (env or {}).items()},
        capture_output=True,
        text=True,
    )
    assert done.returncode == expect, done.stdout + done.stderr
    return done


@pytest.fixture
def team(tmp_path):
    folder = tmp_path / "a team"
    canitorch("init", folder, f"--torch={OLD}")
    canitorch("run", "--no-report", cwd=folder)
    git(folder, "init", "--initial-branch=main")
    git(folder, "add", ".")
    git(folder, "commit", "-m", "Start")
    return folder


@pytest.mark.slow
def test_the_scheduled_steps_with_a_new_release_and_a_lost_shard(team, project, tmp_path):
    write_case(project, "builds_the_environment", "def test_it(): pass")
    canitorch("run", f"--torch={MIDDLE}", "--no-report", cwd=project)
    before = snapshot(team / "reports/results")
    output, summary = tmp_path / "output", tmp_path / "summary"
    with serving([wheel(OLD, "3.7"), wheel(MIDDLE, "3.7")]) as (variables, _):
        nox(team, "plan", "--shards=2", env=variables | {"GITHUB_OUTPUT": output})
    assert output.read_text() == 'shards=["cpu-1", "cpu-2"]\n'

    nox(team, "measure", "cpu-2")
    assert snapshot(team / "reports/results") == before
    nox(team, "publish", env={"GITHUB_STEP_SUMMARY": summary})
    news = summary.read_text()
    assert "- cpu-1: `it did not finish`" in news
    assert f"## From {OLD} to {MIDDLE} on cpu\n\n### Fixed\n\n- `integer-division::" in news
    assert "Lost coverage" not in news
    after = snapshot(team / "reports/results")
    assert before.items() < after.items()
    own_census = canitorch("api", "torch.add", "--results=reports/results", "--json", cwd=team)
    assert own_census.json["releases"] == [MIDDLE]
    assert MIDDLE in (team / "reports/site/index.html").read_text()

    nox(team, "measure", "cpu-2")
    nox(team, "publish")
    assert snapshot(team / "reports/results") == after


def test_new_results_are_proposed_once(team, tmp_path):
    gh, remote = tmp_path / "bin/gh", tmp_path / "remote.git"
    gh.parent.mkdir()
    gh.write_text(GH)
    gh.chmod(0o755)
    git(tmp_path, "clone", "--bare", team, remote)
    git(team, "remote", "add", "origin", remote)
    (team / "reports/service").mkdir()
    (team / "reports/service/summary.md").write_text("News")
    path = {"PATH": f"{gh.parent}{os.pathsep}{os.environ['PATH']}"}
    assert "no new results" in nox(team, "propose", env=path).stderr

    with (team / "matrix.yaml").open("a") as matrix:
        matrix.write("# edited\n")
    (team / "private.txt").write_text("not for the branch")
    before = git(team, "status", "--short")
    for from_a_fork in (True, False):
        open_ones = [{"url": "the-address", "isCrossRepository": from_a_fork}]
        gh.with_suffix(".open").write_text(json.dumps(open_ones))
        assert "the-address" in nox(team, "propose", env=path).stderr
    assert gh.with_suffix(".calls").read_text() == "pr list\npr create\npr list\npr edit\n"
    assert git(remote, "diff", "--name-only", "main", "canitorch/results") == "matrix.yaml\n"
    assert git(team, "status", "--short") == before


def test_a_pull_request_measures_only_its_cases(team):
    before = snapshot(team / "reports/results")
    git(team, "switch", "--create", "mine")
    assert "No case has changed" in nox(team, "pull-request").stdout
    write_case(team, "new", "def test_it(): assert torch.ones(1).item() == 2")
    summary = nox(team, "pull-request", expect=1).stdout
    assert f"`new::test_it` on {OLD} cpu: not-run to wrong\n  - `(unexpected)" in summary
    assert "integer-division" not in summary
    assert snapshot(team / "reports/results") == before
