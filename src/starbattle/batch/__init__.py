"""Many tasks at once: here, on local cores or on a Dask cluster, with the same results."""
