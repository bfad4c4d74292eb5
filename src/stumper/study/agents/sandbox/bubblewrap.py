"""The command that starts this interpreter under bubblewrap, seeing only libraries."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Sequence
from functools import cache
from importlib import metadata
from pathlib import Path

from stumper.core.errors import InputError

PACKAGES = "/packages"
_LIBRARIES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache")
_SCRATCH_BYTES = 64 << 20
_NAMESPACES = ("--unshare-ipc", "--unshare-pid", "--unshare-net", "--unshare-uts", "--unshare-cgroup-try")


def is_real_root() -> bool:
    """The kernel lets the machine's own root past any limit on processes, even in a user namespace."""
    mapping = Path("/proc/self/uid_map")
    return os.geteuid() == 0 and (not mapping.exists() or mapping.read_text().split()[:2] == ["0", "0"])


@cache
def command(packages: tuple[str, ...]) -> Sequence[str]:
    if not (program := shutil.which("bwrap")):
        raise InputError(
            "the python tool needs a sandbox, and none is installed. On Linux, install bubblewrap (apt install "
            "bubblewrap, or dnf install bubblewrap). Elsewhere, name a container in sandbox.launcher, as in "
            '["docker", "run", "--rm", "-i", "--network=none", "--pids-limit=16", "python:3.12-slim", "python3"].'
        )
    known = subprocess.run([program, "--help"], capture_output=True, text=True, check=False).stdout
    python = os.path.realpath(getattr(sys, "_base_executable", sys.executable))
    words = [program, *_NAMESPACES, "--die-with-parent", "--new-session", "--hostname", "sandbox", "--cap-drop", "ALL"]
    if is_real_root():
        words += ["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"]  # To give up being root, once inside.
    else:
        words += ["--unshare-user", *["--disable-userns"] * ("--disable-userns" in known)]
    words += ["--dev", "/dev", "--dir", "/tmp"]
    for folder in ("/tmp", "/dev/shm") if "--size" in known else ():
        words += ["--perms", "1777", "--size", str(_SCRATCH_BYTES), "--tmpfs", folder]
    base = Path(os.path.realpath(sys.base_prefix))
    for path in (*_LIBRARIES, str(base / "lib"), str(base / sys.platlibdir), python):
        words += ["--dir", str(Path(path).parent), "--ro-bind-try", path, path]
    installed = sysconfig.get_path("purelib", vars={"base": str(base)})
    if Path(installed).is_dir():
        words += ["--tmpfs", installed, "--remount-ro", installed]
    for path_of_package in sorted(_files_of(packages)):
        words += ["--dir", PACKAGES, "--ro-bind", str(path_of_package), f"{PACKAGES}/{path_of_package.name}"]
    words += ["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/tmp"]
    # With no /proc, the loader cannot follow a library path that starts from the interpreter's own.
    return [*words, "--setenv", "LD_LIBRARY_PATH", str(base / "lib"), python, "-I", "-S"]


def _files_of(packages: Iterable[str]) -> set[Path]:
    """The top files and folders of installed packages, and of all that they require."""
    found: set[Path] = set()
    waiting, seen = [(name, True) for name in packages], set()
    for name, needed in waiting:
        if name in seen:
            continue
        seen.add(name)
        try:
            package = metadata.distribution(name)
        except (metadata.PackageNotFoundError, ValueError):
            if needed:
                raise InputError(f"sandbox.packages names {name!r}, which is not installed. Install it.") from None
            continue  # Required only on other systems.
        tops = {file.parts[0] for file in package.files or ()} - {"..", "__pycache__"}
        found |= {path for top in tops if (path := Path(str(package.locate_file(top)))).exists()}
        waiting += [(re.split(r"[^\w.-]", each)[0], False) for each in package.requires or () if "extra" not in each]
    return found
