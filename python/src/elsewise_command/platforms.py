"""Where both Node and ONNX Runtime, which the engine runs on, have a build."""

import platform

_PROCESSORS = {"x86_64": "x86_64", "amd64": "x86_64", "aarch64": "aarch64", "arm64": "aarch64"}
_GLIBC = (2, 28)
_MACOS = (13, 5)


def obstacle() -> str | None:
    """Why the engine cannot run on this machine, if it cannot."""
    system, processor = platform.system(), _processor()
    if system not in ("Linux", "Darwin", "Windows") or not processor:
        return f"ONNX Runtime has no build for {system} on {platform.machine()}"
    if system == "Darwin" and processor != "aarch64":
        return "ONNX Runtime has no build for Intel Macs, or for an Intel build of Python on Apple silicon"
    if system == "Darwin" and _numbers(version := platform.mac_ver()[0]) < _MACOS:
        return f"Node needs macOS {_MACOS[0]}.{_MACOS[1]}, and this is {version}"
    if system == "Linux":
        library, version = platform.libc_ver()
        if library != "glibc":
            return "ONNX Runtime has no build for musl, the C library of Alpine Linux"
        if _numbers(version) < _GLIBC:
            return f"ONNX Runtime needs glibc {_GLIBC[0]}.{_GLIBC[1]}, and this is {version}"
    return None


def wheel_tag() -> str:
    """For a wheel that holds this machine's engine. It suits any Python."""
    arm = _processor() == "aarch64"
    systems = {
        "Linux": f"manylinux_{_GLIBC[0]}_{_GLIBC[1]}_{_processor()}",
        "Darwin": f"macosx_{_MACOS[0]}_0_arm64",
        "Windows": "win_arm64" if arm else "win_amd64",
    }
    return f"py3-none-{systems[platform.system()]}"


def _processor() -> str | None:
    return _PROCESSORS.get(platform.machine().lower())


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(int(part) for part in version.split(".")[:2])
