import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.docs.reference import PATH, reference
from tests.support.scripts import REPO

PAGES = [REPO / "README.md", *sorted((REPO / "docs").glob("*.md")), REPO / "samples/README.md"]


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
    )


def shell(script):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run(
        ["bash", "-c", script], capture_output=True, text=True, env=os.environ | {"PATH": path}
    )


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "(?:sh|python)")], ids=lambda page: page.name)
def test_a_page_s_commands_run(endpoint, page):
    shutil.copytree(REPO / "samples", "samples")
    for block in blocks(page, "sh"):
        # Exit code 1 is a finding, and a scripted reviewer has many.
        ran = shell(f"trap '[ $? -le 1 ] || exit 2' ERR\n{block}\nexit 0")
        assert ran.returncode == 0 and "Traceback" not in ran.stderr, f"{block}\n{ran.stderr}"
    for block in blocks(page, "python"):
        subprocess.run([sys.executable, "-c", block], check=True, capture_output=True)


def test_the_command_reference_is_current():
    assert PATH.read_text(encoding="utf-8") == reference(), "Run: python -m tests.docs.reference"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_ci_calls_the_readme_s_test_command():
    [command] = [block.strip() for block in blocks(REPO / "README.md", "bash") if "pytest" in block]
    assert command in (REPO / ".ci/run").read_text()


def test_the_pre_commit_hook_fails_on_a_placeholder_only():
    [hook] = yaml.safe_load((REPO / ".pre-commit-hooks.yaml").read_text())
    command = " ".join([hook["entry"], *hook["args"], "spec.md"])
    Path("spec.md").write_text("# Refunds\n\nThe limit is TBD.\n")
    assert shell(command).returncode == 1
    Path("spec.md").write_text("# Refunds\n\nThe limit is 200 euros.\n")
    assert shell(command).returncode == 0


def test_a_built_wheel_holds_everything_that_a_run_needs(endpoint):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", Path.cwd() / "dist"]
    subprocess.run(build, cwd=REPO, check=True, capture_output=True)
    shutil.unpack_archive(next(Path("dist").glob("*.whl")), "site", "zip")
    # The working folder comes first on the path, ahead of the checkout.
    script = "import cli, engine, sys; print(engine.__file__); sys.exit(cli.main())"
    for job in ("write article Retries --out a.html", "checklist eval core --rules-only"):
        printed = subprocess.check_output([sys.executable, "-c", script, *job.split()], cwd="site", text=True)
        assert printed.startswith(str(Path("site/engine").resolve()))
    assert "Retries" in Path("site/a.html").read_text(encoding="utf-8")
