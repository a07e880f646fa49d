import os

# Before gRPC loads: its fork handlers can kill a server that is started while a channel is open.
os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
