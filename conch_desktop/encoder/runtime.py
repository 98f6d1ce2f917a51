"""The one place where onnxruntime is loaded, so that it never reports to its maker."""

import os
from collections.abc import Mapping
from typing import Any

# It reads this as it loads. Otherwise it keeps an id for this computer, and uploads what it ran, and on what.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"


def open_session(graph: str | bytes, weights: Mapping[str, Any] | None = None) -> Any:
    """It runs on one thread. `graph` is a path or a model's bytes, and `weights` are arrays that it lacks."""
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # those of Windows' own tracing
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    options.enable_cpu_mem_arena = False  # it would keep what the longest text ever took
    values = list(map(onnxruntime.OrtValue.ortvalue_from_numpy, (weights or {}).values()))
    if weights:
        options.add_external_initializers(list(weights), values)
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
