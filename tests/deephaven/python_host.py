"""Deephaven's server with Python as the main program: PORT JVM_OPTION... It ends when its input does."""

import sys

from deephaven_server import Server

Server(host="127.0.0.1", port=int(sys.argv[1]), jvm_args=sys.argv[2:]).start()

# A script's queries run on the main thread, and not on one of the server's as a console's do.
for line in sys.stdin:
    exec(line)
