"""Prints the tables of the manual. `cargo xtask bench` runs it."""

import importlib
import platform
import re
import sys
import tempfile
from pathlib import Path

from runs import IS_AVX2_ONLY

# Each benchmark is imported only when asked for, so that `gpu` needs nothing but torch and transformers.
PARTS = {
    "speed": ("t5", "speed"),
    "speed-base": ("t5", "speed_of_base"),
    "bleu": ("t5", "bleu"),
    "start": ("t5", "start"),
    "encoder": ("pipeline", "encoder"),
    "shapes": ("shapes", "on_cpu"),
    "gguf": ("gguf_models", "report"),
    "firefox": ("firefox", "report"),
    "busy": ("t5", "busy"),
    "job": ("pipeline", "default_job"),
    "stats": ("pipeline", "statistics"),
    "pipeline": ("pipeline", "documents"),
    "metrics": ("scores", "metrics"),
    "qe": ("scores", "agreement"),
    "damage": ("damage", "report"),
    "detect": ("scores", "detection"),
    "reward": ("scores", "ranking"),
    "marks": ("scores", "mark_caution"),
    "desktop": ("ensemble", "desktop"),
    "live": ("ensemble", "live"),
    "reading": ("ensemble", "reading"),
    "beam": ("ensemble", "beams"),
    "savings": ("savings", "report"),
    "guidance": ("guidance", "jobs"),
    "guidance-models": ("guidance", "models"),
    "guidance-others": ("guidance", "others"),
    "guidance-news": ("guidance", "unrelated"),
    "guidance-scale": ("guidance", "scale"),
    "terms": ("terms", "obedience"),
    "tags": ("terms", "placement"),
    "memory": ("memory", "search"),
    "alignment": ("alignment", "report"),
    "culture": ("culture", "retrieval"),
    "notes": ("culture", "scale"),
    "tokenizer": ("culture", "stems"),
    "retraining": ("labels", "retraining"),
    "queue": ("labels", "queue"),
    "domain": ("training", "domain"),
    "language": ("training", "language"),
    "mode": ("training", "mode"),
    "fusion": ("training", "fusion"),
    "gpu": ("shapes", "on_gpu"),
}


def processor() -> str:
    details = dict(re.findall(r"(?m)^(.+?)\s*: (.*)$", Path("/proc/cpuinfo").read_text()))
    vectors = [
        flag for flag in ["avx2", "avx_vnni", "avx512_vnni"] if flag in details.get("flags", "").split()
    ]
    return ", ".join([details.get("model name", platform.machine()), *vectors])


def main() -> None:
    names = sys.argv[1:] or [name for name in PARTS if name != "gpu"]
    if not set(names) <= PARTS.keys():
        sys.exit(f"The parts are: {', '.join(PARTS)}")
    print(processor() + (", limited to AVX2" if IS_AVX2_ONLY else ""))
    for module, function in map(PARTS.__getitem__, names):
        with tempfile.TemporaryDirectory() as folder:
            getattr(importlib.import_module(module), function)(Path(folder))


if __name__ == "__main__":
    main()
