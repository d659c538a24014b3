"""Loads the Rust half of the tool, and says where tensors live."""

import ctypes
import os
import sys
from pathlib import Path

import torch

ON_GPU = torch.cuda.is_available()
DEVICE = "cuda" if ON_GPU else "cpu"

_NAME = {"win32": "fivefold_teacher.dll", "darwin": "libfivefold_teacher.dylib"}.get(
    sys.platform, "libfivefold_teacher.so"
)
_BUILT = Path(__file__).resolve().parent.parent / "target" / "release" / _NAME
LIBRARY = ctypes.CDLL(os.environ.get("FIVEFOLD_DRIVER", str(_BUILT)))


def address(tensor: torch.Tensor) -> ctypes.c_void_p:
    return ctypes.c_void_p(tensor.data_ptr())
