"""The rules of Dou Dizhu, and nothing about playing well.

`packed` states each rule once, as tables and kernels. The value types here wrap them.
"""
