"""The compiled loop, and how its work is spread over cores or a cluster."""
