"""What compiled kernels are made of: Numba's set-up, vector lanes, threads and the cache."""
