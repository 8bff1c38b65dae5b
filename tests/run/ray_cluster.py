"""A Ray cluster of two nodes on loopback. It prints its address, and runs until its input ends."""

import sys

from ray._private.node import Node
from ray.cluster_utils import Cluster

# Ray's API server asks the clouds' metadata services where it runs, even with usage statistics off. Actors need none.
assert callable(Node.start_api_server)
Node.start_api_server = lambda *_, **__: None

NODE = {"num_cpus": 1, "node_ip_address": "127.0.0.1", "object_store_memory": 80 << 20, "include_log_monitor": False}
cluster = Cluster(initialize_head=True, head_node_args=NODE | {"include_dashboard": False, "no_monitor": True})
cluster.add_node(**NODE)
print(cluster.address, flush=True)
sys.stdin.read()
