"""Runs FFmpeg's OpenCL filters on NV12 frames, and prints whether each result is right.

NV12 keeps its two colour planes in one CL_RG image. Each result must equal that of the same filter
on YUV420P, which has only CL_R images, or that of FFmpeg's filter for the CPU.
"""

import subprocess
import sys

FRAMES = "testsrc2=size=96x64:rate=3:duration=1,format=yuv420p"

# Dilation and erosion are left out, since they choose a pixel by its first channel alone.
SAME_ON_PLANES = ["avgblur_opencl=2", "boxblur_opencl=2:1", "convolution_opencl", "prewitt_opencl",
                  "roberts_opencl", "sobel_opencl", "unsharp_opencl=5:5:1.5:5:5:1.5"]
SAME_ON_CPU = {"transpose_opencl=clock": "transpose=clock",
               "transpose_opencl=cclock_flip": "transpose=cclock_flip"}


def frames(filters: str, options: list[str]) -> bytes:
    """As YUV420P. Empty if FFmpeg fails."""
    ended = subprocess.run(
        ["ffmpeg", "-nostdin", "-v", "error", *options, "-f", "lavfi", "-i", FRAMES,
         "-vf", f"{filters},format=yuv420p", "-f", "rawvideo", "-"], stdout=subprocess.PIPE)
    return ended.stdout if ended.returncode == 0 else b""


def on_device(name: str, pixels: str) -> bytes:
    return frames(f"format={pixels},hwupload,{name},hwdownload,format={pixels}",
                  ["-init_hw_device", "opencl=device:0.0", "-filter_hw_device", "device"])


def outcome(got: bytes, wanted: bytes) -> str:
    if not got or not wanted:
        return "FFmpeg failed"
    return "passed" if got == wanted else "the frames differ"


def main() -> int:
    outcomes = {name: outcome(on_device(name, "nv12"), on_device(name, "yuv420p"))
                for name in SAME_ON_PLANES}
    outcomes |= {name: outcome(on_device(name, "nv12"), frames(twin, []))
                 for name, twin in SAME_ON_CPU.items()}
    for name, result in outcomes.items():
        print(f"{name}: {result}")
    return 0 if set(outcomes.values()) == {"passed"} else 1


if __name__ == "__main__":
    sys.exit(main())
