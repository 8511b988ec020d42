"""Processes that start with the libraries loaded, which is most of Tango's start.

Each is forked from a template that holds nothing of Tango, so Tango itself loads and starts as usual. The
command is a stand-in: it hands over its streams, folder and environment, and the two end together. Signals
do not get through, and variables that Python reads as it starts are the template's.

The stand-in runs this file, so an import that only the others need is made where it is used.
"""

import json
import os
import socket
import sys
from _thread import allocate_lock

LIBRARIES = """
babel.dates babel.numbers filelock mcp.server.stdio numpy psycopg typer
sqlalchemy.dialects.postgresql sqlalchemy.dialects.sqlite
"""
_starting, _template = allocate_lock(), {}


def forked(code):
    """A command that does what `python -c code` does. A benchmark gets that very command."""
    if sys.platform != "linux" or "PYTEST_VERSION" not in os.environ:
        return [sys.executable, "-c", code]
    with _starting:
        if not _template:
            _start_the_template()
    return [sys.executable, "-I", "-S", __file__, _template["address"], code]


def _start_the_template():
    """It ends with this process, which holds its stdin."""
    from subprocess import PIPE, Popen
    from tempfile import TemporaryDirectory

    folder = TemporaryDirectory()
    with socket.create_server(address := f"{folder.name}/socket", family=socket.AF_UNIX) as door:
        command = [sys.executable, "-P", __file__, str(door.fileno())]
        process = Popen(command, stdin=PIPE, stdout=PIPE, pass_fds=[door.fileno()])
    _template.update(address=address, folder=folder, process=process)


def _stand_in(address, code, *arguments):
    with socket.socket(socket.AF_UNIX) as line:
        line.connect(address)
        socket.send_fds(line, [b"."], [0, 1, 2])
        line.sendall(json.dumps([code, arguments, os.getcwd(), dict(os.environ)]).encode() + b"\n")  # noqa: PTH109
        sys.exit(line.recv(1)[0])


def _fork_for_each_caller(door):
    """Returns only in the forks."""
    import gc
    import select
    import signal

    gc.disable()
    for name in LIBRARIES.split():
        __import__(name)
    gc.freeze()
    gc.enable()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    with door:
        while 0 not in select.select([door, 0], [], [])[0]:
            line, _ = door.accept()
            if not os.fork():
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                return line
            line.close()
    os._exit(0)


def _fork_and_watch(line):
    """Returns only in the fork, which is killed if the stand-in goes."""
    import select
    import signal

    if not (child := os.fork()):
        return line.close()
    try:
        if line in select.select([line, os.pidfd_open(child)], [], [])[0]:
            os.kill(child, signal.SIGKILL)
        line.send(bytes([os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) % 256]))
    finally:
        os._exit(0)


def _run_for(line):
    for number, stream in enumerate(socket.recv_fds(line, 1, 3)[1]):
        os.dup2(stream, number)
        os.close(stream)
    with line.makefile() as request:
        code, arguments, folder, environment = json.loads(request.readline())
    _fork_and_watch(line)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = ["-c", *arguments]
    sys.path.insert(0, "")
    exec(code, {"__name__": "__main__"})


if __name__ == "__main__":
    if len(sys.argv) > 2:
        _stand_in(*sys.argv[1:])
    _run_for(_fork_for_each_caller(socket.socket(fileno=int(sys.argv[1]))))
