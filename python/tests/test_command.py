"""The command that pip installs, in a checkout and on machines that the engine has no build for."""

import platform

import pytest
from harness import ROOT, python
from toys import Counter

import elsewise
import elsewise_command
from elsewise_command.platforms import obstacle, wheel_tag


def pretend(monkeypatch, system, machine, version):
    monkeypatch.setattr(platform, "system", lambda: system)
    monkeypatch.setattr(platform, "machine", lambda: machine)
    monkeypatch.setattr(platform, "mac_ver", lambda: (version, ("", "", ""), machine))
    monkeypatch.setattr(platform, "libc_ver", lambda: ("glibc" if version else "", version))


@pytest.mark.parametrize(
    ("machine", "tag"),
    [
        (("Linux", "aarch64", "2.28"), "manylinux_2_28_aarch64"),
        (("Darwin", "arm64", "14.0"), "macosx_13_0_arm64"),
        (("Windows", "AMD64", ""), "win_amd64"),
    ],
)
def test_the_wheel_is_for_the_machine_that_built_it(monkeypatch, machine, tag):
    pretend(monkeypatch, *machine)
    assert (obstacle(), wheel_tag()) == (None, f"py3-none-{tag}")


@pytest.mark.parametrize(
    ("machine", "cause"),
    [
        (("Darwin", "x86_64", "14.0"), "Intel Macs"),
        (("Linux", "x86_64", ""), "musl"),
        (("Linux", "x86_64", "2.17"), "glibc 2.28, and this is 2.17"),
        (("Linux", "ppc64le", "2.34"), "Linux on ppc64le"),
    ],
)
def test_without_an_engine_it_records_and_says_why_it_does_no_more(monkeypatch, tmp_path, notices, machine, cause):
    pretend(monkeypatch, *machine)
    with pytest.raises(SystemExit, match=cause):
        elsewise_command.main()
    env = elsewise.watch(Counter())
    env.reset()
    env.step(0)
    env.close()
    assert notices.matching(cause)
    assert notices.matching("no server is running|to load what was recorded")
    [spool] = tmp_path.glob("home/spool/*.elsewise")
    assert b"steps" in spool.read_bytes()


def test_an_editable_install_runs_the_checkouts_build_with_its_own_python(monkeypatch):
    assert elsewise_command.command_line()[1] == str(ROOT / "apps/recorder/bin/elsewise.js")
    monkeypatch.delenv("ELSEWISE_PYTHON", raising=False)
    arguments = "record", "Absent-v0", "--agent", "model.zip", "--out", "run"
    child = python("import elsewise_command; elsewise_command.main()", *arguments)
    assert 'cannot make the environment "Absent-v0": NameNotFound' in child.communicate()[1]
    assert child.returncode == 1
