"""The server process. It reads its options from standard input, prints its address, and ends with that pipe.

Run as a script, and so imports nothing of Moot's.
"""

import json
import os
import sys


def serve() -> None:
    import xllamacpp  # type: ignore[import-untyped]

    options = json.loads(sys.stdin.readline())
    params = xllamacpp.CommonParams()
    params.model.path = options["path"]
    params.model_alias = {"local"}
    params.hostnames = ["127.0.0.1"]
    params.port = 0
    params.api_keys = [options["key"]]
    params.ui = False
    params.verbosity = 1
    params.enable_reasoning = 0
    # More slots would split the context and gain little on a CPU; the prefix cache serves alternating roles.
    params.n_parallel = 1
    params.n_ctx = options["window_tokens"]
    params.cache_ram_mib = options["prefix_cache_mib"]
    # Prompt processing can be cancelled only between batches.
    params.n_batch = params.n_ubatch = 256
    # Mapped weights would be resident twice, as read and as repacked for the CPU.
    params.load_mode = xllamacpp.llama_load_mode.LLAMA_LOAD_MODE_NONE
    if options["threads"]:
        params.cpuparams.n_threads = params.cpuparams_batch.n_threads = options["threads"]
    server = xllamacpp.Server(params)
    print(server.listening_address, flush=True)
    # The pipe closes however the parent ends, kill -9 included. A normal exit can crash mid-request.
    sys.stdin.read()
    os._exit(0)


if __name__ == "__main__":
    serve()
