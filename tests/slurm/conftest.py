"""A Slurm cluster of one node, with its own key, ports and files."""

import getpass
import os
import shlex
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

CONFIGURATION = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={home}/munge.socket
StateSaveLocation={home}/state
SlurmdSpoolDir={home}/spool
SlurmctldPidFile={home}/slurmctld.pid
SlurmdPidFile={home}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
MinJobAge=3600
ReturnToService=2
NodeName={host} NodeAddr=127.0.0.1 CPUs=2 RealMemory=16000
PartitionName=main Nodes=ALL Default=YES MaxTime=INFINITE State=UP
"""


def free_ports():
    with socket.socket() as one, socket.socket() as other:
        one.bind(("127.0.0.1", 0))
        other.bind(("127.0.0.1", 0))
        return one.getsockname()[1], other.getsockname()[1]


def find(program):
    found = shutil.which(program) or shutil.which(program, path="/usr/sbin")
    return found or pytest.fail(f"no {program}: install munge, slurmctld, slurmd and slurm-client")


def configure(home):
    """The environment variables that lead to this cluster."""
    host, file = socket.gethostname().partition(".")[0], home / "slurm.conf"
    file.write_text(
        CONFIGURATION.format(host=host, ports=free_ports(), user=getpass.getuser(), home=home)
    )
    for folder in ("state", "spool", "bin"):
        (home / folder).mkdir()
    (home / "munge.key").touch(0o600)
    (home / "munge.key").write_bytes(os.urandom(128))
    # Snakemake's job step drops SLURM_CONF before it calls srun.
    (home / "bin/srun").write_text(
        f'#!/bin/sh\nSLURM_CONF={shlex.quote(str(file))} exec {find("srun")} "$@"\n'
    )
    (home / "bin/srun").chmod(0o755)
    return {"SLURM_CONF": str(file), "PATH": f"{home / 'bin'}{os.pathsep}{os.environ['PATH']}"}


def wait_until(ready, log):
    for _ in range(240):
        if ready():
            return
        time.sleep(0.25)
    pytest.fail(f"Slurm did not get ready:\n{log.read_text()}")


@pytest.fixture(scope="session")
def slurm():
    with ExitStack() as stack:
        # Not under pytest's folder, whose path is too long for a socket.
        home = Path(stack.enter_context(TemporaryDirectory()))
        home.chmod(0o755)
        settings, log = configure(home), home / "daemons.log"
        env, output = os.environ | settings, stack.enter_context(log.open("w"))

        def start(program, *arguments):
            daemon = subprocess.Popen(
                [find(program), *arguments], env=env, stdout=output, stderr=output
            )
            stack.enter_context(daemon)
            stack.callback(daemon.terminate)

        def ask(*command):
            return subprocess.run(command, env=env, capture_output=True, text=True).stdout.strip()

        files = [f"--{kind}-file={home}/munge.{kind}" for kind in ("key", "pid", "seed")]
        start("munged", "--foreground", f"--socket={home}/munge.socket", *files)
        wait_until((home / "munge.socket").exists, log)
        start("slurmctld", "-D")
        start("slurmd", "-D")
        wait_until(lambda: ask("sinfo", "--noheader", "--format=%t") == "idle", log)
        yield settings
        ask("scancel", "--partition=main")
        wait_until(lambda: not ask("squeue", "--noheader"), log)
