"""Work shared among cores or a cluster, with results in order, in flat memory, and resumable."""
