"""OpenSSH's own server in front of a simulated node."""

import os
import socket
import time

import asyncssh


def start_sshd(cluster, node, key, sshd):
    """Give the port. `key` is both the host's key and the only one that may log in."""
    asyncssh.read_private_key(key).write_public_key(node.root / "authorized")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    if os.getuid() == 0:
        os.makedirs("/run/sshd", exist_ok=True)
    settings = {
        "ListenAddress": f"127.0.0.1:{port}",
        "HostKey": key,
        "AuthorizedKeysFile": node.root / "authorized",
        "PasswordAuthentication": "no",
        "StrictModes": "no",
        "PidFile": node.root / "pid",
        "MaxSessions": 2,
        "SetEnv": " ".join(f"{name}={value}" for name, value in node.environment.items()),
    }
    server = cluster.spawn(sshd, "-D", "-f", "/dev/null", *(f"-o{name} {value}" for name, value in settings.items()))
    while server.poll() is None and not (node.root / "pid").exists():
        time.sleep(0.02)
    return port
