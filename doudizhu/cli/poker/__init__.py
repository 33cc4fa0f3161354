"""The `doudizhu poker` commands. Each imports its kernels only when it runs."""
