"""The rules of Dou Dizhu.

`actions`, `combinations` and `engine` state each rule once, as tables and kernels over packed
counts. `Hand`, `Move`, `Deal`, `State`, `View` and `GameBatch` wrap them.
"""
