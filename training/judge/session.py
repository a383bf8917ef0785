"""Runs a graph whose weights lie in another file, given as bytes."""

import numpy as np
import onnxruntime


def session_of(graph: bytes, location: str, data: bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    array = np.frombuffer(data, np.uint8)
    options.add_external_initializers_from_files_in_memory([location], [array], [len(array)])
    return onnxruntime.InferenceSession(graph, options)
