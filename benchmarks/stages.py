"""The rows that measure the before and after stages, on loopback."""

import getpass
import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

import asyncssh

from analyzer.base.streams import BLOCK
from benchmarks import corpus
from benchmarks.measure import Cost, Row, best, expect, ratio
from collector.stages.orchestrator import spare_files
from tests.simcluster import steps
from tests.simcluster.cluster import Cluster
from tests.simcluster.openssh import start_sshd
from tests.simcluster.relay import Relay

# Long enough that what a node does between two questions does not pass for a crossing.
ROUND_TRIP = 0.5
# The collector, which then says how many bytes of logs its readers were given.
_COUNTING = """
import atexit, runpy
from analyzer.clean.readers.reading import Reader
sizes, feed = [], Reader.feed
Reader.feed = lambda reader, piece, *more: (sizes.append(len(piece)), feed(reader, piece, *more))
atexit.register(lambda: print("scanned", sum(sizes)))
runpy.run_module("collector", run_name="__main__")
"""


def _place_corpus(cluster: Cluster, megabytes: float) -> str:
    """Give the card to blame."""
    culprit = corpus.write(cluster.folder / "corpus", len(cluster.nodes), megabytes)
    for node in cluster.nodes:
        logs = cluster.folder / "corpus" / node.name
        (node.home / "ascend").mkdir()
        (logs / "process_log").rename(node.home / "ascend/log")
        (logs / "messages").rename(node.root / "var/log/messages")
        (logs / f"{node.name}.log").rename(node.home / f"{node.name}.log")
    return culprit


def _start_openssh(cluster: Cluster) -> Path:
    """Give the key."""
    key = cluster.home / "key"
    asyncssh.generate_private_key("ssh-ed25519").write_private_key(key)
    key.chmod(0o600)
    for node, entry in zip(cluster.nodes, cluster.entries, strict=True):
        port = start_sshd(cluster, node, key, shutil.which("sshd") or "/usr/sbin/sshd")
        entry |= {"port": port, "user": getpass.getuser(), "password": None, "key_file": str(key)}
    return key


def transfer(folder: Path, scale: float) -> Iterator[Row]:
    with Cluster(folder, nodes=8, cards=8) as cluster:
        culprit, key = _place_corpus(cluster, 125 * scale), _start_openssh(cluster)
        ssh = f"ssh -q -F /dev/null -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null -i {key}"
        pulls = [
            f"{ssh} -p {entry['port']} 127.0.0.1 tar cz -C {node.root} home var > {folder}/{node.name}.tgz &"
            for node, entry in zip(cluster.nodes, cluster.entries, strict=True)
        ]
        command, output = cluster.command("-s", "after"), cluster.output
        ours = best(command, lambda: shutil.rmtree(output, True), 2, cluster.environment())
        baseline = best(["sh", "-c", f"{' '.join(pulls)} wait"], tries=2)
        work = f"collect {scale:g} GB from 8 nodes and diagnose it"
        yield ratio(work, expect(ours, f"FAILED  {culprit}  ("), "ssh tar", baseline, 1.3)


def again(folder: Path, scale: float) -> Iterator[Row]:
    """One node, whose console grows by 1% beside plogs that stay as they are."""
    with Cluster(folder, nodes=1, cards=8) as cluster:
        culprit, console = _place_corpus(cluster, 100), cluster.nodes[0].home / "rank-0.log"
        _start_openssh(cluster)
        relay = Relay(cluster.entries[0]["port"])
        cluster.entries[0]["port"] = cluster.call(relay.start())
        lines = map(steps.megatron, steps.Training(last=10**9, seconds=lambda _: 0.0001).steps())
        command = [sys.executable, "-c", _COUNTING, *cluster.command("-s", "after")[3:]]

        def grown_to(size: float) -> tuple[Cost, int, int]:
            with console.open("ab") as log:
                while log.tell() < size:
                    log.write(next(lines).encode())
            relay.received = 0
            # On one core the cleaning stays in the process that counts.
            core = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
            cost = expect(best([*core, *command], tries=1, env=cluster.environment()), f"FAILED  {culprit}  (")
            return cost, relay.received, int(cost.output.split()[-1])

        size = 500e6 * scale
        first, moved_first, scanned_first = grown_to(size)
        second, moved, scanned = grown_to(size * 1.01)
        cluster.call(relay.stop())
    work = f"a second collect, 1% of {size / 1e6:.0f} MB new"
    measured = f"{moved / 1e6:.2f} MB, at first {moved_first / 1e6:.1f} MB"
    yield Row(f"{work}: moved", measured, 100 * moved / moved_first, 2, "% of the first")
    measured = f"{scanned / 1e6:.1f} MB, at first {scanned_first / 1e6:.0f} MB"
    measured += f"; {second.cpu:.1f} s of CPU, at first {first.cpu:.1f} s"
    # Reading starts again at the last whole block.
    yield Row(f"{work}: scanned", measured, (scanned - BLOCK) / (size / 100), 1.1, "x the new bytes, and one block")


def _gate(cluster: Cluster) -> Cost:
    cost = best(cluster.command("-s", "before", "--fail-on-fault"), tries=1, env=cluster.environment())
    if "NO-GO" in cost.output:
        sys.exit(f"The verdict is wrong: healthy nodes did not pass.\n{cost.output[-2000:]}")
    return expect(cost, "GO")


def before(folder: Path, scale: float) -> Iterator[Row]:
    """The simulated nodes share this machine's cores, so the time on the clock would mostly be theirs."""
    spare_files()
    with Cluster(folder / "1", nodes=1, cards=8) as cluster:
        _gate(cluster)
        alone, server = _gate(cluster), cluster.servers[0]
        relay, scripts = Relay(server.port, ROUND_TRIP), len(server.commands) // 2
        cluster.entries[0]["port"] = cluster.call(relay.start())
        _gate(cluster)
        cluster.call(relay.stop())
    measured = f"with TCP's handshake and the login; {scripts} scripts"
    yield Row("before, a node of 8 cards", measured, relay.round_trips, 20, "round trips")
    for count in (max(round(64 * scale), 2), max(round(640 * scale), 3)):
        with Cluster(folder / f"{count}-nodes", nodes=count, cards=8) as cluster:
            cost = _gate(cluster)
        measured = f"{cost.cpu:.1f} s of CPU and {cost.megabytes:.0f} MB; for one node {alone.cpu:.2f} s"
        yield Row(f"before, {count} nodes", measured, 1000 * cost.cpu / count, 60, "ms of the collector's CPU a node")
