"""Compile the kernels. The compiler is Zig's, from PyPI, so installing needs only Python."""

import os
import platform
import re
import subprocess
import sys
import sysconfig
import tempfile
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

from cffi import FFI
from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_LIBRARY, _DECLARATIONS = "_compiled.so", "_declarations.py"
_FLAGS = [
    *("-std=c11", "-O2", "-Wall", "-Wextra", "-Wshadow", "-shared", "-fPIC", "-s"),
    "-mcpu=baseline",  # an image may run on another processor than the one that built it
    "-ffp-contract=off",
    "-Wl,-Bsymbolic",  # or a function of the same name in the host program would be called
]
_OLDEST_GLIBC = "2.28"  # the oldest that ONNX Runtime's wheels run on
_INCLUDE = re.compile(r'^#include "(.+)"', re.M)
_DIRECTIVE = re.compile(r"^#.*", re.M)


class Kernels(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        package, self._scratch = Path(self.root, "service/lafz"), tempfile.TemporaryDirectory()
        folder = package / "kernels" if version == "editable" else Path(self._scratch.name)
        _compile(package, folder / _LIBRARY, self._scratch.name)
        _declare(package, folder / _DECLARATIONS)
        if version != "editable":
            for name in (_LIBRARY, _DECLARATIONS):
                build_data["force_include"][str(folder / name)] = f"lafz/kernels/{name}"
        # The library uses nothing of Python's, so one wheel serves every version of it.
        build_data |= {"pure_python": False, "tag": f"py3-none-{_platform_tag()}"}

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()


def _has_glibc() -> bool:
    return platform.libc_ver()[0] == "glibc"


def _platform_tag() -> str:
    name = sysconfig.get_platform()
    if _has_glibc():
        name = f"manylinux-{_OLDEST_GLIBC}-{platform.machine()}"
    return re.sub(r"[-.]", "_", name)


def _compile(package: Path, library: Path, scratch: str) -> None:
    command = [sys.executable, "-m", "ziglang", "cc", *_FLAGS, f"-I{package}", "-o", str(library)]
    if _has_glibc():
        # Zig links against an older glibc's symbols, so the wheel runs on older systems too.
        command += ["-target", f"{platform.machine()}-linux-gnu.{_OLDEST_GLIBC}"]
    caches = dict.fromkeys(("ZIG_GLOBAL_CACHE_DIR", "ZIG_LOCAL_CACHE_DIR"), scratch)
    subprocess.run([*command, *sorted(package.rglob("*.c"))], env=os.environ | caches, check=True)


def _declare(package: Path, module: Path) -> None:
    """Write cffi's declarations from each header that has a C file. cffi has no preprocessor."""
    headers = {path.with_suffix(".h") for path in package.rglob("*.c")}
    sources = {header: header.read_text("utf-8") for header in sorted(headers)}
    needs = {h: [package / name for name in _INCLUDE.findall(text)] for h, text in sources.items()}
    ffi = FFI()
    for header in TopologicalSorter(needs).static_order():
        ffi.cdef(_DIRECTIVE.sub("", sources[header]))
    ffi.set_source(module.stem, None)
    ffi.emit_python_code(str(module))
