"""The rules as tables and kernels over packed integers, for one game or a batch."""
