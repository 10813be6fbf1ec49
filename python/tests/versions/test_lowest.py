"""That the suite really runs on the lowest versions that the package declares."""

from importlib import metadata

from packaging.requirements import Requirement
from packaging.version import Version


def test_each_installed_requirement_is_at_its_lowest():
    installed = {each.name.lower().replace("_", "-"): Version(each.version) for each in metadata.distributions()}
    needs = [Requirement(text) for text in metadata.requires("elsewise")]
    found = {need.name: installed[need.name] for need in needs if need.name in installed}
    assert len(found) > 5
    assert found == {need.name: Version(next(iter(need.specifier)).version) for need in needs if need.name in found}
