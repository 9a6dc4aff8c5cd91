"""Run an ONNX file in ONNX Runtime, after opening its source with safetensors.

Usage: run.py MODEL.safetensors MODEL.onnx, with {"shape", "values"} of the input
as JSON on standard input. Prints the output's values as JSON.
"""

import json
import sys

import numpy as np
import onnx
import onnxruntime
from safetensors.numpy import load_file


def main(source: str, exported: str) -> None:
    if not load_file(source):
        sys.exit(f"{source} holds no tensors")
    onnx.checker.check_model(exported, full_check=True)
    request = json.load(sys.stdin)
    values = np.array(request["values"], np.float32).reshape(request["shape"])
    (output,) = onnxruntime.InferenceSession(exported).run(None, {"input": values})
    print(json.dumps(np.ravel(output).tolist()))


if __name__ == "__main__":
    main(*sys.argv[1:])
