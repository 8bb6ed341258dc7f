"""Takes one server through its life: python|java BRIDGE PORT COMMAND...

It must be started in a network namespace of its own, so that nothing can leave the machine. Results go to steps.jsonl,
in the working folder, and the server's output to server.log.
"""

import faulthandler
import fcntl
import os
import signal
import socket
import struct
import subprocess
import sys
import time
import traceback
from pathlib import Path

import pyarrow
import pydeephaven
import record

host, bridge, port, *command = sys.argv[1:]


def raise_loopback():
    assert len(Path("/proc/net/route").read_text().splitlines()) <= 1, "this namespace has a route out"
    set_flags, up = 0x8914, 1
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, set_flags, struct.pack("16sH22x", b"lo", up))


def wait_until(condition):
    while not condition():
        assert server.poll() is None, f"the server ended with status {server.returncode}"
        time.sleep(0.02)


def listeners():
    """Return the address of each listening socket, as the kernel writes it."""
    tables = [path for path in map(Path, ("/proc/net/tcp", "/proc/net/tcp6")) if path.exists()]
    rows = [line.split() for path in tables for line in path.read_text().splitlines()[1:]]
    return [row[1] for row in rows if row[3] == "0A"]


def start():
    wait_until(listeners)
    loopback = ("0100007F", "0000000000000000FFFF00000100007F")
    assert all(address.partition(":")[0] in loopback for address in listeners()), listeners()
    libraries = Path(f"/proc/{server.pid}/maps").read_text()
    loaded = [name for name, part in {"gojpy": "/libgojpy", "jpy": "/jpy.cpython"}.items() if part in libraries]
    assert loaded == [bridge], f"the server should run on {bridge}, but has loaded {loaded}"
    yield "listening", listeners()


def run_checks(session):
    if host == "java":
        session.run_script("import checks; checks.run_in_console()")
    else:
        print("import checks; checks.run()", file=server.stdin, flush=True)
    wait_until(Path("ran").exists)


def client(session):
    sent = pyarrow.table({"N": [1, None, -(2**40)], "S": ["a", None, "é"], "L": [[1.5], None, []]})
    session.bind_table("sent", session.import_table(sent))
    session.run_script("def twice(n: int | None) -> int | None:\n    return n and 2 * n")
    session.run_script("doubled = sent.update('D = twice(N)')")
    yield "a console's function", session.open_table("doubled").to_arrow()
    yield "a client's query", session.open_table("doubled").where("D > 0").to_arrow()
    yield "tables", sorted(session.tables)
    session.run_script(
        "import sys; print('to', 'out é', flush=True); print('to', 'err é', file=sys.stderr, flush=True)"
    )
    yield "printing", [Path("server.log").read_text().count(text) for text in ("to out é", "to err é")]
    try:
        session.run_script("def fail():\n    raise KeyError('from the console')\nfail()")
    except pydeephaven.DHError as error:
        yield "an exception", [word in str(error) for word in ("KeyError", "from the console", "fail")]
    else:
        raise AssertionError("the console hid an exception")


def shut_down():
    if host == "java":
        server.terminate()
    else:
        server.stdin.close()
    yield "status", server.wait(60)
    # When Java ends, jpy leaves the handlers out and gojpy runs them: exit-handlers in docs/jpy-differences.md.
    yield "Python's exit handler ran as documented", Path("exited").exists() == (host == "python" or bridge != "jpy")
    yield "crash reports", sorted(name[:6] for name in os.listdir() if name.startswith("hs_err"))
    yield "listening", listeners()


faulthandler.register(signal.SIGQUIT)  # which comes when time runs out
raise_loopback()
with open("server.log", "w") as log:
    tethered = ["setpriv", "--pdeathsig", "KILL", *command]
    server = subprocess.Popen(tethered, stdin=subprocess.PIPE, stdout=log, stderr=log, text=True)
try:
    record.step("start", start)
    session = pydeephaven.Session("127.0.0.1", int(port))
    run_checks(session)
    record.step("client", lambda: client(session))
    session.close()
    record.step("shutdown", shut_down)
except Exception:
    traceback.print_exc()
    server.kill()
    os._exit(1)  # The client's destructors hang when Python ends with a session open.
os._exit(0)
