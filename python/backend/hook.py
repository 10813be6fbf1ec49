"""Builds the command, the server and the viewer from the TypeScript workspace, and puts them in the wheel."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from elsewise_backend import NODE
from hatchling.builders.hooks.plugin.interface import BuildHookInterface

from elsewise_command import wheel_node
from elsewise_command.platforms import obstacle, wheel_tag

PLUGIN_NEEDS = ["msgpack>=1.0", "numpy>=1.24", "websockets>=15"]

_WORKSPACE = ("apps", "packages", "scripts", "python/src", "bench/package.json", "LICENSE", ".gitignore")
_SETTINGS = ("package.json", "pnpm-lock.yaml", "pnpm-workspace.yaml", "tsconfig.base.json", "turbo.json")
_NOT_SOURCE = shutil.ignore_patterns("node_modules", "dist", ".turbo", "*.tsbuildinfo", "__pycache__")
_NOT_RUN = shutil.ignore_patterns(".*", "*.map", "*.ts", "*.cts", "*.mts", "pnpm-*.yaml", "@types")


class Hook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = Path(tempfile.mkdtemp(prefix="elsewise-build-"))
        try:
            self._contribute(version, build_data)
        except BaseException:
            shutil.rmtree(self._scratch, ignore_errors=True)
            raise

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        shutil.rmtree(self._scratch, ignore_errors=True)

    def _contribute(self, version: str, build_data: dict[str, Any]) -> None:
        if self.target_name == "sdist":
            build_data["force_include"][str(self._copy_workspace())] = "workspace"
            return
        build_data["dependencies"] += PLUGIN_NEEDS
        if version == "editable":
            return
        if reason := obstacle():
            print(f"This wheel records, but does not explain: {reason}", file=sys.stderr)
            return
        workspace, bundle = self._copy_workspace(), self._scratch / "bundle"
        _build(workspace)
        shutil.copytree(workspace / "bundle", bundle, ignore=_NOT_RUN)
        build_data["force_include"][str(bundle)] = "elsewise_command/bundle"
        build_data["dependencies"].append(NODE)
        build_data.update(tag=wheel_tag(), pure_python=False)

    def _copy_workspace(self) -> Path:
        """The build works on a copy, so that it leaves nothing in the user's clone."""
        root, copy = Path(self.root), self._scratch / "workspace"
        source = root / "workspace" if (root / "workspace").is_dir() else root.parent
        if not (source / "pnpm-lock.yaml").is_file():
            raise RuntimeError(f"{root} cannot be built apart from the repository that it belongs to")
        for name in (*_WORKSPACE, *_SETTINGS):
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            if (source / name).is_dir():
                shutil.copytree(source / name, copy / name, ignore=_NOT_SOURCE)
            else:
                shutil.copyfile(source / name, copy / name)
        return copy


def _build(workspace: Path) -> None:
    node = wheel_node()
    if not node:
        raise RuntimeError(f"a build without isolation needs {NODE} to be installed")
    # The `npx` beside this Node is a copy of a link, and does not work.
    npx = node.parent / ("" if os.name == "nt" else "..") / "lib/node_modules/npm/bin/npx-cli.js"
    pnpm = json.loads((workspace / "package.json").read_bytes())["packageManager"]
    # With NODE_ENV=production, pnpm would leave out the compiler.
    env = {name: value for name, value in os.environ.items() if name != "NODE_ENV"}
    env["PATH"] = os.pathsep.join([str(node.parent), env.get("PATH", os.defpath)])
    subprocess.run([node, npx, "--yes", pnpm, "run", "bundle:pnpm"], cwd=workspace, env=env, check=True)
