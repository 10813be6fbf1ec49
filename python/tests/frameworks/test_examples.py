"""The examples and the Python in the docs, as a user runs them."""

import re
import subprocess
import sys

import pytest
from harness import ROOT
from harness import elsewise as command


def run_script(server, *arguments):
    server.start()
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stderr
    assert set(re.findall(r"elsewise: (\w+ \w+)", done.stderr)) <= {"recording to"}, done.stderr
    return done.stdout


EXAMPLES = sorted({path.name for path in (ROOT / "examples").glob("*.py")} - {"lander.py"})


@pytest.mark.parametrize("example", EXAMPLES)
def test_an_example_ends_with_an_answer_that_the_agent_has_checked(own_server, example):
    assert "Checked against the agent" in run_script(own_server, ROOT / "examples" / example)
    [run] = own_server.runs.iterdir()
    assert [own_server.info(run.name)[key] for key in ("state", "vanished", "dropped")] == ["finished", 0, 0]


def test_the_readmes_lander_is_audited_and_rescued(own_server, tmp_path, monkeypatch):
    monkeypatch.setenv("BROWSER", "true")
    assert "have had a return of" in run_script(own_server, ROOT / "examples/lander.py", "1")
    assert (tmp_path / "rescue.gif").read_bytes().startswith(b"GIF89a")
    report = (tmp_path / "audit.html").read_text(encoding="utf-8")
    assert "How it fails" in report
    assert {"gif", "png"} <= set(re.findall(r'src="data:image/(\w+)', report))


def script_of(page):
    return "\n".join(re.findall(r"^```python run\n(.*?)^```", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL))


PAGES = [str(path.relative_to(ROOT)) for pattern in ("*.md", "docs/*/*.md") for path in sorted(ROOT.glob(pattern))]
STORY = "docs/guide/audit.md"


def test_the_worked_story_finds_its_flaw_and_keeps_it_fixed(own_server, monkeypatch):
    monkeypatch.setenv("BROWSER", "true")
    monkeypatch.setenv("ELSEWISE_PYTHON", sys.executable)
    assert "ignores the pole angular velocity" in run_script(own_server, "-c", script_of(STORY))
    assert "1 of 1 check holds" in command("check", "checks/ignored.json", "--agent", "model.zip")


@pytest.mark.parametrize("page", [page for page in PAGES if script_of(page) and page != STORY])
def test_the_python_blocks_of_a_page_run_in_order(own_server, page):
    run_script(own_server, "-c", script_of(page))
