"""Compiled inner loops. They hold no GIL, so plain threads can run them."""

import sys

if sys.platform == "win32":
    import ctypes
    from importlib.metadata import distribution

    # numba needs Microsoft's C++ runtime, which neither Windows nor numba's wheel brings.
    try:
        ctypes.WinDLL("msvcp140.dll")
    except OSError:
        ctypes.WinDLL(str(distribution("scikit-learn").locate_file("sklearn/.libs/msvcp140.dll")))
