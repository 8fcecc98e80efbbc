"""Starting a local build's jobs as forks of one process that has done their imports.

Imports take most of a small job's time. A job's own process only hands over its arguments, folder,
environment and streams, and waits. Where there is no such server, as on a cluster, it does the job.
"""

import json
import os
import select
import signal
import socket
import subprocess
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import NoReturn

ADDRESS = "HOTDICE_FORK_SERVER"


@contextmanager
def fork_server(script: Path) -> Iterator[None]:
    """Offer a server, which is `script --serve`, and start it if a job comes."""
    if sys.platform != "linux":  # On macOS, system libraries do not survive a fork.
        yield
        return
    with TemporaryDirectory(prefix="hotdice-") as folder, socket.socket(socket.AF_UNIX) as listener:
        ended, end = os.pipe()  # The pipe closes when this process ends, however it does.

        def start() -> None:
            if ended not in select.select([listener.fileno(), ended], [], [])[0]:
                command = [sys.executable, "-P", str(script), "--serve", str(listener.fileno())]
                one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
                subprocess.run(command, stdin=ended, pass_fds=[listener.fileno()], env=one_thread)
                listener.close()  # If it died, waiting jobs must not wait for ever.

        with suppress(OSError):  # The folder's path may be too long for a socket.
            listener.bind(address := str(Path(folder, "jobs")))
            listener.listen(socket.SOMAXCONN)
            os.environ[ADDRESS] = address
        (starter := Thread(target=start if ADDRESS in os.environ else None)).start()
        try:
            yield
        finally:
            os.environ.pop(ADDRESS, None)
            os.close(end)
            starter.join()
            os.close(ended)


def hand_over() -> None:
    """Have the server run this process's job, and exit as it does. Returns if there is none."""
    with socket.socket(socket.AF_UNIX) as server:
        if ADDRESS not in os.environ or server.connect_ex(os.environ[ADDRESS]):
            return
        socket.send_fds(server, [b"\n"], [0, 1, 2])
        server.sendall(json.dumps([sys.argv, str(Path.cwd()), dict(os.environ)]).encode() + b"\n")
        status = server.recv(1)
    sys.exit(status[0] if status else 1)


def serve(listening: int, prepare: Callable[[], None], job: Callable[[], None]) -> None:
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    prepare()
    with socket.socket(fileno=listening) as listener:
        while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
            with listener.accept()[0] as client:
                if not os.fork():
                    listener.close()
                    _run(client, job)


def _run(client: socket.socket, job: Callable[[], None]) -> NoReturn:
    def end_with_client() -> None:
        client.recv(1)
        os._exit(1)

    status = 1
    try:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        for number, stream in enumerate(socket.recv_fds(client, 1, 3)[1]):
            os.dup2(stream, number)
        sys.argv, folder, environment = json.loads(client.makefile("rb").readline())
        os.chdir(folder)
        os.environ.update(environment)
        Thread(target=end_with_client, daemon=True).start()
        job()
        status = 0
    except SystemExit as stop:
        status = stop.code if isinstance(stop.code, int) else 1
    except BaseException:
        traceback.print_exc()
    finally:
        with suppress(OSError):
            sys.stdout.flush()
            client.send(bytes([status]))
        os._exit(status)
