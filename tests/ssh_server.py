"""A real sshd on loopback, which admits only a key that is made for it."""

import functools
import os
import pwd
import shlex
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

from neurocores_flow.tools._cache import cached_tool
from neurocores_flow.tools._conda import CondaPackages
from neurocores_flow.tools._recipe import Recipe
from neurocores_flow.tools._tool import Settings
from neurocores_flow.tools._trial import Trial

OPENSSH = Recipe(
    name="openssh",
    title="OpenSSH",
    program="sshd",
    version_option=None,
    version_pattern=r"OpenSSH_(\d+\.\d+)",
    minimum="10.0",
    source=CondaPackages(("openssh 10.*",)),
    advice="",
    trial=Trial("unused", "", (("ssh-keygen", "-t", "ed25519", "-N", "", "-f", "key"),), "SHA256"),
)
# What a worker needs of the test's environment, to find the same tools and the same sources.
PASSED_ON = (
    "PATH",
    "PYTHON",
    "PYTEST_",
    "HOME",
    "XDG_CACHE_HOME",
    "NEUROCORES_",
    "LD_LIBRARY_PATH",
)


@functools.cache
def openssh():
    return cached_tool(OPENSSH, Settings())


@contextmanager
def sshd(folder, environment):
    """Yields the path of a client's configuration, in which the server is the host `worker`."""
    tools = openssh().environment()
    for name in ("host", "user"):
        keygen = ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / name]
        subprocess.run(keygen, env=tools, check=True)
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    variables = [f"{k}={v}" for k, v in environment.items() if k.startswith(PASSED_ON)]
    (folder / "sshd_config").write_text(f"""
        ListenAddress 127.0.0.1:{port}
        HostKey "{folder}/host"
        AuthorizedKeysFile "{folder}/user.pub"
        AuthenticationMethods publickey
        PidFile "{folder}/pid"
        SetEnv {shlex.join(variables)}
        # The folder is private, but lies in one that anybody may write to.
        StrictModes no
    """)
    (folder / "known_hosts").write_text(f"worker {(folder / 'host.pub').read_text()}")
    (folder / "ssh_config").write_text(f"""
        HostName 127.0.0.1
        Port {port}
        HostKeyAlias worker
        UserKnownHostsFile "{folder}/known_hosts"
        IdentityFile "{folder}/user"
        IdentitiesOnly yes
        BatchMode yes
    """)
    log = folder / "log"
    command = [shutil.which("sshd", path=tools["PATH"]), "-D", "-E", log, "-f", "sshd_config"]
    with subprocess.Popen([*_root_needs(folder), *command], cwd=folder, env=tools) as server:
        try:
            while not (folder / "pid").exists():  # it is written once the server listens
                assert server.poll() is None, log.exists() and log.read_text()
                time.sleep(0.05)
            yield folder / "ssh_config"
        finally:
            server.terminate()


def _root_needs(folder):
    """As root, sshd wants an empty folder and the account `sshd` to give up its privileges in.

    Returns a prefix for its command. If the account is missing, only this server gets to see one.
    """
    if os.getuid() != 0:
        return []
    Path("/var/empty").mkdir(mode=0o755, exist_ok=True)
    if any(each.pw_name == "sshd" for each in pwd.getpwall()):
        return []
    account = "sshd:*:65533:65533::/var/empty:/bin/false\n"
    (folder / "passwd").write_text(Path("/etc/passwd").read_text() + account)
    return ["unshare", "--mount", "sh", "-c", 'mount --bind passwd /etc/passwd && exec "$@"', "sh"]
