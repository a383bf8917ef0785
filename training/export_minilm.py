"""Writes the default embedder's graph: `python export_minilm.py`.

It is the downloaded ONNX file's own graph, with offsets into that file in place of the weights.
From the file itself, the runtime would copy them three times, into memory that never shrinks.
"""

from pathlib import Path

import numpy as np
import onnx
import onnxruntime

from judge.base import EMBEDDER, fetch

GRAPH = Path(__file__).parents[1] / "static" / "graphs" / "minilm.onnx"
WEIGHTS = "onnx/model_quantized.onnx"
LEAST_BYTES = 1_024


def build(file: bytes) -> bytes:
    model = onnx.load_from_string(file)
    for tensor in model.graph.initializer:
        data = tensor.raw_data
        if len(data) < LEAST_BYTES:
            continue
        place = {"location": WEIGHTS, "offset": file.index(data), "length": len(data)}
        tensor.ClearField("raw_data")
        tensor.data_location = onnx.TensorProto.EXTERNAL
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
    return bytes(model.SerializeToString())


def main() -> None:
    file = fetch(EMBEDDER, WEIGHTS).read_bytes()
    graph = build(file)
    options = onnxruntime.SessionOptions()
    data = np.frombuffer(file, np.uint8)
    options.add_external_initializers_from_files_in_memory([WEIGHTS], [data], [len(data)])
    ids = np.array([[101, 2029, 3417, 2515, 1996, 17928, 2224, 102]])
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
    found = onnxruntime.InferenceSession(graph, options).run(None, inputs)[0]
    if not np.array_equal(found, onnxruntime.InferenceSession(file).run(None, inputs)[0]):
        raise SystemExit("The graph does not match the model, and was not written.")
    GRAPH.write_bytes(graph)


if __name__ == "__main__":
    main()
